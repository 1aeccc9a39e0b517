"""Repoints the names that stand in strings, doctests and manifests, where it is certain what they mean."""

import ast
import re
from collections.abc import Iterator

from archline.graph.paths import basename, join, parent
from archline.languages.python.rewriting.editing.import_text import Clause, clauses_of
from archline.languages.python.rewriting.reading.module_locations import location_of, relative_name
from archline.languages.python.rewriting.reading.parsing import PythonFile
from archline.languages.python.rewriting.reading.scopes import last_name
from archline.languages.python.rewriting.repointing.relative_or_absolute import Speller
from archline.languages.python.rewriting.repointing.relocation import Relocation
from archline.languages.text_edits import Edit, line_start

_NAME = r"\w+(?:\.\w+)*"
_DOTTED = re.compile(rf"(?<![\w./-])\.*{_NAME}(?::{_NAME})?")
# The first argument of these is a module's name, or starts with one.
_FINDING_OBJECTS = frozenset({"import_string", "resolve_name"})
_IMPORTING = _FINDING_OBJECTS | {"import_module", "__import__", "importorskip", "find_spec", "run_module"}
# The first argument of these is a package's name, in a file that uses one of the libraries for resources.
_LOADING_DATA = frozenset(
    {"files", "read_text", "read_binary", "open_text", "open_binary", "get_data", "PackageLoader"}
    | {"resource_filename", "resource_string", "resource_stream"}
)
_RESOURCE_LIBRARY = re.compile(r"import\w*[. _]resources|pkg_resources|pkgutil|PackageLoader")
_PATCHING = frozenset({"patch", "setattr", "delattr", "multiple", "dict"})
_MODULE_LISTS = frozenset({"pytest_plugins", "INSTALLED_APPS", "ROOT_URLCONF", "py_modules"})
_OWN_PACKAGE = ("__package__", "__spec__.parent")
_ENTRY_POINT = r"(?m)^[ \t]*[\w.-]+[ \t]*=[ \t]*{}(?:[ \t]*\[.*\])?[ \t]*$"
_DOCTEST = re.compile(r"(?m)^(?P<prompt>[ \t]*(?:>>>|\.\.\.) +)(?P<code>.*)")
_SIMPLE_IMPORT = re.compile(r"(?:from \w[\w.]* )?import (?:\*|\w[\w., ]*?)(?= *(?:#|$))")
_FROM = re.compile(r"""(?:^|["';]|\\n) *from \Z""")
_SECTION = re.compile(r"(?m)^\[.*")
_ENTRY_SECTION = re.compile(r"scripts|entry.points|poetry\.plugins")
_NAMING_KEY = re.compile(r"""\b(?:attr|DJANGO_SETTINGS_MODULE)\s*[:=]\s*["']?\Z""")
# In these tables, a string with a module's name means the module. In others it may mean a distribution.
_MODULE_SECTION = re.compile(r"\[+tool\.(?:setuptools|mypy|coverage)\b")
_FOLDER_KEY = re.compile(r"\b(?:where|package-dir)\b")
MANIFESTS = ("pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini")


class TextRepointer:
    def __init__(self, relocation: Relocation, path: str, text: str) -> None:
        self.relocation, self.locator, self.path, self.text = relocation, relocation.locator, path, text
        self.speller = Speller(relocation, path)
        self.doubts: list[int] = []  # The offsets of what a person should look at.

    def in_strings(self, file: PythonFile) -> Iterator[Edit]:
        for match in self._candidates():
            before = self.text[line_start(self.text, match.start()) : match.start()]
            if before.rstrip()[-1:] not in "\"'=" and not self._is_import_source(match):
                continue
            *around, node = file.nodes_at(match.start())
            if isinstance(node, ast.Constant | ast.JoinedStr):
                new = self._for_string(file, match, node, around)
                if new and new != match[0]:
                    yield Edit(*match.span(), new)

    def in_manifest(self) -> Iterator[Edit]:
        for match in self._candidates():
            before = self.text[line_start(self.text, match.start()) : match.start()]
            sections = _SECTION.findall(self.text, 0, match.start())
            is_value = re.search(r"""=\s*["']?\Z""", before) and not before.lstrip().startswith("#")
            is_entry = is_value and (":" in match[0] or _ENTRY_SECTION.search("".join(sections[-1:])))
            is_whole = not re.match(r"[\w/.-]", self.text[match.end() : match.end() + 1])
            if (
                (is_entry or _NAMING_KEY.search(before))
                and is_whole
                and (new := self._renamed(match[0], bool(is_entry) and ":" not in match[0]))
            ):
                yield Edit(*match.span(), new)
            elif sections and _MODULE_SECTION.match(sections[-1]) and "#" not in before:
                yield from self._in_module_table(match, before, sections[-1])

    def _in_module_table(self, match: re.Match[str], before: str, section: str) -> Iterator[Edit]:
        """For `"a.b"` and `"a.b.*"`, and for the `a` of `a = ["*.txt"]` in a table of package data."""
        is_quoted = before.endswith(("'", '"')) and re.match(r"""(?:\.?\*)?["']""", self.text[match.end() :])
        is_key = "package-data" in section and not before and re.match(" *=", self.text[match.end() :])
        is_module = self.locator.module(self.path, match[0]) and not _FOLDER_KEY.search(section + before)
        if (is_quoted or is_key) and is_module and (new := self._renamed(match[0], is_module=True)):
            yield Edit(*match.span(), f'"{new}"' if is_key and "." in new else new)

    def in_doctests(self) -> Iterator[Edit]:
        whole: set[str] = set()  # The packages that `import a.b` has bound so far.
        for line in _DOCTEST.finditer(self.text) if ">>>" in self.text else ():
            if statement := _SIMPLE_IMPORT.match(self.text, line.start("code"), line.end()):
                old = clauses_of(statement[0])
                whole |= {each.module.partition(".")[0] for each in old if not each.name and not each.alias}
                if (new := [*map(self.clause_after, old)]) != old:
                    yield Edit(*statement.span(), f"\n{line['prompt']}".join(statements_of(new)))
                continue
            for match in _DOTTED.finditer(self.text, *line.span("code")):
                is_quoted = self.text[match.start() - 1] in "\"'"
                if (
                    match[0].partition(".")[0] in whole
                    and not is_quoted
                    and (name := self._renamed(match[0]))
                ):
                    yield Edit(*match.span(), name)

    def clause_after(self, clause: Clause) -> Clause:
        old = ".".join(filter(None, (clause.module, clause.name.strip("*"))))
        new = self._renamed(old, is_module=clause.name in ("", "*"))
        if new is None or clause.name in ("", "*"):
            return clause._replace(module=new or clause.module)
        package, _, last = new.rpartition(".")
        alias = clause.alias or ("" if last == clause.name else clause.name)
        return Clause(package, last, alias) if package else Clause(last, "", alias)

    def _candidates(self) -> Iterator[re.Match[str]]:
        """Dotted names with a word that moves, and in a file that moves, relative ones too."""
        text, words = self.text, [*map(re.escape, self.relocation.words)]
        if self.path in self.relocation.files:
            words.append(r"""(?<=["'])\.""")
        starts = set()
        for found in re.finditer("|".join(words), text) if words else ():
            start = found.start()
            while start and (text[start - 1].isalnum() or text[start - 1] in "_.:"):
                start -= 1
            starts.add(start)
        return filter(None, (_DOTTED.match(text, start) for start in sorted(starts)))

    def _for_string(
        self,
        file: PythonFile,
        match: re.Match[str],
        node: ast.Constant | ast.JoinedStr,
        around: list[ast.AST],
    ) -> str | None:
        name, holder = match[0], around[-1]
        call = next((each for each in reversed(around) if isinstance(each, ast.Call)), None)
        is_first = (
            call and (call.args or call.keywords) and _holds(file, (*call.args, *call.keywords)[0], match)
        )
        function = last_name(call.func) if call and is_first else ""
        value = node.value if isinstance(node, ast.Constant) else None
        if isinstance(holder, ast.Expr) or isinstance(value, bytes):
            return None
        if self._is_import_source(match):
            return self._renamed(name, is_module=True)
        if name.startswith("."):
            return (
                self._relative(file, name, call)
                if call and function in _IMPORTING and value == name
                else None
            )
        if value != name and str(value).startswith(name) and _DOTTED.fullmatch(whole := str(value)):
            # It is written as several literals, of which this is the first.
            new, rest = self._exists(whole) and self._renamed(whole), whole[len(name) :]
            return new.removesuffix(rest) if new and new.endswith(rest) else None
        if value != name:
            is_entry = basename(self.path) == "setup.py" or ":" in name
            if is_entry and re.search(_ENTRY_POINT.format(re.escape(name)), str(value)):
                return self._renamed(name)
            # What is computed below a package that moves whole is still below it.
            is_prefix = self.text[match.start() - 1] in "\"'" and re.match(
                r"""\.[{%"']""", self.text[match.end() :][:2]
            )
            return (
                self._renamed(name, is_module=True)
                if is_prefix and function in _IMPORTING | _PATCHING
                else None
            )
        if function in _PATCHING and not set(self.relocation.still_bound).isdisjoint(name.split(".")[-1:]):
            return None
        if function == "__import__" and not isinstance(around[-2], ast.Expr):
            self.doubts += [match.start()] if self._renamed(name) else []  # It returns the top-level package.
        is_named = (
            function in _IMPORTING
            or (function in _PATCHING and "." in name)
            or (function in _LOADING_DATA and bool(_RESOURCE_LIBRARY.search(self.text)))
            or _lists_modules(file, around)
        )
        new = self._renamed(name, is_module=is_named and function not in _PATCHING | _FINDING_OBJECTS)
        if new and not is_named and not self._exists(name):
            self.doubts.append(match.start())
            return None
        return new

    def _is_import_source(self, match: re.Match[str]) -> bool:
        """Is it the `a.b` of `from a.b import c`, as in code that is generated, or run by `python -c`?"""
        before = self.text[line_start(self.text, match.start()) : match.start()]
        return bool(_FROM.search(before)) and self.text.startswith(" import", match.end())

    def _relative(self, file: PythonFile, name: str, call: ast.Call) -> str | None:
        """For `import_module(".a", package)`."""
        given = [*call.args[1:], *(each.value for each in call.keywords if each.arg == "package")]
        if not given:
            return None
        relocation, code = self.relocation, file.source(given[0])
        new_path = relocation.path_after(self.path)
        if code in _OWN_PACKAGE:
            anchor, new_anchor = parent(self.path), parent(new_path)
        elif code == "__name__":
            anchor, new_anchor = location_of(self.path), location_of(new_path)
        elif isinstance(given[0], ast.Constant) and (
            found := self.locator.module(self.path, str(given[0].value))
        ):
            anchor, new_anchor = found, relocation.location_after(found)
        else:
            self.doubts.append(file.start(call))
            return None
        old = self.locator.module_or_missing(join(anchor, "_"), name)
        if old is None:
            return None
        target = relocation.location_after(old)
        absolute = relocation.name_after(target)
        is_near = absolute.partition(".")[0] == relocation.name_after(new_anchor).partition(".")[0]
        return relative_name(join(new_anchor, "_"), target) if is_near and new_anchor else absolute

    def _renamed(self, name: str, is_module: bool = False) -> str | None:
        """For `a.b.f` or `a.b:f`. None if it stays as it is."""
        relocation, parts = self.relocation, re.split("[.:]", name)
        base = self._base(name)
        if base is None:
            return None
        found = relocation.break_in(base, parts, len(parts) if is_module else _module_parts(name))
        length, target = (found.length, found.target) if found else (1, relocation.location_after(base))
        if length > name.partition(":")[0].count(".") + 1 and not (found and found.old.name):
            return None
        new = self.speller.absolute(target, parts[0], base) + name[len(".".join(parts[:length])) :]
        return new if new != name and (found or target != base) else None

    def _base(self, name: str) -> str | None:
        """The location of the first part. Of a namespace package's several, the second part picks one."""
        top, *rest = re.split("[.:]", name)
        base = self.locator.module(self.path, top) if top else None
        if base is not None and rest and self.locator.file_at(base) is None:
            inner = self.locator.module(self.path, f"{top}.{rest[0]}")
            return base if inner is None else parent(inner)
        return base

    def _exists(self, name: str) -> bool:
        """Does it name a module in a package, or something that a module has? A single word is too common."""
        parts, location = re.split("[.:]", name), self._base(name)
        for index, part in enumerate(parts[1:], 1):
            member = self.locator.step(location or "", part, index < _module_parts(name))
            if member.name:
                return self.locator.has(*member) or (index > 1 and self._is_open(member.location))
            location = member.location
        return len(parts) > 1

    def _is_open(self, location: str) -> bool:
        """Can it have names that it does not spell out?"""
        return bool(self.locator.stars(location)) or self.locator.has(location, "__getattr__")


def _module_parts(name: str) -> int:
    """How many parts of `a.b.f` or `a.b:f` are imported. The rest may be attributes."""
    module, colon, _ = name.partition(":")
    return module.count(".") + len(colon)


def _holds(file: PythonFile, node: ast.AST, match: re.Match[str]) -> bool:
    return node in file.nodes_at(match.start())


def _lists_modules(file: PythonFile, around: list[ast.AST]) -> bool:
    """Is a string inside these nodes a key of `sys.modules`, or in a well-known list of modules?"""
    holder = around[-1]
    if isinstance(holder, ast.Subscript | ast.Compare | ast.Call) and "sys.modules" in file.source(holder):
        return True
    targets = (
        last_name(target) for node in around if isinstance(node, ast.Assign) for target in node.targets
    )
    keywords = (node.arg or "" for node in around if isinstance(node, ast.keyword))
    return not _MODULE_LISTS.isdisjoint((*targets, *keywords))


def statements_of(clauses: list[Clause]) -> Iterator[str]:
    for source in dict.fromkeys(clause.source for clause in clauses):
        first, *rest = (clause for clause in clauses if clause.source == source)
        yield ", ".join([first.text, *(clause.item for clause in rest)])
