"""Works out what each reference in one file must say after a move."""

import re
from collections.abc import Iterator
from functools import cached_property

from archline.graph.paths import basename, is_within, join, parent
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript import packages, tsconfig
from archline.languages.typescript.build_outputs import below
from archline.languages.typescript.file_lookup import implementation, stem_of, suffix_of, workspace_path
from archline.languages.typescript.manifests import best_key, matches
from archline.languages.typescript.resolution import RELATIVE, importer_of
from archline.languages.typescript.rewriting.references import STYLE_SHEETS, Form, Reference
from archline.languages.typescript.rewriting.relocation import (
    Relocation,
    respelled,
    split_pattern,
    written_like,
)
from archline.languages.typescript.rewriting.specifiers import relative_path, specifier_for
from archline.languages.typescript.rewriting.targets import is_source, package_of, split_specifier, target_of

_NOT_A_PATH = re.compile(r"[a-zA-Z][\w+-]*:|//|#|$|.*[{<]")  # A URL, a fragment, or a template.
_ALIAS = re.compile(r"[@~#$]++/")
_GENERATED_BESIDE = ("./$types", "./$types.js")  # SvelteKit makes one for each route's folder.


class Unsure(Exception):
    """The reference may need a change that only a person can choose."""


class ReferenceUpdates:
    """`after` has the files at their new paths, and the manifests rewritten."""

    def __init__(self, relocation: Relocation, after: Sources, path: str) -> None:
        self._relocation, self._after, self._view = relocation, after, relocation.sources.view
        self._moves = relocation.moves
        self._path, self._new_path = path, relocation.moves.get(path, path)
        self._folder, self._new_folder = parent(path), parent(self._new_path)

    def updated(self, reference: Reference) -> str:
        """The new text, which is often the old. Raises `Unsure` or `Refusal`."""
        written = reference.written
        match reference.form:
            case Form.IMPORT | Form.REQUIRE:
                return self._specifier(written, reference.form is Form.REQUIRE)
            case Form.LINK:
                return self._link(written)
            case Form.DIRECTIVE:
                return self._rebased(written)
            case Form.RUNTIME_PATH:
                return self._runtime_path(written)
            case Form.URL:
                new = self._runtime_path(written)
                is_folder = basename(written) in (".", "..")  # A folder's URL must end in `/`.
                return f"{new}/" if is_folder and basename(new) not in (".", "..") else new
            case Form.LOOSE:
                place = workspace_path(self._view, self._folder, written)
                if place and self._relocation.file_at(place) and self._rebased(written) != written:
                    raise Unsure
                return written
            case Form.PREFIX | Form.GLOB:
                return self._pattern(written, reference.form is Form.GLOB)
            case Form.OWN_PLACE:
                if self._folder != self._new_folder:
                    raise Unsure
                return written

    def _specifier(self, written: str, is_required: bool) -> str:
        loaders, specifier, query = split_specifier(written)
        if (target := target_of(self._view, self._path, specifier, is_required)) is None:
            return loaders + self._unresolved(specifier, is_required) + query
        target = self._view.real(target)
        new_target = self._moves.get(target, target)

        def is_right(candidate: str) -> bool:
            view = self._after.view
            found = target_of(view, self._new_path, candidate, is_required)
            return found is not None and implementation(view, view.real(found)) == implementation(
                view, new_target
            )

        is_relative = RELATIVE.match(specifier) is not None
        if is_right(specifier) and (suffix_of(target) == suffix_of(new_target) or not is_relative):
            self._check_declared(specifier)
            return written
        place = workspace_path(self._view, self._folder, specifier)
        if is_relative and place is not None and self._relocation.file_at(place) != target:
            # It goes by way of a build's output, a package's entry or a link, and should go on doing so.
            detour = relative_path(self._new_folder, self._relocation.followed(place))
            if is_right(detour):
                return loaders + detour + query
        is_across = is_relative and package_of(self._view, self._path) != package_of(self._view, target)
        return specifier_for(
            self._after,
            self._new_path,
            new_target,
            written,
            is_required=is_required,
            may_leave_package=is_across or not is_source(self._path),
        )

    def _unresolved(self, specifier: str, is_required: bool) -> str:
        """It names a library, a file that is yet to be generated, or a file by an alias that is not known."""
        if RELATIVE.match(specifier):
            if specifier in _GENERATED_BESIDE:
                return specifier
            if self._path not in self._relocation.sources.codebase.links and self._folder != self._new_folder:
                raise Unsure  # A page may only be showing code, and a bundle may have modules of its own.
            new = self._rebased(specifier)
        else:
            self._check_declared(specifier)
            new = self._by_unknown_alias(specifier)
        if new == specifier and (found := target_of(self._after.view, self._new_path, new, is_required)):
            raise Refusal(f"the import of {specifier} in {self._path} would lead to {found} instead")
        return new

    def _check_declared(self, specifier: str) -> None:
        if self._folder == self._new_folder or RELATIVE.match(specifier):
            return
        name, view = packages.split(specifier)[0], self._after.view
        importer = view.memo(importer_of, self._new_path)
        aliases = {key for config in importer.configs for key in view.memo(tsconfig.load, config).paths}
        is_aliased = best_key(aliases - {"*"}, specifier)
        is_own = view.memo(packages.load, package_of(view, self._new_path)).name == name
        is_lost = self._requires(name) and not packages.requirement(view, importer.package_folder, name)
        if is_lost and not is_aliased and not is_own:
            manifest = join(importer.package_folder, packages.MANIFEST)
            raise Refusal(f"{self._path} imports {name}; add that to the dependencies in {manifest} first")

    def _requires(self, name: str) -> bool:
        folder = self._view.memo(importer_of, self._path).package_folder
        return packages.requirement(self._view, folder, name) is not None

    def _by_unknown_alias(self, specifier: str) -> str:
        """Only a bundler's settings may define an alias. Its folder shows in the files that the rest fits."""
        alias, _, rest = specifier.partition("/")
        home = package_of(self._view, self._path)
        if not rest or self._requires(packages.split(specifier)[0]) or ":" in alias:
            return specifier
        is_alias = _ALIAS.match(specifier) is not None
        if is_alias and self._relocation.moved(home) != package_of(self._after.view, self._new_path):
            raise Refusal(f"{self._path} imports {specifier} by an alias that only its own package may know")
        if not any(word in rest for word in self._relocation.words):
            return specifier
        fits = [(file, base) for file in self._moves if (base := _base(file, rest)) is not None]
        fits = [(file, base) for file, base in fits if is_within(file, home)]
        if not fits:
            return specifier
        file, base = fits[0]
        if not is_alias and basename(base) != alias.lstrip("@~#$"):
            raise Unsure
        place = respelled(join(base, rest), file, self._moves[file])
        new_base = self._relocation.moved(base)
        if below(place, new_base) == rest and is_within(place, new_base):
            if new_base != base and not is_within(home, base) and self._relocation.moved(home) == home:
                raise Unsure  # The alias itself must change.
            return specifier
        others = (_base(other, rest) for other in self._relocation.files if is_within(other, home))
        if {*others} - {None} != {base} or not is_within(place, new_base) or place == new_base:
            raise Refusal(
                f"{self._path} seems to import {file} as {specifier}, by an alias that no tsconfig.json has; "
                'add it to "paths" first'
            )
        return f"{alias}/{below(place, new_base)}"

    def _rebased(self, written: str) -> str:
        """A path from the file's own folder."""
        if written.startswith("/"):
            return written
        # Joining them first serves a path that leads out of the project, too.
        root = self._view.root
        place = workspace_path(self._view, self._folder, written)
        if place is None:
            outside = f"{root}/{join(self._folder, written)}"
            is_kept = self._folder == self._new_folder
            return written if is_kept else relative_path(f"{root}/{self._new_folder}", outside)
        relocation = self._relocation
        is_module = relocation.file_at(place) and not (
            place in relocation.all_folders and place not in relocation.files
        )
        return self._written(written, relocation.followed(place) if is_module else relocation.moved(place))

    def _written(self, written: str, place: str) -> str:
        is_right = workspace_path(self._view, self._new_folder, written) == place
        return written if is_right else written_like(written, self._new_folder, place)

    def _runtime_path(self, written: str) -> str:
        """Compiled code may run in another folder, so a path is followed only if it fits the sources."""
        _, path, query = split_specifier(written)
        place = workspace_path(self._view, self._folder, path.lstrip("/"))
        relocation = self._relocation
        if not path or place is None or not (place in relocation.all_folders or relocation.file_at(place)):
            if self._folder != self._new_folder and not self._goes_along(place):
                raise Unsure
            return written
        return "/" * path.startswith("/") + self._rebased(path.lstrip("/")) + query

    def _goes_along(self, place: str | None) -> bool:
        """Is the place in a folder that moves as a whole, with this file in it?"""
        folders = (folder for folder in self._relocation.folders if is_within(self._path, folder))
        return place is not None and any(is_within(place, folder) for folder in folders)

    def _link(self, written: str) -> str:
        if _NOT_A_PATH.match(written):
            return written
        _, path, query = split_specifier(written)
        is_rooted = path.startswith("/")
        for base in self._served_folders if is_rooted else [self._folder]:
            place = workspace_path(self._view, base, path.lstrip("/"))
            if place is not None and (file := self._linked_file(place)):
                new_place = _relinked(place, file, self._moves.get(file, file))
                if not is_rooted:
                    return self._written(path, new_place) + query
                new_base = self._relocation.moved(base)
                if not is_within(new_place, new_base):
                    raise Refusal(f"{self._path} names {path}, which would no longer be in {base}")
                return f"/{below(new_place, new_base)}{query}"
        if RELATIVE.match(path):
            if self._folder != self._new_folder and suffix_of(path):
                raise Unsure
            return written
        specifier = written if written.startswith("~/") else written.removeprefix("~")  # Webpack's mark.
        is_specifier = not is_rooted and (self._path.endswith(STYLE_SHEETS) or is_source(self._path))
        return (
            written.removesuffix(specifier) + self._specifier(specifier, False) if is_specifier else written
        )

    @cached_property
    def _served_folders(self) -> list[str]:
        """Where a development server may look for a path that starts with `/`."""
        roots = (self._folder, self._view.memo(importer_of, self._path).package_folder)
        return [join(root, inner) for root in roots for inner in ("", "public", "static")]

    def _linked_file(self, place: str) -> str | None:
        files = self._relocation.files
        if found := next((file for file in _sheets(place) if file in files), None):
            return found
        return self._relocation.file_at(place) if is_source(place) else None

    def _pattern(self, written: str, is_glob: bool) -> str:
        """The files that a pattern finds must all be found after the move."""
        pattern = written.removeprefix("!")
        start, rest = split_pattern(pattern if is_glob else self._as_pattern(pattern))
        is_relative = RELATIVE.match(pattern) is not None
        base = self._folder if is_relative else self._view.memo(importer_of, self._path).package_folder
        place = workspace_path(self._view, base, start.lstrip("/"))
        if place is None or not (is_relative or pattern.startswith("/")):
            if self._folder != self._new_folder or any(
                f"/{basename(start[:-1])}/" in each for each in self._moves
            ):
                raise Unsure
            return written
        new_place = self._relocation.moved(place)
        new_base = (
            self._new_folder if is_relative else self._view.memo(importer_of, self._new_path).package_folder
        )
        is_kept = workspace_path(self._view, new_base, start.lstrip("/")) == new_place
        if is_glob and not is_kept:
            raise Refusal(
                f"the keys that import.meta.glob gives for {written} in {self._path} would change; "
                "make the pattern, and the code that reads the keys, independent of the place first"
            )
        is_changed = False
        for old, new in self._moves.items():
            if old != self._path and below(old, place) != below(new, new_place):
                was_found, is_found = matches(join(place, rest), old), matches(join(new_place, rest), new)
                if was_found and not is_found and not written.startswith("!"):
                    raise Refusal(
                        f"{self._path} may load {old} through {written}, which would no longer find it"
                    )
                is_changed |= was_found or is_found
        if is_changed and is_kept:
            raise Unsure
        if is_kept:
            return written
        return relative_path(self._new_folder, new_place) + "/" * (start in pattern) + pattern[len(start) :]

    def _as_pattern(self, prefix: str) -> str:
        """A folder stands for all below it. A computed name in the file's own folder too."""
        is_folder = workspace_path(self._view, self._folder, prefix) in self._relocation.all_folders
        return f"{prefix.rstrip('/')}/**" if is_folder else f"{prefix}*/**"


def _base(file: str, rest: str) -> str | None:
    """The folder from which this path would name the file."""
    spellings = [
        file,
        stem_of(file),
        f"{stem_of(file)}.js",
        *[parent(file)] * (basename(stem_of(file)) == "index"),
    ]
    found = (f"/{each}".removesuffix(f"/{rest}")[1:] for each in spellings if f"/{each}".endswith(f"/{rest}"))
    return next(found, None)


def _sheets(place: str) -> Iterator[str]:
    """The files that a style sheet may mean. Sass adds a suffix, a leading `_`, or `index`."""
    for stem in (place, join(place, "index")):
        for name in (basename(stem), f"_{basename(stem)}"):
            yield from (join(parent(stem), name + suffix) for suffix in ("", *STYLE_SHEETS))


def _relinked(place: str, file: str, new_file: str) -> str:
    if file == new_file:
        return place
    if place == file or not file.endswith(STYLE_SHEETS):
        return respelled(place, file, new_file)
    name = (
        basename(new_file) if suffix_of(place) == suffix_of(file) else basename(new_file).rpartition(".")[0]
    )
    name = name if basename(place).startswith("_") else name.removeprefix("_")
    return parent(new_file) if name == "index" and place == parent(file) else join(parent(new_file), name)
