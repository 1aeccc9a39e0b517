"""Translates the settings of tach into one `dependencies` rule."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field

from archline.settings import rules as declared
from archline.settings.loaded import DeclaredRule, Location, Notice, RuleScope, TachComments, Translation
from archline.settings.toml import Keys, convert, locate, parse_toml
from archline.settings.validation import check_rule, check_syntax

RULE_NAME = "tach"
DOMAIN_NAME = "tach.domain.toml"
_MOST_VARIANTS = 256

Level = Literal["error", "warn", "off"]
Names = tuple[str, ...]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class _Dependency(_Table, frozen=True):
    path: str
    deprecated: bool = False


class _Module(_Table, frozen=True):
    path: str | None = None
    paths: Names = ()
    depends_on: tuple[str | _Dependency, ...] | None = None
    cannot_depend_on: tuple[str | _Dependency, ...] = ()
    depends_on_external: Names | None = None
    cannot_depend_on_external: Names | None = None
    layer: str | None = None
    visibility: Names | None = None
    utility: bool = False
    strict: bool = False
    unchecked: bool = False


class _Interface(_Table, frozen=True):
    expose: Names
    modules: Names = field(default=(".*",), name="from")
    visibility: Names | None = None
    data_types: Literal["all", "primitive"] = "all"
    exclusive: bool = False


class _Layer(_Table, frozen=True):
    name: str
    closed: bool = False


class _Levels(_Table, frozen=True):
    unused_ignore_directives: Level = "warn"
    require_ignore_directive_reasons: Level = "off"
    unused_external_dependencies: Level = "error"
    local_imports: Level = "error"


class _Part(_Table, frozen=True):
    modules: tuple[_Module, ...] = ()
    interfaces: tuple[_Interface, ...] = ()


class _Domain(_Part, frozen=True):
    root: _Module | None = None


class _Project(_Part, frozen=True):
    layers: tuple[str | _Layer, ...] = ()
    exclude: Names = ()
    source_roots: Names = (".",)
    exact: bool = False
    ignore_type_checking_imports: bool = True
    include_string_imports: bool = False
    forbid_circular_dependencies: bool = False
    layers_explicit_depends_on: bool = False
    respect_gitignore: bool | Literal["if_git_repo"] = True
    root_module: Literal["ignore", "allow", "dependenciesonly", "forbid"] = "ignore"
    rules: _Levels = _Levels()
    # These steer other commands than `tach check`, but for the plugins.
    cache: Any = None
    external: Any = None
    map: Any = None
    plugins: Any = None


def translate(
    file: Location, prefix: Keys, table: Any, open_file: Callable[[Path], Location | None]
) -> Translation:
    project, place = convert(file, prefix, table, _Project), locate(file, prefix)
    folder = file.path.parent
    roots = _source_roots(place, project.source_roots)
    parts: list[tuple[Location, _Part, str]] = [(place, project, "")]
    for path, package in _domains(folder, roots, project.exclude):
        if domain := open_file(path):
            parts.append((domain, convert(domain, (), parse_toml(domain), _Domain), package))
    layers = [_Layer(layer) if isinstance(layer, str) else layer for layer in project.layers]
    dropped = {
        "type": project.ignore_type_checking_imports,
        "deferred": project.rules.local_imports != "error",
    }
    rule = declared.Dependencies(
        name=RULE_NAME,
        kinds=tuple(kind for kind in declared.ALL_KINDS if not dropped.get(kind)),
        modules=tuple(module for part in parts for module in _modules(*part)),
        interfaces=tuple(_interface(each, package) for _, part, package in parts for each in part.interfaces),
        layers=tuple(layer.name for layer in layers),
        closed_layers=tuple(layer.name for layer in layers if layer.closed),
        explicit=project.layers_explicit_depends_on,
        exact=project.exact,
        acyclic=project.forbid_circular_dependencies,
        unclaimed=project.root_module != "ignore",
    )
    check_rule(rule, place)
    _check_root(project, rule, place)
    scope = RuleScope(roots=tuple((root, _project_of(folder, root)) for root in roots))
    domains = tuple(part[0] for part in parts[1:])
    return Translation(
        (DeclaredRule(rule, place, scope, domains, tolerates_missing=True),),
        tuple(notice for at, part, _ in parts for notice in _notices(at, part)),
        tuple(root or "." for root in roots),
        project.exclude,
        TachComments(project.rules.unused_ignore_directives, project.rules.require_ignore_directive_reasons),
    )


def _modules(place: Location, part: _Part, package: str) -> Iterator[declared.Module]:
    def patterns(names: Iterable[str | _Dependency]) -> Names:
        written = [name if isinstance(name, str) else name.path for name in names]
        check_syntax(place, written, _variants)
        return tuple(variant for name in written for variant in _variants(_absolute(name, package)))

    root = [part.root] if isinstance(part, _Domain) and part.root else []
    for module in (*root, *part.modules):
        paths = module.paths if module.path is None else (module.path,)
        if not paths and module not in root:
            raise place.of("modules").error("A module needs 'path' or 'paths'.")
        listed = module.depends_on or ()
        deprecated = [each for each in listed if isinstance(each, _Dependency) and each.deprecated]
        yield declared.Module(
            patterns(paths or ["<domain_root>"]),
            None
            if module.depends_on is None
            else patterns(each for each in listed if each not in deprecated),
            patterns(deprecated),
            patterns(module.cannot_depend_on),
            module.layer,
            module.utility,
            module.unchecked,
            None if module.visibility is None else patterns(map(_across_dots, module.visibility)),
        )


def _interface(interface: _Interface, package: str) -> declared.Interface:
    def absolute(names: Names) -> Names:
        return tuple(_absolute(name, package) for name in names)

    visible_to = None if interface.visibility is None else absolute(interface.visibility)
    return declared.Interface(interface.expose, absolute(interface.modules), visible_to, interface.exclusive)


def _absolute(name: str, package: str) -> str:
    """Names in a domain's file are relative to its package, unless they start with `//`."""
    if name.startswith("//") or not package:
        return declared.UNCLAIMED if name == "." else name.removeprefix("//")
    return package if name == "<domain_root>" else f"{package}.{name}"


def _across_dots(glob: str) -> str:
    """In `visibility`, a `*` matches dots too."""
    spanning = re.sub(r"(?<![^.])\*+(?![^.])", "*.**", glob)
    return f"{spanning}.**" if spanning.endswith("*") and not spanning.endswith("**") else spanning


def _variants(glob: str) -> list[str]:
    """Our patterns for one of tach's, in which `{a,b}` is either and `**` can stand for nothing."""
    if not re.search(r"[*?{\[]", glob):
        return [glob]
    if "[" in glob:
        raise ValueError(f"'{glob}' has a character class, which Archline does not support. Use '{{a,b}}'.")
    choices, count = [], 1
    for piece in re.split(r"(\{[^{}]*}|\*\*)", glob):
        choices.append(
            piece[1:-1].split(",") if piece[:1] == "{" else ["**", ""] if piece == "**" else [piece]
        )
        if (count := count * len(choices[-1])) > _MOST_VARIANTS:
            raise ValueError(f"'{glob}' stands for more than {_MOST_VARIANTS} patterns.")
    names = (".".join(filter(None, "".join(pieces).split("."))) for pieces in product(*choices))
    return [f"({name})" for name in names if name]


def _check_root(project: _Project, rule: declared.Dependencies, place: Location) -> None:
    for module in rule.modules:
        named = [*(module.depends_on or ()), *(module.paths if project.root_module == "forbid" else ())]
        if declared.UNCLAIMED in named and project.root_module in ("forbid", "dependenciesonly"):
            reason = f"With root_module = {project.root_module!r}, '<root>' cannot be named here."
            raise place.of(declared.UNCLAIMED).error(reason)


def _notices(place: Location, part: _Part) -> Iterator[Notice]:
    modules = (*part.modules, *([part.root] if isinstance(part, _Domain) and part.root else []))
    external = "Use a 'forbidden' or 'protected' rule with 'external'."
    unsupported = [
        ("data_types", any(each.data_types != "all" for each in part.interfaces), "Only names are checked."),
        ("strict", any(each.strict for each in modules), "Declare an interface instead."),
        ("depends_on_external", any(each.depends_on_external is not None for each in modules), external),
        ("cannot_depend_on_external", any(each.cannot_depend_on_external for each in modules), external),
    ]
    if isinstance(part, _Project):
        local = "Imports in functions go unchecked, and those in 'if', 'try' and classes are errors."
        unsupported += [
            ("include_string_imports", part.include_string_imports, "Strings make no dependency."),
            ("respect_gitignore", part.respect_gitignore is False, "Ignored files are left out."),
            ("plugins", bool(part.plugins), "Only imports make dependencies."),
            ("local_imports", part.rules.local_imports != "error", local),
        ]
    for key, is_used, effect in unsupported:
        if is_used:
            yield Notice(place.of(key), f"tach's {key!r} is not supported. {effect}")


def _source_roots(place: Location, written: Names) -> tuple[str, ...]:
    folder, roots = place.path.parent, []
    for root in written:
        root = os.path.normpath(root).replace(os.sep, "/")
        if os.path.isabs(root) or root.split("/")[0] == "..":
            raise place.of("source_roots").error(f"The source root {root!r} lies outside this folder.")
        if not re.search(r"[*?\[]", root):
            roots.append("" if root == "." else root)
            continue
        try:
            found = [path.relative_to(folder).as_posix() for path in folder.glob(root) if path.is_dir()]
            roots += sorted(found) or [root]  # With no root at all, every file would be in scope.
        except ValueError as error:
            raise place.of(root).error(f"{error}.") from None
    return tuple(dict.fromkeys(roots))


def _project_of(folder: Path, root: str) -> str:
    """tach checks no import from one distribution into another."""
    while root and not any(os.path.isfile(folder / root / name) for name in _PROJECT_FILES):
        root = root.rpartition("/")[0]
    return root


_PROJECT_FILES = ("pyproject.toml", "setup.py", "requirements.txt")


def _domains(folder: Path, roots: Names, exclude: Names) -> Iterator[tuple[Path, str]]:
    """Each domain's file, and the name of its package."""
    found = {}
    for root in sorted(roots):
        for above, folders, files in os.walk(folder / root):
            is_environment = "pyvenv.cfg" in files
            folders[:] = [
                name
                for name in folders
                if name.isidentifier() and name not in _SKIPPED and not is_environment
            ]
            if DOMAIN_NAME in files:
                found[Path(above, DOMAIN_NAME)] = ".".join(Path(above).relative_to(folder / root).parts)
    if found:
        from pathspec import GitIgnoreSpec

        excluded = GitIgnoreSpec.from_lines(exclude).match_file
        yield from sorted(item for item in found.items() if not excluded(item[0].relative_to(folder)))


_SKIPPED = ("node_modules", "__pycache__")
