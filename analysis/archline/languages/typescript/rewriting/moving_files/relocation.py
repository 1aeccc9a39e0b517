"""Where files and folders are after a move, and how a path that named one is written then."""

import posixpath
from collections.abc import Iterator, Mapping
from functools import cached_property

from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript import build_outputs
from archline.languages.typescript.build_outputs import below
from archline.languages.typescript.rewriting.specifiers.choosing import EMITTED, relative_path
from archline.languages.typescript.rewriting.specifiers.targets import is_source, package_of
from archline.languages.typescript.roles_and_suffixes import LANGUAGE
from archline.languages.typescript.suffix_lookup import is_declaration, source_file, stem_of, suffix_of


class Relocation:
    """A *place* is a workspace path as it is written, which may lack a suffix or name nothing at all."""

    def __init__(self, sources: Sources, moves: Mapping[str, str], folders: Mapping[str, str]) -> None:
        self.sources, self.moves, self.folders = sources, moves, folders
        self.files = sources.files()

    @cached_property
    def all_folders(self) -> set[str]:
        return {above for folder in set(map(parent, self.files)) for above in (folder, *ancestors(folder))}

    @cached_property
    def words(self) -> set[str]:
        """One of these is in any path that names a moved file or folder, or that will name one."""
        paths = (*self.moves, *self.moves.values(), *self.folders)
        stems = {basename(path).lstrip("_").partition(".")[0] for path in paths}
        return {""} if "index" in stems else stems  # An index can be named `..`.

    def moved(self, place: str) -> str:
        if place in self.moves:
            return self.moves[place]
        folder = next((each for each in (place, *ancestors(place)) if each in self.folders), None)
        return place if folder is None else join(self.folders[folder], below(place, folder))

    def file_at(self, place: str) -> str | None:
        """The file that a place names as a module: by its stem, the name of its output, or as an index."""
        if place in self.files:
            return place
        view = self.sources.view
        found = source_file(view, place) or source_file(view, join(place, "index"))
        return found or (f"{place}.json" if f"{place}.json" in self.files else None)

    def followed(self, place: str) -> str:
        """The place that will name the module that this one names, spelled in the same way."""
        if place in self.files:
            return self.moved(place)
        if file := self.file_at(place):
            return respelled(place, file, self.moves[file]) if file in self.moves else place
        return self._followed_output(place)

    def built_folder_after(self, package_folder: str, place: str) -> str | None:
        """For a folder of the compiler's output: where the same sources will be built. Else None."""
        for output, declared in self.sources.view.memo(build_outputs.declared_outputs, package_folder):
            root = join(package_folder, "src") if declared is None else declared
            source = join(root, below(place, output)).rstrip("/")
            new, new_root = self.moved(source), self.moved(root)
            if is_within(place, output) and source in self.all_folders and is_within(new, new_root):
                return join(self.moved(output), below(new, new_root)).rstrip("/")
        return None

    def _followed_output(self, place: str) -> str:
        view = self.sources.view
        source = build_outputs.source_of(view, place)
        if source not in self.moves or source is None:
            return self.moved(place)
        folder, new = package_of(view, source), self.moves[source]
        if new == join(self.moved(folder), below(source, folder)):
            return self.moved(place)
        for output, root in self._mirrors(folder, place, source):
            if is_within(new, self.moved(root)):
                mirrored = join(self.moved(output), below(new, self.moved(root)))
                return respelled(place, join(output, below(source, root)), mirrored)
        raise Refusal(
            f"{place} is built from {source}, and its name after the move depends on the build's settings"
        )

    def _mirrors(self, package_folder: str, place: str, source: str) -> Iterator[tuple[str, str]]:
        """The compiler's output folders that hold the place, each with the folder that it mirrors."""
        emitted = EMITTED.get(suffix_of(source), suffix_of(source))
        if not is_declaration(place) and suffix_of(place) not in ("", emitted, emitted.removesuffix("x")):
            return  # Only a bundler makes `a.mjs` of `a.ts`.
        for output, _ in self.sources.view.memo(build_outputs.declared_outputs, package_folder):
            inner = below(stem_of(place), output)
            if is_within(place, output) and f"/{stem_of(source)}".endswith(f"/{inner}"):
                yield output, stem_of(source).removesuffix(inner).rstrip("/")


def respelled(place: str, file: str, new_file: str) -> str:
    """A place for the new file that leaves out, or changes, as much as this place does for the file."""
    if place == file:
        return new_file
    stem, suffix = (
        posixpath.splitext(new_file) if not is_source(new_file) else (stem_of(new_file), suffix_of(new_file))
    )
    emitted = EMITTED.get(suffix, suffix)
    if is_declaration(place):
        return f"{stem}.d{emitted.replace('jsx', 'js').replace('js', 'ts')}"
    if place == parent(file) and basename(stem) == "index":
        return parent(stem)
    has_suffix = place.endswith(LANGUAGE.suffixes) and place != stem_of(file)
    return stem + emitted if has_suffix or emitted in (".mjs", ".cjs") else stem


def written_like(written: str, folder: str, place: str) -> str:
    """The path from a folder to a place, with or without the first `./` and the last `/` as in another."""
    relative = relative_path(folder, place)
    if not written.startswith("./") and written not in (".", "..") and not written.startswith("../"):
        relative = relative.removeprefix("./")
    return relative + "/" * written.endswith("/")
