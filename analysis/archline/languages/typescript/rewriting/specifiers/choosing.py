"""Chooses the specifier by which one file should name another. The resolver proves each choice."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import chain

from archline.graph.imports import Kind, Link
from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.protocol import View
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript import package_json, tsconfig
from archline.languages.typescript.build_outputs import is_output
from archline.languages.typescript.manifests import best_key
from archline.languages.typescript.path_aliases import by_settings
from archline.languages.typescript.resolution import RELATIVE, follows_node, importer_of
from archline.languages.typescript.rewriting.specifiers.targets import (
    is_module_for_node,
    is_source,
    package_of,
    split_specifier,
    target_of,
)
from archline.languages.typescript.roles_and_suffixes import COMPONENTS
from archline.languages.typescript.suffix_lookup import implementation, is_declaration, stem_of, suffix_of
from archline.languages.typescript.tool_configs.alias import Alias, Fit
from archline.languages.typescript.tool_configs.lookup import aliases_for

EMITTED = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}
_IMPLIED = (".ts", ".tsx", ".js", ".jsx")  # The suffixes that every tool which adds any will add.
_ONLY_DOTS = re.compile(r"[./]+")


class Ending(Enum):
    """How a specifier for `a.ts` ends."""

    NONE = auto()  # `./a`
    EMITTED = auto()  # `./a.js`
    OWN = auto()  # `./a.ts`


def specifier_for(
    sources: Sources,
    path: str,
    target: str,
    like: str | None = None,
    *,
    is_required: bool = False,
    may_leave_package: bool = False,
) -> str:
    """How the file `path`, which need not exist, should name `target`, which must.

    The manner is that of the specifier `like`, or else of the imports in the file and its neighbours. A
    relative path leads into another package only with `may_leave_package`, or if one of the file's does.
    """
    loaders, example, query = split_specifier(like or "")
    view, wanted = sources.view, implementation(sources.view, target)
    for candidate in _Candidates(sources, path, target, example, may_leave_package):
        found = target_of(view, path, candidate, is_required)
        if found is not None and implementation(view, view.real(found)) == wanted:
            return loaders + candidate + query
    folder = package_of(view, target)
    if folder == package_of(view, path):
        raise Refusal(f"{path} could not import {target}, because another file answers to the same name")
    raise Refusal(
        f"{path} could not import {target}, which would be in another package: "
        f"{join(folder, package_json.MANIFEST)} must export it, "
        "and the importing package must depend on that one"
    )


def relative_path(folder: str, path: str) -> str:
    """From a folder, starting with `.` or `..`."""
    relative = posixpath.relpath(f"/{path}", f"/{folder}")
    return relative if RELATIVE.match(relative) else f"./{relative}"


def needs_endings(view: View, path: str) -> bool:
    """Does the compiler insist that the file's relative imports name their files in full?"""
    importer = view.memo(importer_of, path)
    return not importer.is_commonjs and any(
        follows_node(view.memo(tsconfig.load, config)) for config in importer.configs[:1]
    )


class _Candidates:
    """The specifiers that might name a target, the most fitting first."""

    def __init__(self, sources: Sources, path: str, target: str, like: str, may_leave_package: bool) -> None:
        self._view, self._links = sources.view, sources.codebase.links
        self._path, self._target, self._like = path, target, like
        self._may_leave_package = may_leave_package
        self._importer = self._view.memo(importer_of, path)
        self._configs = [self._view.memo(tsconfig.load, config) for config in self._importer.configs]
        self._home, self._target_folder = package_of(self._view, path), package_of(self._view, target)

    def __iter__(self) -> Iterator[str]:
        return filter(self._is_allowed, self._all())

    def _all(self) -> Iterator[str]:
        if self._like:
            yield from self._in_manner_of(self._like)
        if self._like and not RELATIVE.match(self._like) and self._package_named(self._like) is None:
            yield from self._by_aliases()
        if example := self._nearest_example():
            yield from self._in_manner_of(example)
        yield from self._relative()
        yield from self._by_package_name()
        yield from self._by_aliases()

    def _in_manner_of(self, example: str) -> Iterator[str]:
        if RELATIVE.match(example):
            return self._relative()
        # Keeping as much of its start as can be kept also keeps a detour, such as `shop/dist/`.
        starts = [f"{folder}/*" for folder in ancestors(example) if folder or example.startswith("/")]
        is_from_base_url = example[0].isalnum() and self._package_named(example) is None
        patterns = [example, *starts, *["*"] * is_from_base_url]
        return self._filled(patterns, self._spellings(_ending_of(example) or Ending.NONE, example))

    def _relative(self) -> Iterator[str]:
        is_near = self._home == self._target_folder or self._may_leave_package
        if is_near or any(
            RELATIVE.match(link.site.module) and package_of(self._view, link.target) == self._target_folder
            for link in self._links.get(self._path, ())
            if link.target and not link.site.extra
        ):
            for spelling in self._spellings(self._ending, self._like):
                specifier = relative_path(parent(self._path), spelling)
                if not _ONLY_DOTS.fullmatch(specifier) or _ONLY_DOTS.fullmatch(self._like):
                    yield specifier

    def _by_aliases(self) -> Iterator[str]:
        keys = [key for config in self._configs for key in config.paths if key != "*"]
        keys.sort(key=lambda key: ("*" in key, -len(key)))
        yield from self._filled(keys, self._spellings(self._ending, self._like))
        aliases = self._view.memo(aliases_for, self._importer.home, self._importer.audience)
        yield from self._filled(_patterns_of(aliases), self._spellings(self._ending, self._like))
        subpaths = self._view.memo(package_json.load, self._importer.package_folder).imports
        yield from self._filled(subpaths, self._spellings(Ending.EMITTED, ""))

    def _by_package_name(self) -> Iterator[str]:
        package = self._view.memo(package_json.load, self._target_folder)
        if package.name:
            names = [package.name + key[1:] for key in package.exports or ["."]]
            # The fullest spelling comes first, since Node adds nothing to what `exports` gives.
            yield from self._filled(
                sorted(names, key=lambda name: "*" in name), self._spellings(Ending.EMITTED, "")
            )

    def _filled(self, patterns: Iterable[str], spellings: list[str]) -> Iterator[str]:
        """Each pattern, with each run of the names in the target's path in place of its `*`."""
        paths = [spelling.split("/") for spelling in spellings]
        tails = ["/".join(names[start:]) for names in paths for start in reversed(range(len(names)))]
        runs = dict.fromkeys([*tails, *parent(self._target).split("/")])
        for pattern in patterns:
            # Any folder of a build may hold a `src`, so only a guess would make such a run fit there.
            fitting = (run for run in runs if not (run.startswith("src/") and self._is_built(pattern)))
            yield from (pattern.replace("*", run) for run in fitting) if "*" in pattern else [pattern]

    def _is_built(self, pattern: str) -> bool:
        """Does an alias lead it to a folder that lies within a build's output?"""
        places = by_settings(self._view, self._importer.home, self._importer.audience, pattern).places
        return any(is_output(self._home, parent(parent(place))) for place in places)

    def _spellings(self, ending: Ending, example: str) -> list[str]:
        """The target's path with each ending that it can have, the wanted one first."""
        target, suffix = self._target, suffix_of(self._target)
        if not is_source(target):
            is_implied = suffix == ".json" and example and not suffix_of(example)
            return [target.removesuffix(suffix), target] if is_implied else [target]
        stem = stem_of(target)
        emitted = stem + (
            ".jsx" if suffix == ".tsx" and example.endswith(".jsx") else EMITTED.get(suffix, suffix)
        )
        bare = [stem]
        if basename(stem) == "index":
            bare.insert(basename(example) == "index", parent(stem))
        if ending is Ending.OWN and (not is_declaration(target) or is_declaration(example)):
            return [target, emitted, *bare]
        if ending is Ending.NONE and suffix in _IMPLIED:
            return [*bare, emitted]
        return [emitted, stem, *bare]

    @cached_property
    def _ending(self) -> Ending:
        """How a relative specifier should end: as the example does, or those nearby, or as tools require."""
        default = Ending.EMITTED if needs_endings(self._view, self._path) else Ending.NONE
        examples = chain(
            [self._like] if RELATIVE.match(self._like) or _ending_of(self._like) else [],
            (
                link.site.module
                for links in self._links_nearby()
                for link in links
                if RELATIVE.match(link.site.module) and (link.target or "").endswith(_IMPLIED)
                if not is_declaration(link.site.module)
            ),
        )
        for example in examples:
            if not example.endswith(COMPONENTS):
                return _ending_of(example) or default
        is_run_by_node = self._path.endswith("js") and is_module_for_node(self._view, self._path)
        return Ending.EMITTED if is_run_by_node else default

    def _nearest_example(self) -> str | None:
        """Of the imports into the target's package, the one whose target lies closest to it."""
        folder = parent(self._path)

        def closeness(link: Link) -> tuple[bool, int]:
            other = link.target or ""
            # Many projects name what is in a file's own folder in one way, and all else in another.
            is_alike = is_within(other, folder) == is_within(self._target, folder)
            return is_alike, len(posixpath.commonpath([other, self._target]))

        for links in self._links_nearby():
            inside = [
                k for k in links if k.target and package_of(self._view, k.target) == self._target_folder
            ]
            if inside:
                return split_specifier(max(inside, key=closeness).site.module)[1]
        return None

    def _links_nearby(self) -> Iterator[tuple[Link, ...]]:
        """The file's links, and then those of the files in each folder above it within its package."""
        yield self._examples_in(self._path)
        for folder in ancestors(self._path):
            if is_within(folder, self._home):
                paths = (join(folder, name) for name in self._view.children(folder))
                alike = (path for path in paths if _is_typed(path) == _is_typed(self._path))
                yield tuple(link for path in alike for link in self._examples_in(path))

    def _examples_in(self, path: str) -> tuple[Link, ...]:
        """An import in JSDoc is never run, so it may lack an ending that a real one needs."""
        links = tuple(link for link in self._links.get(path, ()) if not link.site.extra)
        return links if _is_typed(path) else tuple(link for link in links if link.site.kind is not Kind.TYPE)

    def _package_named(self, specifier: str) -> str | None:
        return package_json.find(self._view, self._importer.package_folder, package_json.split(specifier)[0])

    def _is_allowed(self, specifier: str) -> bool:
        """The resolver is lenient with a package's name, to lose no edge. A new import must be right."""
        if RELATIVE.match(specifier) or (folder := self._package_named(specifier)) is None:
            return bool(specifier)
        name, subpath = package_json.split(specifier)
        like_name, like_subpath = package_json.split(self._like)
        if name == like_name and "." not in (subpath, like_subpath):
            return True
        exports = self._view.memo(package_json.load, folder).exports
        # `"./*": "./*"` lays a package's insides open, and its sources may not even be published.
        is_exported = any(each != subpath for each in package_json.targets(exports, subpath, None))
        is_named = subpath in exports or (subpath == "." and not exports)
        aliases = {key for config in self._configs for key in config.paths if key != "*"}
        if alias := best_key(aliases, specifier):
            is_usable = subpath == "." or (alias[0].startswith(f"{name}/") and (is_exported or not exports))
        else:
            is_declared = (
                package_json.requirement(self._view, self._importer.package_folder, name) is not None
            )
            is_usable = (is_exported or is_named) and (is_declared or name == like_name)
        return is_usable and (name == like_name or folder != self._home)


def _patterns_of(aliases: Iterable[Alias]) -> Iterator[str]:
    """As the keys of `paths` would have them. What only tests know is no way to name a file."""
    for alias in sorted(aliases, key=lambda each: -len(each.target or "")):
        if alias.name and not alias.is_for_tests and alias.fit is not Fit.PATTERN:
            yield alias.name + "*" * (alias.fit is Fit.PREFIX)
            yield from [f"{alias.name}/*"] * (alias.fit is Fit.FOLDER)


def _ending_of(specifier: str) -> Ending | None:
    """None if it does not end in a script's suffix."""
    if suffix_of(specifier) in EMITTED:
        return Ending.OWN
    return Ending.EMITTED if suffix_of(specifier) in (".js", ".jsx", ".mjs", ".cjs") else None


def _is_typed(path: str) -> bool:
    return suffix_of(path) in (*EMITTED, *COMPONENTS)
