"""Which companions, such as headers, stand for their main files in the order."""

from collections.abc import Callable, Collection, Mapping
from functools import cache


def ordered_companions(
    companions: Mapping[str, str], targets_of: Callable[[str], Collection[str]]
) -> dict[str, str]:
    """All but those that their main file gets only through another import.

    A `config.c` that gets `config.h` only by way of the central header is one more user of it. To take the
    header's other users for users of `config.c` would put them above all that it needs.
    """
    targets = cache(targets_of)
    return {
        path: main
        for path, main in companions.items()
        if path in targets(main) or not any(path in targets(other) for other in targets(main))
    }
