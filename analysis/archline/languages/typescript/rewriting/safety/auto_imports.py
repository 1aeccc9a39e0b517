"""An auto-import is found by the place of its file, so a move can lose it with no import to mend."""

from collections.abc import Iterable, Mapping

from archline.graph.imports import Link
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript.auto_imports import offered_names
from archline.languages.typescript.resolution import importer_of
from archline.languages.typescript.summary import AUTO_IMPORT


def check_files_still_found(before: Sources, after: Sources, moves: Mapping[str, str]) -> None:
    for path in sorted(before.codebase.links):
        found = {(link.site.module, link.target) for link in _auto_links(after, [moves.get(path, path)])}
        for link in _auto_links(before, [path]):
            if (link.site.module, moves.get(link.target or "", link.target)) not in found:
                raise Refusal(
                    f"The build imports {link.target} into {path} by its place, and would no longer do so; "
                    "import it there by its path first"
                )


def check_names_still_found(before: Sources, after: Sources, old: str, new: str) -> None:
    """For declarations that go from one file to another. Those of the two may now be declared or imported."""
    for path in sorted(before.codebase.links):
        is_party = path in (old, new)
        paths = [old, new] if is_party else [path]
        then, now = (
            {
                (link.site.module, link.names)
                for link in _auto_links(each, paths)
                if not (is_party and link.target in paths)
            }
            for each in (before, after)
        )
        for name, _ in sorted(then - now):
            raise Refusal(
                f"The build imports {name} into {path} by itself, and would no longer do so after the move"
            )


def names_to_keep(sources: Sources, user: str, old: str, new: str) -> set[str]:
    """The names that the build takes from the old file for this user, and would not find in the new one."""
    view = sources.view
    app = view.memo(importer_of, user).app
    if app is None or offered_names.is_scanned(view, app, offered_names.is_for_server(view, app, user), new):
        return set()
    return {name for link in _auto_links(sources, [user]) if link.target == old for name in link.names}


def _auto_links(sources: Sources, paths: Iterable[str]) -> list[Link]:
    links = sources.codebase.links
    return [link for path in paths for link in links.get(path, ()) if link.site.extra == AUTO_IMPORT]
