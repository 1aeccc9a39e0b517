"""Evaluates an MSBuild project, as far as its text tells. Nothing is run.

A path in a property starts with `_ROOT` if it is absolute. What cannot be expanded is left as it is written.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.manifests import manifest_text
from archline.languages.protocol import NoText, View

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ROOT = "/<root>/"
_PROPERTY = re.compile(r"\$\(([\w-]++)\)")
_FUNCTION = re.compile(r"\$\(\[[\w.]++\]::(\w++)\(([^()$]*+)\)\)")
_COMPARISON = re.compile(r"\s*+'([^'$@%]*+)'\s*+([=!])=\s*+'([^'$@%]*+)'\s*+")
_TOOLS = re.compile(r"\$\((?:MSBuild(?!This|Project)|VSTools)|packages[\\/]", re.IGNORECASE)
_ITEMS = frozenset(
    {"compile", "projectreference", "packagereference", "reference", "using", "internalsvisibleto"}
)
_LONGEST_VALUE = 4000
_DEEPEST_IMPORT = 30
# Stands among the items where the SDK adds the files in the project's folder.
DEFAULT_ITEMS = "default items"


class _Statement(Struct, frozen=True):
    kind: str  # `property`, `import`, `sdk`, or the type of an item, in lower case.
    values: dict[str, str]  # An item's attributes and metadata, or one property. Names are in lower case.
    conditions: tuple[str, ...]


class Item(Struct, frozen=True):
    kind: str
    values: dict[str, str]
    is_sure: bool  # If not, it holds only in some configurations.
    file: str


class Evaluation(Struct, frozen=True):
    properties: dict[str, str]
    varying: set[str]  # The properties that differ between configurations.
    items: tuple[Item, ...]
    sdks: str  # Their names, with a space before each.
    is_complete: bool  # Whether the project and all that it imports could be read.


def is_computed(value: str) -> bool:
    return "$(" in value or "@(" in value or "%(" in value


def located(folder: str, written: str) -> str | None:
    """The workspace's path for one that is written in a folder. None if it lies outside."""
    path = posixpath.normpath(posixpath.join(_ROOT, folder, written.strip().replace("\\", "/"))) + "/"
    return path.removeprefix(_ROOT).removesuffix("/") if path.startswith(_ROOT) else None


def evaluate(view: View, path: str) -> Evaluation:
    evaluator = _Evaluator(view, path)
    evaluator.read_nearest("Directory.Build.props")
    evaluator.items.append((_Statement(DEFAULT_ITEMS, {}, ()), (), path))
    evaluator.read(path, ())
    evaluator.read_nearest("Directory.Build.targets")
    # Items see the last value of each property, wherever they stand.
    items = [
        Item(each.kind, {k: evaluator.expanded(v, file) for k, v in each.values.items()}, bool(holds), file)
        for each, outer, file in evaluator.items
        if (holds := evaluator.holds((*outer, *each.conditions), file)) is not False
    ]
    return Evaluation(
        evaluator.properties, evaluator.varying, tuple(items), evaluator.sdks, evaluator.is_complete
    )


class _Evaluator:
    def __init__(self, view: View, project: str) -> None:
        self._view, self._project = view, project
        self.properties = {
            "msbuildprojectname": basename(project).rpartition(".")[0],
            "msbuildprojectdirectory": _ROOT + parent(project),
            "projectdir": f"{_ROOT}{parent(project)}/",
        }
        self.items: list[tuple[_Statement, tuple[str, ...], str]] = []
        self.sdks, self.is_complete = "", True
        self.varying: set[str] = set()
        self._read: set[str] = set()

    def read_nearest(self, name: str) -> None:
        if (path := self._above(parent(self._project), name)) is not None:
            self.read(path, ())

    def _above(self, folder: str, name: str) -> str | None:
        places = (join(each, name) for each in (folder, *ancestors(folder)))
        return next(filter(self._view.is_file, places), None)

    def read(self, file: str, outer: tuple[str, ...]) -> None:
        """`outer` has an unknown condition for each import in doubt that led here."""
        if file in self._read:
            return
        self._read.add(file)
        statements = self._view.memo(_statements, file)
        self.is_complete &= statements is not None
        for each in statements or ():
            if each.kind in _ITEMS:
                self.items.append((each, outer, file))
            elif each.kind == "sdk":
                self.sdks += f" {each.values['name']}"
            elif (holds := self.holds((*outer, *each.conditions), file)) is False:
                continue
            elif each.kind == "import":
                self._import(each.values.get("project", ""), file, (*outer, "" if holds else "?"))
            else:
                self._set(each.values, file, bool(holds))

    def _set(self, values: dict[str, str], file: str, is_sure: bool) -> None:
        for name, value in values.items():
            if is_sure or name not in self.properties:
                self.properties[name] = self.expanded(value, file)
            (self.varying.discard if is_sure else self.varying.add)(name)

    def _import(self, written: str, file: str, conditions: tuple[str, ...]) -> None:
        expanded = self.expanded(written, file)
        path = None if is_computed(expanded) else located(parent(file), expanded)
        if path is not None and self._view.is_file(path) and len(conditions) < _DEEPEST_IMPORT:
            self.read(path, conditions)
        elif not _TOOLS.search(written) and (is_computed(expanded) or "*" in expanded or not conditions[-1]):
            self.is_complete = False

    def expanded(self, text: str, file: str) -> str:
        if "$(" not in text:
            return text
        own = {"msbuildthisfiledirectory": f"{_ROOT}{parent(file)}/", "msbuildthisfile": basename(file)}
        text = _PROPERTY.sub(lambda m: own.get(name := m[1].lower(), self.properties.get(name, m[0])), text)
        return _FUNCTION.sub(lambda call: self._called(call, file), text)[:_LONGEST_VALUE]

    def _called(self, call: re.Match[str], file: str) -> str:
        """The result of one of the functions by which projects build paths."""
        first, *rest = (argument.strip(" '`\"") for argument in call[2].split(","))
        if call[1] in ("NormalizePath", "GetFullPath", "Combine"):
            return "/".join((first, *rest))
        if call[1] in ("NormalizeDirectory", "EnsureTrailingSlash"):
            return "/".join((first, *rest, ""))
        if call[1] == "GetPathOfFileAbove":
            name, start = first, "".join(rest)
        elif call[1] == "GetDirectoryNameOfFileAbove":
            name, start = "".join(rest), first
        else:
            return call[0]
        folder = located(parent(file), start)
        found = None if folder is None else self._above(folder, name)
        return "" if found is None else _ROOT + (found if name is first else parent(found))

    def holds(self, conditions: tuple[str, ...], file: str) -> bool | None:
        """None if that depends on the configuration, or on more than a comparison of known values."""
        verdicts = {self._compared(each, file) for each in conditions if each}
        return False if False in verdicts else None if None in verdicts else True

    def _compared(self, condition: str, file: str) -> bool | None:
        varies = any(name.lower() in self.varying for name in _PROPERTY.findall(condition))
        found = None if varies else _COMPARISON.fullmatch(self.expanded(condition, file))
        return (found[1].lower() == found[3].lower()) == (found[2] == "=") if found else None


def _statements(view: View, path: str) -> tuple[_Statement, ...] | None:
    """None if the file cannot be read."""
    from xml.etree import ElementTree

    text, stored = manifest_text(view, path), view.text(path)
    if text != stored or isinstance(stored, NoText):
        return None
    try:
        return tuple(_flattened(ElementTree.fromstring(text)))
    except ElementTree.ParseError as error:
        reason = str(error).partition(":")[0]
        view.complain(path, f"This is not XML: {reason}. What it lists is not used.", error.position[0])
        return None


def _tag(element: "Element") -> str:
    return element.tag.rpartition("}")[2].lower()


def _flattened(project: "Element") -> Iterator[_Statement]:
    """In the order of the text. What a target or an `Otherwise` holds gets a condition that is unknown."""
    waiting: list[tuple[Element, str, tuple[str, ...]]] = [(project, "", ())]
    while waiting:
        element, holder, outer = waiting.pop()
        tag, values = _tag(element), {name.lower(): value for name, value in element.attrib.items()}
        condition = "?" if tag in ("target", "otherwise") else values.pop("condition", "")
        conditions = (*outer, condition) if condition else outer
        if holder == "propertygroup":
            yield _Statement("property", {tag: (element.text or "").strip()}, conditions)
        elif holder == "itemgroup":
            values |= {_tag(child): (child.text or "").strip() for child in element}
            if tag in _ITEMS:
                yield _Statement(tag, values, conditions)
        else:
            if tag == "sdk" or "sdk" in values:
                yield _Statement("sdk", {"name": values.get("sdk", values.get("name", ""))}, ())
            elif tag == "import":
                yield _Statement(tag, values, conditions)
            waiting += ((child, tag, conditions) for child in reversed(element))
