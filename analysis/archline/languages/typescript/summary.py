"""What the scanner tells resolution about a file, beside its imports."""

from collections.abc import Hashable
from typing import Any, NamedTuple, cast

# As the name in a re-export, the module as a whole. As the alias, every name but `default`.
EVERYTHING = "*"
# The alias of `module.exports = require(...)`, which stands for any name at all.
ANYTHING = "="

# The key that a file provides if it may add aliases by calling the package of this name.
MODULE_ALIAS = "module-alias"
# The plugins that add auto-imports, and the key that a file provides if it imports one.
UNPLUGINS = ("unplugin-auto-import", "unplugin-vue-components")
UNPLUGIN = "unplugin"

# An import that is no plain specifier has a tuple as its `extra`.
GLOB = "glob"  # The first item, before the base folder and the patterns.
CONTEXT = "context"  # The first item, before whether it goes into subfolders, and its regular expression.
WORKER = ("worker",)
# From AMD's list or `require.resolve`. It counts only if it means a file of the project.
MODULE_ID = ("module id",)
AUTO_IMPORT = ("auto-import",)


class ModuleSummary(NamedTuple):
    declared: tuple[str, ...] = ()  # The names that the file defines and exports.
    types: tuple[str, ...] = ()  # Those among them that are only interfaces or type aliases.
    reexports: tuple[tuple[str, str, str], ...] = ()  # Re-exports: alias, specifier, and the name there.
    # The rest are indices into `Facts.imports`.
    required: tuple[int, ...] = ()  # Written with `require`.
    erased: tuple[int, ...] = ()  # Dropped by the compiler as types only, though not `import type`.
    decorated: tuple[int, ...] = ()  # Those among the erased that `emitDecoratorMetadata` may keep.


def as_summary(stored: Hashable) -> ModuleSummary:
    return ModuleSummary(*cast(tuple[Any, ...], stored or ()))
