"""Between processes, a large value that is much like the last is sent as the fields that differ."""

from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace


class _ChangedFields(NamedTuple):
    differences: dict[str, object]  # By the name of the field.


def difference(old: object, new: object) -> object:
    """From this and `old`, `patched` makes a value that equals `new`."""
    if not isinstance(new, Struct) or type(old) is not type(new):
        return new
    pairs = ((name, getattr(old, name), value) for name, value in asdict(new).items())
    return _ChangedFields({name: difference(a, b) for name, a, b in pairs if a is not b and a != b})


def patched(old: Any, change: object) -> Any:
    """It shares with `old` all that did not change."""
    if not isinstance(change, _ChangedFields):
        return change
    return replace(
        old, **{name: patched(getattr(old, name), each) for name, each in change.differences.items()}
    )
