"""The small language in which rules name files. A mistake in it raises `ValueError`."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache

from msgspec import Struct

from archline.settings.rule_kinds import Layer

MOST_SEGMENTS = 100


class Pattern(Struct, frozen=True):
    """A module name such as `shop.*.models` or `shop::db`, or a path such as `src/*/ui`."""

    text: str  # Without the brackets and the `=`.
    segments: tuple[str, ...]
    is_path: bool
    is_optional: bool  # Written `(shop.db)`. It may match nothing.
    is_exact: bool  # Written `=shop.db`. It leaves out what lies below a match.

    def covers(self, name: str, separator: str) -> bool:
        """Does it match the name of an external module, or the start of it?"""
        parts = name.split(separator)
        reached = {0}  # How many parts the segments so far can have matched.
        for segment in self.text.split(separator):
            if segment == "**":
                reached = set(range(min(reached) + 1, len(parts) + 1))
            else:
                reached = {
                    at + 1 for at in reached if at < len(parts) and matches_segment(parts[at], segment)
                }
            if not reached:
                return False
        return True


def has_wildcard(segment: str) -> bool:
    return "*" in segment or "?" in segment


def matches_segment(name: str, segment: str) -> bool:
    # Square brackets are ordinary in names, as in `app/[id]`.
    return fnmatchcase(name, segment.replace("[", "[[]")) if has_wildcard(segment) else name == segment


def unbracketed(text: str) -> tuple[str, bool]:
    """The text inside round brackets that enclose all of it, and whether there were any."""
    text = text.strip()
    if text.startswith("(") and text.endswith(")") and text.find(")") >= text.rfind("(", 1):
        inner = text[1:-1]
        if inner.find("(") <= inner.find(")"):
            return inner.strip(), True
    return text, False


def parse_pattern(written: str) -> Pattern:
    text, is_optional = unbracketed(written)
    text = text.replace("::", ".")
    is_exact = text.startswith("=")
    text = text.removeprefix("=")
    if "\\" in text:
        raise ValueError(f"'{text}' has a backslash. Paths are written with '/'.")
    is_path = "/" in text or text == "."
    segments = [part for part in text.split("/") if part not in ("", ".")] if is_path else text.split(".")
    if ".." in segments:
        raise ValueError(f"'{text}' leaves the folder of the settings.")
    if "" in segments:
        raise ValueError(f"'{text}' is neither a module name nor a path.")
    if len(segments) > MOST_SEGMENTS:
        raise ValueError(f"A pattern has at most {MOST_SEGMENTS} parts.")
    return Pattern(text, tuple(segments), is_path, is_optional, is_exact)


def parse_layer(layer: str | Layer) -> Layer:
    """A layer as a table, also if it is written as `a`, `a | b` or `a : b`."""
    if isinstance(layer, Layer):
        return layer
    layer = layer.replace("::", ".")
    if "|" in layer and ":" in layer:
        raise ValueError(f"The layer '{layer}' mixes '|' and ':'.")
    separator = ":" if ":" in layer else "|"
    modules = tuple(part.strip() for part in layer.split(separator))
    name = f" {separator} ".join(parse_pattern(module).text for module in modules)
    return Layer(name, modules, independent="|" in layer)


def parse_import_pattern(written: str) -> tuple[Pattern, Pattern, bool]:
    """The two ends of `importer -> imported`, and whether it may match no import."""
    text, is_optional = unbracketed(written)
    ends = text.split("->")
    if len(ends) != 2 or not all(map(str.strip, ends)):
        raise ValueError(f"'{text}' should have the form 'importer -> imported'.")
    return parse_pattern(ends[0]), parse_pattern(ends[1]), is_optional


@lru_cache(10_000)
def interface_expression(written: str) -> Callable[[str], object]:
    """A function that tests a name against a regular expression of an interface.

    It is anchored as in tach, so `a|b` matches a name that starts with `a` or ends with `b`.
    """
    import re2  # Like tach's engine and unlike `re`, it takes linear time on any expression.

    options = re2.Options()
    options.log_errors = False
    try:
        search: Callable[[str], object] = re2.compile(f"^{written}$", options).search
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(f"{written!r} is no regular expression: {reason}.") from None
    return search
