"""Finds the files that patterns name. A unit is a module or path, with all that lies below it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from archline.errors import did_you_mean
from archline.graph.codebase import Codebase
from archline.graph.paths import ancestors, basename, join, parent
from archline.settings.loaded import RuleScope
from archline.settings.patterns import Pattern, fits, is_wild


class Unit:
    """A node in the tree of module names, or in that of paths. There, `ui.c`, `ui.h` and `ui/` are one."""

    __slots__ = ("children", "depth", "is_path", "name", "own")

    def __init__(self, name: str, depth: int, is_path: bool, own: Iterable[str] = ()) -> None:
        self.name, self.depth, self.is_path = name, depth, is_path
        self.own = list(own)
        self.children: dict[str, Unit] = {}

    def child(self, key: str) -> "Unit":
        if key not in self.children:
            name = f"{self.name}{'/' if self.is_path else '.'}{key}" if self.depth else key
            self.children[key] = Unit(name, self.depth + 1, self.is_path)
        return self.children[key]

    def tree(self) -> list["Unit"]:
        """This unit and all below it."""
        units = [self]
        for unit in units:
            units += unit.children.values()
        return units

    def files(self) -> list[str]:
        return [path for unit in self.tree() for path in unit.own]

    def find(self, pattern: Pattern, segments: tuple[str, ...]) -> list["Unit"]:
        """The units below this one that the segments of a pattern lead to, sorted by name."""
        units = [self]
        for segment in segments:
            units = list(dict.fromkeys(found for unit in units for found in unit._step(segment)))
        if pattern.is_exact:
            units = [Unit(unit.name, unit.depth, unit.is_path, unit.own) for unit in units]
        return sorted(units, key=lambda unit: unit.name)

    def _step(self, segment: str) -> Iterator["Unit"]:
        if segment == "**":
            yield from self.tree()[1:]
        elif is_wild(segment) or (self.is_path and segment not in self.children):
            for key, child in self.children.items():
                if fits(key, segment):
                    yield child
                elif self.is_path:
                    named = (path for path in child.own if fits(basename(path), segment))
                    yield from (Unit(path, child.depth + 1, True, [path]) for path in named)
        elif segment in self.children:
            yield self.children[segment]


class Units:
    """The files in a scope, by module name and by path."""

    def __init__(self, codebase: Codebase, scope: RuleScope) -> None:
        self.scope = scope
        self.modules = codebase.modules
        # Each file's project. No import from one project into another is seen.
        self.projects = _projects(codebase.modules, scope)

    @cached_property
    def _by_module(self) -> Unit:
        root = Unit("", 0, is_path=False)
        packages = {"": root}
        for path in self.projects:
            if (module := self.modules[path]) != path:
                package, _, key = module.rpartition(".")
                if package not in packages:
                    packages[package] = _descend(root, package.split("."))
                packages[package].child(key).own.append(path)
        return root

    @cached_property
    def _by_path(self) -> Unit:
        root = Unit(".", 0, is_path=True)
        folders = {"": root}
        for path in self.projects:
            folder, _, name = path.rpartition("/")
            if folder not in folders:
                folders[folder] = _descend(root, folder.split("/"))
            stem = name.rpartition(".")[0]
            (folders[folder] if stem == "__init__" else folders[folder].child(stem)).own.append(path)
        return root

    def find(self, pattern: Pattern, container: Unit | None = None) -> list[Unit]:
        """A pattern without `/` names modules. If there are none, it names entries of the top folder."""
        if container and not container.is_path:
            return container.find(pattern, pattern.segments)
        if not container and not pattern.is_path:
            found = self._by_module.find(pattern, pattern.segments)
            if found or self.scope != RuleScope():
                return found
        return (container or self._by_path).find(
            pattern, pattern.segments if pattern.is_path else (pattern.text,)
        )

    def parent_of(self, unit: Unit) -> Unit:
        root = self._by_path if unit.is_path else self._by_module
        return _descend(root, unit.name.split("/" if unit.is_path else ".")[:-1])

    def suggestion(self, pattern: Pattern, container: Unit | None = None) -> str:
        roots = [container] if container else [self._by_module, self._by_path]
        start = len(container.name) + 1 if container and container.depth else 0
        names = [unit.name[start:] for root in roots for unit in root.tree()[1:]]
        # A name that only lacks its start is a likelier slip than any misspelling.
        longer = [name for name in names if name.endswith((f".{pattern.text}", f"/{pattern.text}"))]
        if longer:
            return f" Did you mean {min(longer, key=lambda name: (len(name), name))!r}?"
        return did_you_mean(pattern.text, (name for name in names if abs(len(name) - len(pattern.text)) < 8))


def _descend(unit: Unit, keys: Iterable[str]) -> Unit:
    for key in keys:
        unit = unit.child(key)
    return unit


def owners(units: Iterable[Unit]) -> dict[str, Unit]:
    """Each file's nearest unit. Of two that are equally near, the later."""
    return {path: unit for unit in sorted(units, key=lambda unit: unit.depth) for path in unit.files()}


def _projects(modules: Mapping[str, str], scope: RuleScope) -> dict[str, str]:
    if scope.packages:
        return dict.fromkeys(_in_packages(modules, scope.packages), "")
    if not scope.roots:
        return dict.fromkeys(modules, "")
    roots = dict(scope.roots)
    return {
        path: roots[root]
        for path in modules
        if path.endswith((".py", ".pyi"))
        and (root := next(filter(roots.__contains__, ancestors(path)), None)) is not None
    }


def _in_packages(modules: Mapping[str, str], packages: tuple[str, ...]) -> Iterator[str]:
    """The files that import-linter reads. It does not enter a package's folders that lack `__init__.py`."""
    for package in packages:
        prefix, tail = f"{package}.", package.replace(".", "/")
        folders: dict[str, list[str]] = {}
        for path, module in modules.items():
            if (module.startswith(prefix) or module == package) and path.endswith(".py"):
                folders.setdefault(parent(path), []).append(path)
        homes = {
            folder: _home(folder, modules[paths[0]], paths[0], package) for folder, paths in folders.items()
        }
        # Of several regular packages with this name, Python would find only one.
        regular = [home for home in set(homes.values()) if join(home, "__init__.py") in modules]
        chosen = min(
            regular, key=lambda home: (home not in (tail, f"src/{tail}"), len(home), home), default=None
        )
        for folder, paths in folders.items():
            if chosen in (None, homes[folder]) and _is_entered(modules, homes[folder], folder):
                yield from (path for path in paths if path.count(".", len(folder)) == 1)


def _home(folder: str, module: str, path: str, package: str) -> str:
    """The folder of the root package that holds a module."""
    steps = module.count(".") - package.count(".") - (not path.endswith("__init__.py"))
    for _ in range(steps):
        folder = parent(folder)
    return folder


def _is_entered(modules: Mapping[str, str], home: str, folder: str) -> bool:
    is_in_package = join(home, "__init__.py") in modules
    for name in filter(None, folder[len(home) :].split("/")):
        home = join(home, name)
        has_init = f"{home}/__init__.py" in modules
        if not name.isidentifier() or (is_in_package and not has_init):
            return False
        is_in_package = has_init
    return True
