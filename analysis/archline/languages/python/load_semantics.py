"""How Python loads a file: its packages first, and then its statements in order, imports among them."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind, Link, Role
from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.load_events import (
    Attempt,
    Bind,
    BindAll,
    DeferredLoads,
    Event,
    Events,
    Function,
    Load,
    Maybe,
    Name,
    Outline,
    Project,
    Read,
    Sources,
)
from archline.languages.protocol import View
from archline.languages.python import load_calls, load_events, load_patches, resolution
from archline.languages.python.load_events import (
    IMPORT_ERROR,
    LOOKUP_ERROR,
    Actions,
    Annotation,
    Block,
    Clause,
)
from archline.languages.python.roles_and_suffixes import NOT_PLAIN
from archline.languages.python.site_forms import is_detour

if TYPE_CHECKING:
    from archline.languages.code_pieces import PieceSyntax

ANY_FILE_IS_AN_ENTRY = True
HOISTS_IMPORTS = False

_INIT = "__init__.py"
_MANIFEST = "pyproject.toml"
_EXTENSION_SUFFIXES = (".so", ".pyd")
_DEFERRED = Kind.DEFERRED  # Looking up a member of an enum is slow.
_NO_LOADS = DeferredLoads()
# Every module has these from the start, whatever it assigns to them later.
_PRESET = tuple(map(Bind, ("__doc__", "__file__", "__name__", "__package__", "__path__", "__spec__")))
_OLDEST_PYTHON = re.compile(r"""(?m)^(?:requires-)?python\s*=\s*["'][>=~^\s]*3\.(\d+)""")
_FIRST_WITH_LAZY_ANNOTATIONS = 14
_SCRIPT = re.compile(r"""(?m)^["']?[\w.-]+["']?\s*=\s*["']([\w.]+):[\w.]+["']""")
_SCRIPT_TABLE = re.compile(r"(?ms)^\[(?:project|tool\.poetry)\.(?:gui-)?scripts\](.*?)(?=^\[|\Z)")


def piece_syntax() -> "PieceSyntax":
    from archline.languages.python.piece_syntax import SYNTAX

    return SYNTAX


def outline(codebase: Codebase, path: str) -> Outline:
    loads, started = [], packages_above(codebase, path)
    doubtful: set[str] = set()
    watched: set[str] = set()
    for link in () if path.endswith(NOT_PLAIN) else codebase.links[path]:
        site, target = link.site, link.target
        if target is None or site.kind is Kind.TYPE or is_detour(link):
            continue
        watched.add(target)
        if not site.names:  # `import a.b` gives the file a hold on `a` too.
            watched.update(packages_above(codebase, target))
        if site.kind is Kind.RUNTIME:
            loads.append(load := _load(codebase, target, started))
            if site.column or site.is_call:  # It may be under a condition, or have its failure caught.
                doubtful.update(load.files)
    return Outline(tuple(loads), frozenset(doubtful), frozenset(watched))


def deferred_loads(sources: Sources, path: str) -> DeferredLoads:
    deferred = [link for link in sources.codebase.links[path] if link.site.kind is _DEFERRED and link.target]
    if not deferred or path.endswith(NOT_PLAIN):
        return _NO_LOADS
    text, wanted = sources.source_text(path) or "", tuple(link.site.line for link in deferred)
    called, by_callable = load_calls.lines_called(text, wanted)

    def targets(lines: Collection[int]) -> tuple[str, ...]:
        return tuple([link.target for link in deferred if link.target and link.site.line in lines])

    return DeferredLoads(targets(called), {name: targets(lines) for name, lines in by_callable.items()})


def names_called(sources: Sources, path: str, names: Collection[str]) -> list[str]:
    return [] if path.endswith(NOT_PLAIN) else load_calls.names_called(sources.source_text(path) or "", names)


def may_assign(text: str, is_own: bool, owner: str, name: str) -> bool:
    return load_patches.may_assign(text, is_own, _leaf_of(owner), name)


def may_hand_out(text: str, owner: str) -> bool:
    return load_patches.may_hand_out(text, _leaf_of(owner))


def may_assign_member(text: str, name: str) -> bool:
    return load_patches.may_assign_member(text, name)


def _leaf_of(path: str) -> str:
    """The last part of the name of the file's module."""
    return basename(path.removesuffix(f"/{_INIT}")).partition(".")[0]


def is_replaced(project: Project, path: str) -> bool:
    return project.ask(_has_extension, path)


def _has_extension(view: View, path: str) -> bool:
    """One that git ignores is someone's own build, and the next build will follow the source."""
    stem = basename(path).partition(".")[0]
    names = view.unignored(parent(path), _EXTENSION_SUFFIXES)
    return any(name.partition(".")[0] == stem for name in names)


def _load(codebase: Codebase, target: str, started: Sequence[str]) -> Load:
    """`started` are the importer's own packages, which there is no need to list."""
    files = (*_package_files(target, codebase.modules[target]), target)
    return Load(target, tuple([file for file in files if file not in started and file in codebase.links]))


def packages_above(codebase: Codebase, path: str) -> tuple[str, ...]:
    return tuple(filter(codebase.links.__contains__, _package_files(path, codebase.modules[path])))


def _package_files(path: str, module: str) -> tuple[str, ...]:
    """Where the packages in a module's name have their code, outermost first. A namespace has none there."""
    return _inits_down_to(parent(path.removesuffix(f"/{_INIT}")), module.count("."))


@lru_cache(1 << 12)
def _inits_down_to(folder: str, count: int) -> tuple[str, ...]:
    return tuple(join(each, _INIT) for each in reversed((folder, *ancestors(folder))[:count]))


def submodule(codebase: Codebase, path: str, name: str) -> str | None:
    if basename(path) != _INIT:
        return None
    stem = join(parent(path), name)
    return next(filter(codebase.links.__contains__, (f"{stem}/{_INIT}", f"{stem}.py", f"{stem}.pyx")), None)


def is_public(name: str) -> bool:
    return not name.startswith("_")


def events(project: Project, path: str, text: str) -> Events:
    if path.endswith((".pyi", *NOT_PLAIN)):  # Compiled code, for one, may do anything.
        return (BindAll(None),)
    actions = project.parsed(load_events.module_actions, text)
    return (*_PRESET, *_Linker(project, path, actions, Kind.RUNTIME).events())


def call_events(project: Project, path: str, function: Function) -> Events:
    actions = load_events.call_actions(function.source)
    imported: dict[str, Name | None] = dict.fromkeys(load_events.bound_names(actions))
    return _through_imports(_Linker(project, path, actions, Kind.DEFERRED).events(), imported)


def _through_imports(events: Events, imported: dict[str, Name | None]) -> Events:
    """A function's imports bind names of its own. Each read of one becomes a read of what it stands for."""
    kept: list[Event] = []
    for event in events:
        match event:
            case Bind(name, value):
                imported[name] = value if isinstance(value, Name) else None
            case Read(Name(parts, "")) if parts[0] in imported:
                if known := imported[parts[0]]:
                    kept.append(replace(event, name=Name(known.parts + parts[1:], known.file, known.target)))
            case Maybe(inner, is_optional):
                kept.append(Maybe(_through_imports(inner, dict(imported)), is_optional))
            case Attempt(tried, catches, recovery, otherwise):
                blocks = [_through_imports(each, dict(imported)) for each in (tried, recovery, otherwise)]
                kept.append(Attempt(blocks[0], catches, blocks[1], blocks[2]))
            case _:
                kept.append(event)
    return tuple(kept)


class _Linker:
    """Joins each import in a file's code to its links. Those of a weaker kind than `kind` do not run."""

    def __init__(self, project: Project, path: str, actions: Actions, kind: Kind) -> None:
        self._project, self._codebase, self._path, self._actions = project, project.codebase, path, actions
        self._started = packages_above(self._codebase, path)
        self._links: dict[tuple[str, tuple[str, ...]], list[Link]] = {}
        for link in self._codebase.links[path]:
            # A detour starts other packages than those above its target, and may load a second copy of it.
            if link.site.kind >= kind and not is_detour(link):
                self._links.setdefault((link.site.module, link.site.names), []).append(link)

    def events(self) -> Events:
        return self._linked(self._actions)

    def _linked(self, actions: Actions) -> Events:
        linked: list[Event] = []
        for action in actions:
            if isinstance(action, Clause):
                linked += self._import(action)
            elif isinstance(action, Annotation):
                linked += (action.read,) if self._evaluates_annotations else ()
            elif not isinstance(action, Block):
                linked.append(action)
                if isinstance(action, Bind) and action.name == "__getattr__":
                    linked.append(BindAll(None))
            elif action.catches:
                body, recovery, rest = map(self._linked, (action.actions, action.recovery, action.otherwise))
                linked.append(Attempt(body, action.catches, recovery, rest))
            else:
                linked.append(Maybe(self._linked(action.actions), action.is_optional))
        return tuple(linked)

    @cached_property
    def _evaluates_annotations(self) -> bool:
        if any(module == "__future__" and "annotations" in names for module, names in self._links):
            return False
        return not self._project.ask(_has_lazy_annotations, parent(self._path))

    def _import(self, clause: Clause) -> Iterator[Event]:
        links = [link for link in self._links.get((clause.module, clause.names), ()) if link.target]
        yield from (_load(self._codebase, link.target, self._started) for link in links if link.target)
        if clause.names == ("*",):
            yield BindAll(links[0].target if links else None, LOOKUP_ERROR)
            return
        if clause.names:
            values = [_taken(links, name) for name in clause.names]
            yield from (Read(value, IMPORT_ERROR) for value in values if value and value.parts)
        else:
            values = [self._module_bound_by(clause, links[0]) if links else None]
        for name, value in zip(load_events.bound_names([clause]), values, strict=False):
            yield Bind(name, value)
            if name == "__getattr__":
                yield BindAll(None)

    def _module_bound_by(self, clause: Clause, link: Link) -> Name:
        """`import a.b as c` binds `a.b`, but `import a.b` binds `a`."""
        target = link.target or ""
        files = (*_package_files(target, self._codebase.modules[target]), target)
        depth = 1 if clause.aliases[0] else clause.module.count(".") + 1
        return Name((), files[-depth:][0], target)


def _taken(links: Sequence[Link], name: str) -> Name | None:
    """What `from a import name` takes: a name in `a`, or else a submodule."""
    for link in links:
        target = link.target or ""
        if name in link.names:
            return Name((name,), target, target)
        if not link.names and link.module.rpartition(".")[2] == name:
            return Name((), target, target)
    return None


def _has_lazy_annotations(view: View, folder: str) -> bool:
    """Does the project need a Python in which annotations are evaluated only when asked for?"""
    manifests = (path for each in (folder, *ancestors(folder)) if view.is_file(path := join(each, _MANIFEST)))
    oldest = _OLDEST_PYTHON.search(view.text(next(manifests, _MANIFEST)) or "")
    return oldest is not None and int(oldest[1]) >= _FIRST_WITH_LAZY_ANNOTATIONS


def entries(project: Project) -> Iterator[str]:
    """Top-level packages, `__main__` modules, the commands that manifests declare, and scripts."""
    codebase = project.codebase
    for path, module in codebase.modules.items():
        if path.endswith(".py") and codebase.roles[path] is Role.SOURCE:
            is_top = "." not in module and (basename(path) == _INIT or not codebase.importers.get(path))
            if is_top or module.endswith(".__main__"):
                yield path
    yield from project.ask(_commands, _MANIFEST)


def _commands(view: View, manifest_name: str) -> list[str]:
    files = []
    for manifest in view.named(manifest_name):
        scope = view.memo(resolution.search_scope, parent(manifest), False)
        for table in _SCRIPT_TABLE.findall(view.text(manifest) or ""):
            files += [resolution.absolute(view, scope, module).file for module in _SCRIPT.findall(table)]
    return [file for file in files if file]
