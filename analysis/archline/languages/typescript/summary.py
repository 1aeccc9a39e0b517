"""What the scanner tells resolution about a file, beside its imports."""

from collections.abc import Hashable
from typing import Any, NamedTuple, cast

# As the name in a re-export, the module as a whole. As the alias, every name but `default`.
EVERYTHING = "*"
# The alias of `module.exports = require(...)`, which stands for any name at all.
ANYTHING = "="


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
