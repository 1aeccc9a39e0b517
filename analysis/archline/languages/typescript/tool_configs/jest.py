"""Reads the aliases in Jest's options, which hold for tests alone."""

from collections.abc import Iterator

from msgspec.structs import replace

from archline.graph.paths import join
from archline.languages.typescript.tool_configs.alias import Alias, Fit
from archline.languages.typescript.tool_configs.values import (
    Text,
    Value,
    absolute,
    items,
    member,
    resolved,
    texts,
)

JSON_NAME = "jest.config.json"
ROOT = "<rootDir>"


def aliases(folder: str, options: Value) -> Iterator[Alias]:
    """What is computed is left out, as it mostly repeats the `paths` of a `tsconfig.json`."""
    root = resolved(absolute(folder), [Text(each) for each in texts(member(options, "rootDir"))]).value
    mapper = member(options, "moduleNameMapper")
    for source, targets in mapper.items() if isinstance(mapper, dict) else ():
        for target in (_from_root(root, each) for each in items(targets) if isinstance(each, Text)):
            # The target takes the place of the whole specifier, however little of it the pattern fits.
            yield Alias(f"^.*?(?:{source}).*", Fit.PATTERN, target.value, target.last_literal, True)
    for listed in (*items(member(options, "modulePaths")), *items(member(options, "moduleDirectories"))):
        if isinstance(listed, Text) and "node_modules" not in listed.value:
            place = resolved(root, [_from_root(root, listed)])
            yield Alias("", Fit.PREFIX, f"{place.value}/", place.last_literal, True)


def _from_root(root: str, target: Text) -> Text:
    if not target.value.startswith(ROOT):
        return target
    literal = target.last_literal and replace(
        target.last_literal, start=target.last_literal.start + len(ROOT)
    )
    return Text(join(root, target.value.removeprefix(ROOT).lstrip("/")), literal)
