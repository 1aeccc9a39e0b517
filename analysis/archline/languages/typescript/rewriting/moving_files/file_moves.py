"""Moves files and folders, and rewrites what names them in code, pages, styles and manifests."""

import re
from collections.abc import Iterable, Iterator, Mapping

from archline.graph.imports import Role
from archline.graph.paths import is_within, join, parent
from archline.languages.protocol import COMPUTED
from archline.languages.rewriting import Mention, Refusal, Rewrite, Sources
from archline.languages.text_edits import Edit, edited
from archline.languages.typescript import package_json
from archline.languages.typescript.build_outputs import below
from archline.languages.typescript.manifests import line_of
from archline.languages.typescript.resolution import RELATIVE
from archline.languages.typescript.rewriting.moving_files.build_checks import check_build
from archline.languages.typescript.rewriting.moving_files.companions import with_companions
from archline.languages.typescript.rewriting.moving_files.new_paths.aliases import MovedAliases
from archline.languages.typescript.rewriting.moving_files.new_paths.any_literal import updated
from archline.languages.typescript.rewriting.moving_files.new_paths.manifests import (
    is_manifest,
    manifest_edits,
)
from archline.languages.typescript.rewriting.moving_files.new_paths.referring_file import Referrer, Unsure
from archline.languages.typescript.rewriting.moving_files.relocation import Relocation
from archline.languages.typescript.rewriting.reading.path_literals import (
    SEARCHED,
    PathLiteral,
    Purpose,
    has_patterns,
    is_code,
    literals_in,
    mention_of,
)
from archline.languages.typescript.rewriting.safety.auto_imports import check_files_still_found
from archline.languages.typescript.rewriting.specifiers.public_files import (
    is_found_by_path,
    is_named_by_nuxt,
    router_of,
    wildcard_export,
)
from archline.languages.typescript.rewriting.specifiers.targets import is_source, package_of
from archline.languages.typescript.suffix_lookup import stem_of

_NEEDS_ESCAPING = re.compile(r"""["'`\\\n]|\$\{""")
_NEEDS_QUOTES = re.compile(r"[\s()]")
_LEADING_DOTS = re.compile(r"\A(?:\.\.?/)+")
_MOST_WORDS = 20  # To search each file for more names takes longer than to read its literals.


def move_files(sources: Sources, moves: Mapping[str, str], folders: Mapping[str, str]) -> Rewrite:
    relocation = Relocation(sources, with_companions(sources, moves), folders)
    moves = relocation.moves
    texts = {}
    for path in sorted(filter(is_manifest, relocation.files)):
        is_above = any(is_within(old, parent(path)) for old in (*folders, *moves))
        if (is_above or _may_name(relocation, path)) and (edits := list(manifest_edits(relocation, path))):
            texts[moves.get(path, path)] = edited(sources.text(path) or "", edits)
    after = sources.after(Rewrite(dict(texts), moves))
    # Aliases come next, as they decide what the imports must say.
    aliases = MovedAliases(relocation)
    if aliases.files:
        _rewrite(relocation, after, aliases, aliases.files, texts)
        after = sources.after(Rewrite(dict(texts), moves))
    check_files_still_found(sources, after, moves)
    mentions = set(aliases.left_behind(after))
    for old, new in moves.items():
        check_build(sources, after, old, new)
        mentions.update(_users_outside(sources, after, old, new))
    mentions |= _rewrite(relocation, after, aliases, _files_to_search(relocation, after), texts)
    return Rewrite(texts, moves, tuple(sorted(mentions)))


def _rewrite(
    relocation: Relocation, after: Sources, aliases: MovedAliases, paths: Iterable[str], texts: dict[str, str]
) -> set[Mention]:
    """Put the new texts of these files into `texts`. Gives the lines that are left in doubt."""
    mentions: set[Mention] = set()
    for path in paths:
        text, changes = relocation.sources.text(path) or "", list(_changes(relocation, after, path))
        edits = [change for change in changes if isinstance(change, Edit)]
        mended = set()
        for edit in aliases.edits(path):
            if not any(each.start <= edit.end and edit.start <= each.end for each in edits):
                edits.append(edit)
                mended.add(text.count("\n", 0, edit.start))
        mentions.update(each for each in changes if isinstance(each, Mention) and each.line not in mended)
        if edits:
            texts[relocation.moves.get(path, path)] = edited(text, edits)
    return mentions


def _users_outside(sources: Sources, after: Sources, old: str, new: str) -> Iterator[Mention]:
    """What may know the file by its old path, and is no code of the project. Refuses to lose a route."""
    if not is_source(old):
        return
    folder, new_folder = package_of(sources.view, old), package_of(after.view, new)
    export, new_export = wildcard_export(sources.view, old), wildcard_export(after.view, new)
    if export and export != new_export:
        manifest = join(folder, package_json.MANIFEST)
        line = line_of(sources.view, manifest, export[0]) - 1
        yield Mention(manifest, line, f'("{export[0]}" offers {export[1]} to other projects)')
    is_imported = any(
        sources.codebase.roles[each] is not Role.TEST for each in sources.codebase.importers.get(old, ())
    )
    if (
        not (is_found_by_path(old) or is_named_by_nuxt(sources.view, old))
        or is_imported
        or below(old, folder) == below(new, new_folder)
    ):
        return
    router = router_of(sources.view, old)
    if router and not router_of(after.view, new) and sources.codebase.roles.get(old) is not Role.TEST:
        raise Refusal(f"{old} is a route, and {router} would not find it at {new}")
    yield Mention(old, 0, "(a framework or a tool may find this file by its path)")


def _files_to_search(relocation: Relocation, after: Sources) -> list[str]:
    links, new_links = relocation.sources.codebase.links, after.codebase.links
    found = {path for path in relocation.files if path.endswith(SEARCHED)}
    found = {path for path in found if path in relocation.moves or _may_name(relocation, path)}
    found.update(filter(is_source, relocation.moves))
    for path in filter(is_source, links):
        is_computed = any(link.module == COMPUTED for link in links[path]) or relocation.sources.parsed(
            has_patterns, path
        )
        if is_computed or links[path] != new_links.get(path) or _may_name(relocation, path):
            found.add(path)
    return sorted(found)


def _may_name(relocation: Relocation, path: str) -> bool:
    text = relocation.sources.text(path) or ""
    return len(relocation.words) > _MOST_WORDS or any(word in text for word in relocation.words)


def _changes(relocation: Relocation, after: Sources, path: str) -> Iterator[Edit | Mention]:
    sources, referrer = relocation.sources, Referrer(relocation, after, path)
    text = sources.text(path) or ""
    for literal in sources.parsed(literals_in, path):
        try:
            new = updated(referrer, literal)
        except (Unsure, Refusal) as doubt:
            if not is_code(sources, path, literal):
                continue
            if isinstance(doubt, Refusal):
                raise
            yield mention_of(sources, path, literal)
            continue
        if new == literal.written:
            if _may_be_template(referrer, literal):
                yield mention_of(sources, path, literal)
            continue
        if not is_code(sources, path, literal):
            if path not in relocation.moves:
                yield mention_of(sources, path, literal)
            continue
        is_quoted = text[literal.start - 1] in "\"'`}"  # The last is that of `${__dirname}`.
        if _NEEDS_ESCAPING.search(new) or (not is_quoted and _NEEDS_QUOTES.search(new)):
            raise Refusal(f"{new} cannot be written in {path} without escapes; choose a plainer name")
        yield Edit(literal.start, literal.end, new.replace("/", literal.separator))
        if (
            literal.purpose in (Purpose.RUNTIME_PATH, Purpose.URL)
            and path in relocation.moves
            and not path.endswith("js")
        ):
            yield mention_of(sources, path, literal)  # Once it is bundled, the old path may be the right one.


def _may_be_template(referrer: Referrer, literal: PathLiteral) -> bool:
    """Is it an import inside a string, that ends as a moved file's path did?

    A generator writes such code for another folder, so nothing tells where its path starts.
    """
    if literal.purpose is not Purpose.IMPORT or not RELATIVE.match(literal.written):
        return False
    written, relocation = _LEADING_DOTS.sub("/", literal.written), referrer.relocation
    ending = stem_of(written) if is_source(written) else written
    if ending.count("/") < 2:  # A bare name fits too many files.
        return False
    moves = ((f"/{stem_of(old)}", f"/{stem_of(new)}") for old, new in relocation.moves.items())
    is_stale = any(old.endswith(ending) and not new.endswith(ending) for old, new in moves)
    return is_stale and not is_code(relocation.sources, referrer.path, literal)
