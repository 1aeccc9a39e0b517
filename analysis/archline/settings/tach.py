"""Translates the settings of tach into one `dependencies` rule."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field

from archline.settings import rule_kinds as declared
from archline.settings.loaded import (
    TACH_DOMAIN_NAME,
    DeclaredRule,
    Location,
    Notice,
    RuleScope,
    TachComments,
    TachLevel,
    Translation,
)
from archline.settings.rule_validation import check_rule, check_syntax
from archline.settings.tach_exclude import MOST_EXPANSIONS, ignore_patterns, is_excluded
from archline.settings.toml_validation import convert, locate, parse_toml
from archline.settings.toml_walk import Keys

RULE_NAME = "tach"
_PROJECT_FILES = ("pyproject.toml", "setup.py", "requirements.txt")
_SKIPPED_FOLDERS = ("node_modules", "__pycache__")

Names = tuple[str, ...]


class _TachTable(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of tach's settings. The subclasses have tach's own keys and defaults."""


class _TachDependency(_TachTable, frozen=True):
    path: str
    deprecated: bool = False


class _TachModule(_TachTable, frozen=True):
    path: str | None = None
    paths: Names = ()
    depends_on: tuple[str | _TachDependency, ...] | None = None
    cannot_depend_on: tuple[str | _TachDependency, ...] = ()
    depends_on_external: Names | None = None
    cannot_depend_on_external: Names | None = None
    layer: str | None = None
    visibility: Names | None = None
    utility: bool = False
    strict: bool = False
    unchecked: bool = False


class _TachInterface(_TachTable, frozen=True):
    expose: Names
    modules: Names = field(default=(".*",), name="from")
    visibility: Names | None = None
    data_types: Literal["all", "primitive"] = "all"
    exclusive: bool = False


class _TachLayer(_TachTable, frozen=True):
    name: str
    closed: bool = False


class _TachRuleLevels(_TachTable, frozen=True):
    unused_ignore_directives: TachLevel = "warn"
    require_ignore_directive_reasons: TachLevel = "off"
    unused_external_dependencies: TachLevel = "error"
    local_imports: TachLevel = "error"


class _TachFile(_TachTable, frozen=True):
    """What both kinds of file can declare."""

    modules: tuple[_TachModule, ...] = ()
    interfaces: tuple[_TachInterface, ...] = ()


class _TachDomainFile(_TachFile, frozen=True):
    """A `tach.domain.toml`, which declares the modules of the package that it lies in."""

    root: _TachModule | None = None


class _TachProjectFile(_TachFile, frozen=True):
    """A `tach.toml`, or the table `tool.tach`."""

    layers: tuple[str | _TachLayer, ...] = ()
    exclude: Names = ()
    source_roots: Names = (".",)
    exact: bool = False
    ignore_type_checking_imports: bool = True
    include_string_imports: bool = False
    forbid_circular_dependencies: bool = False
    layers_explicit_depends_on: bool = False
    respect_gitignore: bool | Literal["if_git_repo"] = True
    root_module: Literal["ignore", "allow", "dependenciesonly", "forbid"] = "ignore"
    rules: _TachRuleLevels = _TachRuleLevels()
    # These are accepted and not used. Only `plugins` would affect `tach check`, so it gets a notice.
    cache: Any = None
    external: Any = None
    map: Any = None
    plugins: Any = None


def translate(
    file: Location, prefix: Keys, table: Any, open_file: Callable[[Path], Location | None]
) -> Translation:
    project, place = convert(file, prefix, table, _TachProjectFile), locate(file, prefix)
    folder = file.path.parent
    roots = _source_roots(place, project.source_roots)
    check_syntax(place, project.exclude, ignore_patterns)
    exclude = tuple(pattern for each in project.exclude for pattern in ignore_patterns(each))
    # Each file's place and contents, and the package to which its names are relative.
    tach_files: list[tuple[Location, _TachFile, str]] = [(place, project, "")]
    for path, package in _domains(folder, roots, exclude):
        if domain := open_file(path):
            tach_files.append((domain, convert(domain, (), parse_toml(domain), _TachDomainFile), package))
    layers = [_TachLayer(layer) if isinstance(layer, str) else layer for layer in project.layers]
    dropped = {
        "type": project.ignore_type_checking_imports,
        "deferred": project.rules.local_imports != "error",
    }
    rule = declared.Dependencies(
        name=RULE_NAME,
        kinds=tuple(kind for kind in declared.ALL_KINDS if not dropped.get(kind)),
        modules=tuple(module for each in tach_files for module in _modules(*each)),
        interfaces=tuple(
            _interface(each, package) for _, contents, package in tach_files for each in contents.interfaces
        ),
        layers=tuple(layer.name for layer in layers),
        closed_layers=tuple(layer.name for layer in layers if layer.closed),
        explicit=project.layers_explicit_depends_on,
        exact=project.exact,
        acyclic=project.forbid_circular_dependencies,
        unclaimed=project.root_module != "ignore",
    )
    check_rule(rule, place)
    _check_root_module(project, rule, place)
    scope = RuleScope(roots=tuple((root, _project_of(folder, root)) for root in roots))
    domains = tuple(at for at, _, _ in tach_files[1:])
    return Translation(
        (DeclaredRule(rule, place, scope, domains, tolerates_missing=True),),
        tuple(notice for at, contents, _ in tach_files for notice in _notices(at, contents)),
        tuple(root or "." for root in roots),
        exclude,
        TachComments(project.rules.unused_ignore_directives, project.rules.require_ignore_directive_reasons),
    )


def _domain_root(contents: _TachFile) -> list[_TachModule]:
    """The module of a domain's own package, if the file declares one."""
    return [contents.root] if isinstance(contents, _TachDomainFile) and contents.root else []


def _modules(place: Location, contents: _TachFile, package: str) -> Iterator[declared.Module]:
    def patterns(names: Iterable[str | _TachDependency]) -> Names:
        written = [name if isinstance(name, str) else name.path for name in names]
        check_syntax(place, written, _expand_glob)
        return tuple(pattern for name in written for pattern in _expand_glob(_absolute(name, package)))

    root = _domain_root(contents)
    for module in (*root, *contents.modules):
        paths = module.paths if module.path is None else (module.path,)
        if not paths and module not in root:
            raise place.of("modules").error("A module needs 'path' or 'paths'.")
        listed = module.depends_on or ()
        deprecated = [each for each in listed if isinstance(each, _TachDependency) and each.deprecated]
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
            None if module.visibility is None else patterns(map(_visibility_glob, module.visibility)),
        )


def _interface(interface: _TachInterface, package: str) -> declared.Interface:
    def absolute(names: Names) -> Names:
        return tuple(_absolute(name, package) for name in names)

    visible_to = None if interface.visibility is None else absolute(interface.visibility)
    return declared.Interface(interface.expose, absolute(interface.modules), visible_to, interface.exclusive)


def _absolute(name: str, package: str) -> str:
    """Names in a domain's file are relative to its package, unless they start with `//`."""
    if name.startswith("//") or not package:
        return declared.UNCLAIMED if name == "." else name.removeprefix("//")
    return package if name == "<domain_root>" else f"{package}.{name}"


def _visibility_glob(glob: str) -> str:
    """An ordinary glob for one in `visibility`, where a `*` matches dots too."""
    spanning = re.sub(r"(?<![^.])\*+(?![^.])", "*.**", glob)
    return f"{spanning}.**" if spanning.endswith("*") and not spanning.endswith("**") else spanning


def _expand_glob(glob: str) -> list[str]:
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
        if (count := count * len(choices[-1])) > MOST_EXPANSIONS:
            raise ValueError(f"'{glob}' stands for more than {MOST_EXPANSIONS} patterns.")
    names = (".".join(filter(None, "".join(pieces).split("."))) for pieces in product(*choices))
    return [f"({name})" for name in names if name]


def _check_root_module(project: _TachProjectFile, rule: declared.Dependencies, place: Location) -> None:
    for module in rule.modules:
        named = [*(module.depends_on or ()), *(module.paths if project.root_module == "forbid" else ())]
        if declared.UNCLAIMED in named and project.root_module in ("forbid", "dependenciesonly"):
            reason = f"With root_module = {project.root_module!r}, '<root>' cannot be named here."
            raise place.of(declared.UNCLAIMED).error(reason)


def _notices(place: Location, contents: _TachFile) -> Iterator[Notice]:
    """One for each option that is used here, and that we do not support."""
    modules = (*contents.modules, *_domain_root(contents))
    external = "Use a 'forbidden' or 'protected' rule with 'external'."
    unsupported = [
        (
            "data_types",
            any(each.data_types != "all" for each in contents.interfaces),
            "Only names are checked.",
        ),
        ("strict", any(each.strict for each in modules), "Declare an interface instead."),
        ("depends_on_external", any(each.depends_on_external is not None for each in modules), external),
        ("cannot_depend_on_external", any(each.cannot_depend_on_external for each in modules), external),
    ]
    if isinstance(contents, _TachProjectFile):
        local = "Imports in functions go unchecked, and those in 'if', 'try' and classes are errors."
        unsupported += [
            ("include_string_imports", contents.include_string_imports, "Strings make no dependency."),
            ("respect_gitignore", contents.respect_gitignore is False, "Ignored files are left out."),
            ("plugins", bool(contents.plugins), "Only imports make dependencies."),
            ("local_imports", contents.rules.local_imports != "error", local),
        ]
    for key, is_used, effect in unsupported:
        if is_used:
            yield Notice(place.of(key), f"tach's {key!r} is not supported. {effect}")


def _source_roots(place: Location, written: Names) -> tuple[str, ...]:
    """The folders that `source_roots` names, with its globs expanded."""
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
    """The folder of the project that holds a source root. tach checks no import between projects."""
    while root and not any(os.path.isfile(folder / root / name) for name in _PROJECT_FILES):
        root = root.rpartition("/")[0]
    return root


def _domains(folder: Path, roots: Names, exclude: Names) -> list[tuple[Path, str]]:
    """Each domain's file, and the name of its package."""
    found = {}
    for root in sorted(roots):
        for above, folders, files in os.walk(folder / root):
            is_environment = "pyvenv.cfg" in files
            folders[:] = [
                name
                for name in folders
                if name.isidentifier() and name not in _SKIPPED_FOLDERS and not is_environment
            ]
            if TACH_DOMAIN_NAME in files:
                found[Path(above, TACH_DOMAIN_NAME)] = ".".join(Path(above).relative_to(folder / root).parts)
    return sorted(
        item for item in found.items() if not is_excluded(item[0].relative_to(folder).as_posix(), exclude)
    )
