"""What the scanner tells resolution about a file, beside its imports."""

from collections.abc import Hashable
from typing import Any, NamedTuple, cast

# As a forward's name, the module as a whole. As its alias, every name but `default`.
EVERYTHING = "*"
# The alias of `module.exports = require(...)`, which stands for any name at all.
ANYTHING = "="


class Summary(NamedTuple):
    declared: tuple[str, ...] = ()  # The names that the file defines and exports.
    types: tuple[str, ...] = ()  # Those among them that are only interfaces or type aliases.
    forwards: tuple[tuple[str, str, str], ...] = ()  # Re-exports: alias, specifier, and the name there.
    # Indices into the imports.
    required: tuple[int, ...] = ()  # Written with `require`.
    erased: tuple[int, ...] = ()  # Of types only, though not written as `import type`.
    decorated: tuple[int, ...] = ()  # Those among the erased that `emitDecoratorMetadata` may keep.


def as_summary(stored: Hashable) -> Summary:
    return Summary(*cast(tuple[Any, ...], stored or ()))
