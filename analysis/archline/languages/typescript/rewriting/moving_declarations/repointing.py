"""Makes the files that import moved declarations take them from their new place."""

import re

from archline.graph.imports import Kind, Link
from archline.graph.paths import basename, parent
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit
from archline.languages.typescript.rewriting.editing_imports.import_editor import has_imports_apart
from archline.languages.typescript.rewriting.moving_declarations.move_state import Move
from archline.languages.typescript.rewriting.reading.clauses import Clause, Item
from archline.languages.typescript.rewriting.reading.import_origins import (
    calls_in,
    named_exports,
    passes_on_all,
    source_of,
)
from archline.languages.typescript.rewriting.reading.scopes import WORD, Form, Reference
from archline.languages.typescript.rewriting.reading.top_level import Module, module_at
from archline.languages.typescript.rewriting.safety.auto_imports import names_to_keep
from archline.languages.typescript.rewriting.specifiers.public_files import (
    is_package_entry,
    is_through_manifest,
    wildcard_export,
)
from archline.languages.typescript.rewriting.specifiers.targets import package_of
from archline.languages.typescript.suffix_lookup import stem_of
from archline.languages.typescript.summary import AUTO_IMPORT, EVERYTHING

# How the result of `import(...)` is taken apart, in the forms that the scanner does not read.
_AWAITED_MEMBER = re.compile(r"\)\.([\w$]++)")
_THEN = re.compile(
    r"""\s*+\.then\(\s*+(?:async\s*+)?(?:
        \(\s*+\{(?P<pattern>[\w$\s,:]*+)\}\s*+\)
      | \(?(?P<all>[\w$]++)\)?\s*+=>\s*+(?:\(\{\s*+default:\s*+)?
        (?P=all)\.(?P<member>[\w$]++),?\s*+(?:\}\))?,?\s*+\)
    )""",
    re.VERBOSE,
)
_TAKES_MORE_THAN_NAMED = re.compile(r",\s*+\*\s*+as\b|require\s*+\(|import\s*+\(")
_WITH_REST = re.compile(r"\.\.\.[\w$\s]++\}[^;{}]*+\Z")


def repoint_users(move: Move, keep_importable: bool) -> set[str]:
    """Edit every importer of the old file. Gives the exports that the old file must go on offering."""
    sources, old = move.sources, move.old
    is_entry = is_package_entry(sources, old.path)
    is_public = is_entry or wildcard_export(sources.view, old.path) is not None
    kept = set(move.offered) if keep_importable or is_public else set()
    barrels: list[tuple[Module, Clause]] = []
    for path in sorted(sources.codebase.importers.get(old.path, ())):
        links = sources.codebase.links_between(path, old.path)
        is_abroad = package_of(sources.view, path) not in (
            package_of(sources.view, each.path) for each in (old, move.new)
        )
        is_by_name = any(is_through_manifest(sources.view, path, link.site.module) for link in links)
        if (is_entry and path != move.new.path and (is_abroad or is_by_name)) or not _may_take_moved(
            move, path, links
        ):
            continue
        user = module_at(sources, path)
        kept |= names_to_keep(sources, path, old.path, move.new.path).intersection(move.offered)
        if has_imports_apart(user):
            move.mention(user, user.code.line_starts[links[0].site.line])
            kept |= set(move.offered)
            continue
        for clause in user.clauses:
            if source_of(sources, path, clause) == old.path:
                barrels += [(user, clause)] * any(item.alias == EVERYTHING for item in clause.items)
                kept |= _repoint_clause(move, user, clause)
        for start, end, link in calls_in(sources, user):
            if link.target == old.path and link.site.extra != AUTO_IMPORT:
                kept |= _repoint_call(move, user, start, end, link)
    for user, clause in barrels:
        _extend_barrel(move, user, clause, kept)
    return kept


def _may_take_moved(move: Move, path: str, links: list[Link]) -> bool:
    """False if the file surely imports none of the moved names, so that it need not be parsed."""
    names = {name for link in links for name in link.names}
    if not all(link.names for link in links) or not names.isdisjoint(move.offered):
        return True
    return _TAKES_MORE_THAN_NAMED.search(move.sources.text(path) or "") is not None


def _specifier(move: Move, user: Module, like: str | None) -> str | None:
    """How the user should name the destination. None if it is the destination."""
    return None if user is move.new else move.specifier_of_destination(user, like)


def _repoint_clause(move: Move, user: Module, clause: Clause) -> set[str]:
    kept: set[str] = set()
    for item in clause.items:
        if item.name == EVERYTHING != item.alias:
            kept |= _repoint_namespace(move, user, clause, item)
        elif item.name in move.offered:
            editor, name = move.editor(user), move.offered[item.name]
            editor.remove(item)
            if user is not move.new:
                moved = Item(move.exported_as(name), item.alias, item.is_type)
                editor.add(
                    _specifier(move, user, clause.specifier),
                    moved,
                    (user, clause),
                    is_export=clause.is_export,
                )
            elif clause.is_export and item.alias != move.exported_as(name):
                editor.add(None, Item(name, item.alias, item.is_type), is_export=True)
    return kept


def _extend_barrel(move: Move, barrel: Module, clause: Clause, kept: set[str]) -> None:
    """What came by `export *` from the old file must still come."""
    view, new = move.sources.view, move.new
    has_all = barrel is new or any(passes_on_all(view, each.path, new.path) for each in (barrel, move.old))
    own = named_exports(view, barrel.path) | kept | {"default"}
    items = [
        Item(move.exported_as(name), alias, clause.is_type or move.old.is_type(name))
        for alias, name in move.offered.items()
        if alias not in own and not (has_all and alias == move.exported_as(name))
    ]
    if move.is_to_new_file and move.exported == {item.name for item in items if item.name == item.alias}:
        items = [item for item in items if item.name != item.alias]
        items.append(Item(EVERYTHING, EVERYTHING, clause.is_type))
    for item in items:
        move.editor(barrel).add(
            _specifier(move, barrel, clause.specifier), item, (barrel, clause), is_export=True
        )


def _repoint_namespace(move: Move, user: Module, clause: Clause, item: Item) -> set[str]:
    found = [] if clause.is_export else [each for each in user.references if each.name == item.alias]
    moved = [each for each in found if each.member in move.offered]
    unclear = [each.start for each in found if each.member is None]
    unclear += [
        each.start for each in moved if move.exported_as(move.offered[each.member or ""]) != each.member
    ]
    unclear += [item.start] * (clause.is_export or item.alias in user.exports.values())
    _check_spies(move, user, found, bool(unclear))
    if unclear and move.offered:
        move.mention(user, unclear[0])
        return set(move.offered)
    if not moved:
        return set()
    editor, alias = move.editor(user), item.alias
    if len(moved) == len(found):
        editor.remove(item)
    if user is move.new:
        for each in moved:
            if not each.member_end or re.search(rf"(?<![\w$.]){re.escape(each.member or '')}\b", user.text):
                raise Refusal(f"{user.path} already has something else named {each.member}")
            editor.edits.append(Edit(each.start, each.member_end, each.member or ""))
        return set()
    if len(moved) < len(found):
        alias = _fresh_name(user, move.new.path)
        editor.edits += [Edit(each.start, each.start + len(each.name), alias) for each in moved]
    editor.add(
        _specifier(move, user, clause.specifier), Item(EVERYTHING, alias, item.is_type), (user, clause)
    )
    return set()


def _check_spies(move: Move, user: Module, found: list[Reference], stays: bool) -> None:
    """A spy sees only the calls that come from other files than the one that it is set on."""
    for each in found:
        name = move.old.exports.get(each.member or "", "")
        if each.form is Form.SPIED:
            others = [*move.left.get(name, ()), *(r for r in move.new.references if r.name == name)]
            crossing = others if name in move.names else move.taken.get(name, [])
            if (stays and name in move.names) or any(other.kind is not Kind.TYPE for other in crossing):
                line = user.code.line_at(each.start) + 1
                raise Refusal(f"{user.path}:{line} spies on {name}, and would see other calls than it does")


def _fresh_name(user: Module, path: str) -> str:
    stem = basename(stem_of(path))
    words = re.findall(r"[A-Za-z][A-Za-z\d]*", basename(parent(path)) if stem == "index" else stem) or [
        "moved"
    ]
    name: str = words[0] + "".join(word[0].upper() + word[1:] for word in words[1:]) + "Module"
    taken = set(WORD.findall(user.text))
    while name in taken:
        name += "_"
    return name


def _repoint_call(move: Move, user: Module, start: int, end: int, link: Link) -> set[str]:
    """For `import(...)`, `require(...)` and all else that is no clause."""
    text = user.text
    if text.startswith("declare", start):
        for name in move.offered:
            if re.search(rf"\b(?:interface|namespace|enum)\s+{re.escape(name)}\b", text[end:]):
                raise Refusal(f"{user.path} adds to {name} with `declare module`")
        return set()
    names = _names_taken(text, start, end, link)
    if not move.offered or text.startswith("///", start) or (names and names.isdisjoint(move.offered)):
        return set()
    is_sure = all(name in move.offered and move.exported_as(move.offered[name]) == name for name in names)
    if names and is_sure and user is not move.new:
        offset = text.rindex(link.site.module, start, end)
        specifier = move.specifier_of_destination(user, link.site.module)
        move.editor(user).edits.append(Edit(offset, offset + len(link.site.module), specifier))
        return set()
    move.mention(user, start)
    return names.intersection(move.offered) or set(move.offered)


def _names_taken(text: str, start: int, end: int, link: Link) -> set[str]:
    """The exports that the code takes from this `import()` or `require()`. Empty if it may take any."""
    before = text[max(0, start - 300) : start]
    if link.names:
        return set() if _WITH_REST.search(before) else set(link.names)
    if before.endswith("(await ") and (member := _AWAITED_MEMBER.match(text, end)):
        return {member[1]}
    if then := _THEN.match(text, end):
        return {
            each.partition(":")[0].strip() for each in (then["member"] or then["pattern"] or "").split(",")
        } - {""}
    return set()
