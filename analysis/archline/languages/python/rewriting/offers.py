"""What other code relies on a file for."""

import re
from collections.abc import Iterable

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind
from archline.graph.paths import ancestors, basename, join
from archline.languages.python.conventions import LANGUAGE
from archline.languages.python.rewriting.locations import Locator, exported_names, location_of
from archline.languages.python.rewriting.parsing import PythonFile


def is_taken_from(locator: Locator, file: PythonFile, name: str) -> bool:
    """May other code get at this top-level name of the file? It errs towards yes."""
    sources = locator.sources
    is_listed = any(each.value == name for each in exported_names(file) or ())
    if is_listed or basename(file.path) in LANGUAGE.entry_files:
        return True
    stem = basename(location_of(file.path))
    attribute = re.compile(rf"""\.{name}\b|["']{name}["']""")
    for importer in sources.codebase.importers.get(file.path, ()):
        for link in sources.codebase.links_between(importer, file.path):
            if name in link.names or "*" in link.site.names:
                return True
            if not link.names and attribute.search(_without_imports(sources.text(importer) or "")):
                return True
    return stem in locator.qualifiers(name)


def loaded_by(codebase: Codebase, paths: Iterable[str]) -> set[str]:
    """These files, and those that loading them may load."""
    waiting = list(paths)
    found = set(waiting)
    while waiting:
        path = waiting.pop()
        targets = [
            target for target, edge in codebase.edges.get(path, {}).items() if edge.kind == Kind.RUNTIME
        ]
        inits = (join(folder, "__init__.py") for target in targets for folder in ancestors(target))
        # The packages around a file are loading already, and do not start again.
        new = {*targets, *(init for init in inits if not path.startswith(init.removesuffix("__init__.py")))}
        waiting += new - found
        found |= new
    return found


def _without_imports(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*(?:from|import) [\w.]+", "", text)
