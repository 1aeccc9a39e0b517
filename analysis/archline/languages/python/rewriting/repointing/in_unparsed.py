"""Repoints the import statements of Cython files and notebooks, whose other code we cannot parse.

Each statement goes on binding the names that it did, so nothing else in the file has to change.
"""

import json
import re
from collections.abc import Iterator
from posixpath import relpath, splitext

from archline.graph.imports import Import
from archline.graph.paths import basename, join, normalised, parent
from archline.languages.python.cython import scan_cython
from archline.languages.python.notebooks import Notebook, line_starts
from archline.languages.python.rewriting.editing.import_text import (
    Clause,
    clauses_of,
    has_comment,
    with_source,
)
from archline.languages.python.rewriting.reading.module_locations import (
    location_of,
    relative_location,
    relative_name,
)
from archline.languages.python.rewriting.repointing.in_strings import TextRepointer, statements_of
from archline.languages.python.roles_and_suffixes import NOTEBOOK
from archline.languages.python.site_forms import Form
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit

_QUOTED_SOURCE = re.compile(r"""["']([\w./-]+\.px[di]|[\w./-]+\.pyx)(?=["'])""")
_PLAIN_PATH = re.compile(r"\w[\w./-]*+|\.\./[\w./-]++")  # It needs neither quotes nor escapes.


def import_edits(repointer: TextRepointer) -> Iterator[Edit]:
    path, text = repointer.path, repointer.text
    notebook = Notebook(text) if path.endswith(NOTEBOOK) else None
    code = notebook.code if notebook else text
    starts = line_starts(code)
    sites = {(site.line, site.column): site for site in scan_cython(path, code)[0] if not site.is_call}
    for site in sites.values():
        start, end = starts[site.line] + site.column, starts[site.end_line] + site.end_column
        before = code[starts[site.line] : start]
        new = _repointed(repointer, site, code[start:end], "; " if before.strip() else f"\n{before}")
        if new is not None and notebook:
            yield Edit(*notebook.span(start, end), json.dumps(new, ensure_ascii=False)[1:-1])
        elif new is not None:
            yield Edit(start, end, new)
    yield from _path_edits(repointer)


def source_list_edits(repointer: TextRepointer) -> Iterator[Edit]:
    """For a manifest, which names an extension's Cython sources by their paths."""
    relocation, path = repointer.relocation, repointer.path
    for found in _QUOTED_SOURCE.finditer(repointer.text):
        if new := relocation.files.get(normalised(join(parent(path), found[1])) or ""):
            written = relpath(f"/{new}", f"/{parent(relocation.path_after(path))}")
            if written != normalised(found[1]) and _PLAIN_PATH.fullmatch(written):
                yield Edit(*found.span(1), written)


def _path_edits(repointer: TextRepointer) -> Iterator[Edit]:
    """For the files that `include` and `%run` name."""
    relocation, path, text = repointer.relocation, repointer.path, repointer.text
    starts, new_folder = line_starts(text), parent(relocation.path_after(path))
    for link in relocation.locator.sources.codebase.links[path]:
        site, old = link.site, link.target
        if site.extra is not Form.FILE or old is None:
            continue
        new = relocation.path_after(old)
        # `%run` may leave the suffix out.
        left_out = "" if basename(old) == basename(site.module) else splitext(old)[1]
        is_beside = normalised(join(parent(path), site.module + left_out)) == old
        if normalised(join(new_folder, site.module + left_out)) == new or (new == old and not is_beside):
            continue
        start = text.rfind(
            site.module, starts[site.line] + site.column, starts[site.end_line] + site.end_column
        )
        written = relpath(f"/{new}", f"/{new_folder}").removesuffix(left_out)
        if start < 0 or not _PLAIN_PATH.fullmatch(written):
            raise Refusal(f"{path} names {old} by its path, which must be changed by hand.")
        yield Edit(start, start + len(site.module), written)


def _repointed(repointer: TextRepointer, site: Import, statement: str, separator: str) -> str | None:
    """None if the statement can stay."""
    statement = re.sub(r"\bcimport\b", "import", statement, count=1)
    if statement.startswith("lazy"):
        return None
    old = clauses_of(statement)
    new = [_clause_after(repointer, clause) for clause in old]
    if new == old:
        return None
    if all(clause.name for clause in old) and new == [each._replace(module=new[0].module) for each in old]:
        statements = [with_source(statement, new[0].module)]
    elif has_comment(statement):
        raise Refusal(f"An import of `{site.module}` in {repointer.path} would lose the comments inside it.")
    else:
        statements = list(statements_of(new))
    keyword = "cimport" if site.extra is Form.CIMPORT else "import"
    return separator.join(re.sub(r"\bimport\b", keyword, each, count=1) for each in statements)


def _clause_after(repointer: TextRepointer, clause: Clause) -> Clause:
    relocation, path = repointer.relocation, repointer.path
    if not clause.module.startswith("."):
        new = repointer.clause_after(clause)
        if new == clause or clause.name or clause.alias:
            return new
        if "." in clause.module:
            raise Refusal(
                f"{path} uses `{clause.module}` by its full name, in code that cannot be rewritten."
            )
        return new._replace(alias=clause.module)
    location = relative_location(path, clause.module)
    if location is None:
        return clause
    location = location.removesuffix("/")
    new = repointer.clause_after(clause._replace(module=relocation.locator.name_of(location)))
    new_path = relocation.path_after(path)
    own = location_of(new_path)
    if relocation.name_after(own).partition(".")[0] != new.module.partition(".")[0]:
        return new
    target = join(relocation.root_after(own), new.module.replace(".", "/"))
    is_still_right = relative_location(new_path, clause.module) in (target, f"{target}/")
    return new._replace(module=clause.module if is_still_right else relative_name(new_path, target))
