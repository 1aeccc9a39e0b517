"""An alias, in whichever tool's settings, and what it makes of a specifier."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct

from archline.graph.paths import is_within, join
from archline.languages.protocol import View
from archline.languages.typescript.tool_configs.values import ROOT, Literal, Text, Value, absolute, items

_GROUP = re.compile(r"[$\\](\d)")
_NAMED_GROUP = re.compile(r"\(\?<(?=\w)")


class Fit(Enum):
    """Which specifiers an alias's name stands for."""

    EXACT = auto()
    FOLDER = auto()  # Itself, and any that goes on with `/`.
    PREFIX = auto()
    PATTERN = auto()  # Those in which this regular expression is found.


class Alias(Struct, frozen=True):
    """With no name, it stands for a folder in which any specifier is looked for."""

    name: str
    fit: Fit
    target: str | None  # A path that starts with `values.ROOT`, or another specifier. None if it is computed.
    literal: Literal | None = None
    is_for_tests: bool = False

    def applied(self, specifier: str) -> str | None:
        """What the specifier becomes. None if the alias is not for it, and "" if that is computed."""
        if self.fit is Fit.PATTERN:
            return self._substituted(specifier)
        if self.fit is Fit.PREFIX:
            fits = specifier.startswith(self.name)
        else:
            fits = specifier == self.name or (
                self.fit is Fit.FOLDER and specifier.startswith(f"{self.name}/")
            )
        if not fits:
            return None
        return "" if self.target is None else self.target + specifier[len(self.name) :]

    def _substituted(self, specifier: str) -> str | None:
        pattern = python_pattern(self.name)
        if not (found := pattern and pattern.search(specifier)):
            return None
        if self.target is None:
            return ""
        groups = {str(number): text for number, text in enumerate((found[0], *found.groups("")))}
        replacement = _GROUP.sub(lambda group: groups.get(group[1], ""), self.target)
        return specifier[: found.start()] + replacement + specifier[found.end() :]


# It stands for aliases of which not even the names can be read.
ANY_NAME = Alias("", Fit.PREFIX, None)


@lru_cache(256)
def python_pattern(source: str) -> re.Pattern[str] | None:
    """A JavaScript regular expression. None if it has a form that Python lacks."""
    try:
        return re.compile(_NAMED_GROUP.sub("(?P<", source).replace("[[", r"[\["))
    except (re.error, RecursionError, OverflowError):
        return None


def is_path(target: str) -> bool:
    return is_within(target, ROOT)


def aliases_to(view: View, folder: str, name: str, fit: Fit, targets: Value) -> Iterator[Alias]:
    """One for each of the targets, which a tool that runs in this folder tries in turn."""
    for target in items(targets):
        if isinstance(target, Text):
            path = _from_root(view, folder, target.value)
            # `path.resolve` drops the `/` that a name such as `@/` needs its folder to end in.
            needs_slash = fit is Fit.PREFIX and name[-1:] in ("", "/") and not path.endswith("/")
            yield Alias(name, fit, path + "/" * needs_slash, target.last_literal)
        elif target is not False:  # With that, webpack gives an empty module.
            yield Alias(name, fit, None)


def _from_root(view: View, folder: str, written: str) -> str:
    """Tools differ on whether `src/ui` and `/src/ui` start at their folder, so the files decide."""
    first = written.lstrip("/").partition("/")[0]
    is_there = bool(first) and (view.is_folder(join(folder, first)) or view.is_file(join(folder, first)))
    return join(absolute(folder), written.lstrip("/")) if first in (".", "..") or is_there else written
