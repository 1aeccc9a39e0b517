"""Makes every reference in a project follow what has moved, and lists the text that may be one."""

import ast
import re
from collections.abc import Collection, Sequence

from archline.graph.imports import Link
from archline.graph.paths import basename, is_within, parent
from archline.languages.python.rewriting.editing.cut_and_paste import check_encodable
from archline.languages.python.rewriting.reading.module_locations import (
    Locator,
    Referent,
    location_of,
    relative_location,
)
from archline.languages.python.rewriting.reading.parsing import PythonFile, parse_file, python_file
from archline.languages.python.rewriting.repointing.computed_names import computed_references
from archline.languages.python.rewriting.repointing.destination_checks import new_module_name
from archline.languages.python.rewriting.repointing.in_code import CodeRepointer
from archline.languages.python.rewriting.repointing.in_strings import MANIFESTS, TextRepointer
from archline.languages.python.rewriting.repointing.in_unparsed import import_edits, source_list_edits
from archline.languages.python.rewriting.repointing.relocation import Relocation
from archline.languages.python.roles_and_suffixes import LANGUAGE, MODULE_SUFFIXES, NOT_PLAIN
from archline.languages.python.site_forms import is_detour
from archline.languages.rewriting import Refusal, Rewrite, Sources
from archline.languages.text_edits import Edit, edited, mention_at

_DOCUMENTS = (".rst", ".md", ".txt")
# Between two parts of a name. A test may match a printed name with a regular expression, as in `a\.(B|C)`.
_SEPARATOR = r"[.:]| : |\\+\.\W{0,3}| import (?:[\w ]+, )*"
_NEARBY = 160  # Characters.
_BY_NAME = re.compile(r"""(?:attr|object)\(\s*[\w.]+,\s*["']\Z""")
_SHEBANG = re.compile(r"#!.*python")


def repoint(
    sources: Sources,
    path: str,
    names: Collection[str],
    destination: str,
    still_bound: Collection[str] = (),
    spared: Collection[str] = (),
) -> Rewrite:
    """For names that are about to move. Their old file's own uses of them are left to the caller.

    `still_bound` are those that the old file will import back, because it goes on using them.
    The `spared` files stay as they are, if only imports at their top level would change.
    """
    locator, old, new = Locator(sources), location_of(path), location_of(destination)
    new_names = {new: new_module_name(locator, old, new, {})}
    moved = {Referent(old, name): new for name in sorted(names)}
    return repointed(Relocation(locator, new_names, names=moved, still_bound=still_bound), spared)


def repointed(relocation: Relocation, spared: Collection[str] = ()) -> Rewrite:
    locator = relocation.locator
    paths = {path for word in relocation.words for path in locator.containing(word)}
    paths.update(path for path in relocation.files if path.endswith(LANGUAGE.suffixes))
    importers = (
        user for path in relocation.files for user in locator.sources.codebase.importers.get(path, ())
    )
    paths.update(user for user in importers if user.endswith(NOT_PLAIN))
    for holder in {locator.file_at(name.location) or "" for name in relocation.names}:
        paths.update(locator.sources.codebase.importers.get(holder, ()))
    texts: dict[str, str] = {}
    mentions = set(computed_references(relocation))
    leftovers = _leftover_pattern(relocation)
    for path in sorted(paths):
        text = locator.sources.text(path) or ""
        edits, doubts = _changes(relocation, path, text, leftovers)
        if edits and path in spared and _can_stay(locator.sources, path, edits):
            continue
        _check_detours(relocation, path, edits)
        if (new_text := edited(text, edits)) != text:
            check_encodable(path, new_text, text)
            texts[relocation.path_after(path)] = new_text
        mentions.update(mention_at(path, text, offset) for offset in doubts)
    return Rewrite(texts, relocation.files, tuple(sorted(mentions)))


def _check_detours(relocation: Relocation, path: str, edits: list[Edit]) -> None:
    """We spell a module by its place, and such an import needs another name for it."""
    for link in relocation.locator.sources.codebase.links.get(path, ()) if edits else ():
        if is_detour(link) and _is_affected(relocation, path, link):
            raise Refusal(
                f"{path} finds `{link.module}` through an edit of `sys.path` or a renamed folder, "
                "so its import must be changed by hand."
            )


def _changes(
    relocation: Relocation, path: str, text: str, leftovers: re.Pattern[str]
) -> tuple[list[Edit], list[int]]:
    """A file's edits, and the offsets of what a person should look at."""
    strings = TextRepointer(relocation, path, text)
    edits: list[Edit] = []
    doubts: list[int] = []
    file = _file_to_repoint(relocation, path, text, leftovers)
    if file:
        code = CodeRepointer(relocation, file)
        code.repoint()
        # A string that is an annotation has been dealt with as code.
        edits = code.edits + [
            edit for edit in strings.in_strings(file) if not _touches(edit.start, code.edits)
        ]
        doubts = code.doubts + [at for at in strings.doubts if not _touches(at, code.edits)]
    if path.endswith(NOT_PLAIN) and path in relocation.locator.sources.codebase.links:
        edits += import_edits(strings)
    if path.endswith((*MODULE_SUFFIXES, *_DOCUMENTS)):
        edits += [edit for edit in strings.in_doctests() if not _touches(edit.start, edits)]
    if basename(path) in MANIFESTS:
        edits += strings.in_manifest()
    if basename(path) in ("setup.py", "pyproject.toml"):
        edits += [edit for edit in source_list_edits(strings) if not _touches(edit.start, edits)]
    left = (
        match.end() - 1 for match in leftovers.finditer(text) if not _is_namesake(relocation, path, match)
    )
    doubts += (at for at in left if not _touches(at, edits) and not (file and _is_code(file, at)))
    return edits, doubts


def _is_namesake(relocation: Relocation, path: str, match: re.Match[str]) -> bool:
    """Does it only end like an old name, and in full lead to something else in the project?"""
    locator, before = relocation.locator, match.string[max(match.start() - _NEARBY, 0) : match.start()]
    whole = re.split(r"[^\w.]", before)[-1] + match[0]
    holder = re.sub(r"(?:[.:]| : | import .*?)\w+\Z", "", whole)
    location = locator.module(path, holder) if re.fullmatch(r"\w+(?:\.\w+)+", holder) else None
    holders = (head.location if head.name else parent(head.location) for head in relocation.heads)
    return location is not None and locator.name_of(location) not in map(locator.name_of, holders)


def _can_stay(sources: Sources, path: str, edits: list[Edit]) -> bool:
    """Imports at the top bind their names once, so not even a patch can tell which module they came from."""
    if path.endswith(NOT_PLAIN):
        return True
    file = python_file(sources, path)
    others = (each for each in file.tree.body if not isinstance(each, ast.ImportFrom))
    return not any(file.start(each) <= edit.start < file.end(each) for each in others for edit in edits)


def _touches(offset: int, edits: list[Edit]) -> bool:
    return any(edit.start <= offset < edit.end for edit in edits)


def _is_code(file: PythonFile, offset: int) -> bool:
    return isinstance(file.nodes_at(offset)[-1], ast.Name | ast.Attribute | ast.alias | ast.ImportFrom)


def _file_to_repoint(
    relocation: Relocation, path: str, text: str, leftovers: re.Pattern[str]
) -> PythonFile | None:
    """Parsing is what takes the time, so it is spared where a word is plainly used for something else."""
    sources = relocation.locator.sources
    if not path.endswith(LANGUAGE.suffixes):
        return sources.parsed(parse_file, path) if _SHEBANG.match(text) else None
    if path not in sources.codebase.links or path.endswith(NOT_PLAIN):
        return sources.parsed(parse_file, path)
    links = sources.codebase.links[path]
    if any(_is_affected(relocation, path, link) for link in links):
        return python_file(sources, path)
    is_near = path in relocation.files or any(
        parent(h.location) == location_of(path) for h in relocation.heads
    )
    is_starred = any("*" in link.site.names and link.target for link in links)
    if _has_other_references(relocation, path, text, links):
        return python_file(sources, path) if leftovers.search(text) else sources.parsed(parse_file, path)
    return sources.parsed(parse_file, path) if is_near or is_starred else None


def _is_affected(relocation: Relocation, path: str, link: Link) -> bool:
    """Is this an import that may well need a change?"""
    if path in relocation.files and link.site.module.startswith("."):
        old = relative_location(path, link.site.module) or ""
        if relative_location(relocation.files[path], link.site.module) != relocation.location_after(old):
            return True
        if relocation.words.isdisjoint(link.site.names):
            return False
    if link.target is None:
        # It may be a namespace package, or a module that is compiled or generated.
        names = (relocation.locator.name_of(head.location) for head in relocation.heads if not head.name)
        return any(f"{link.module}.".startswith(f"{name}.") for name in names)
    location = location_of(link.target)
    if relocation.names:
        return any(Referent(location, name) in relocation.names for name in link.names)
    return any(is_within(location, head.location) for head in relocation.heads)


def _has_other_references(relocation: Relocation, path: str, text: str, links: Sequence[Link]) -> bool:
    """May a word be part of a module's name, other than in the imports that lead elsewhere?"""
    locator, lines = relocation.locator, text.split("\n")
    imports = "\n".join(line for link in links for line in lines[link.site.line : link.site.end_line + 1])
    settled = {link.site.line for link in links if link.target and not link.site.is_call}
    settled -= {line for line in settled if ";" in lines[line]}
    words = "|".join(map(re.escape, relocation.words))
    for match in re.finditer(rf"(?:{words})\b", text):
        before = text[max(match.start() - _NEARBY, 0) : match.start()]
        lead, root, _ = re.split(r"(\w*)(?:[.:]\w*)*\Z", before + match[0], maxsplit=1)
        if before.endswith((".", ":")):
            is_module = re.search(rf"\b{root}\b", imports) if root else not lead.endswith((")", "]"))
        else:
            is_module = root == match[0] and _BY_NAME.search(before)
        is_absolute = root and locator.module(path, root) is not None
        if (is_module or is_absolute) and text.count("\n", 0, match.start()) not in settled:
            return True
    # A name can also be a module that another one passes on.
    return any(not relocation.words.isdisjoint(link.names) and _passes_on(relocation, link) for link in links)


def _passes_on(relocation: Relocation, link: Link) -> bool:
    return bool(link.target and relocation.locator.stars(location_of(link.target)))


def _leftover_pattern(relocation: Relocation) -> re.Pattern[str]:
    """Finds what looks like an old name: its last two parts, or for a top-level module, code that uses it."""
    patterns = []
    for head in relocation.heads:
        name = relocation.locator.name_of(head.location)
        if not head.name and name == relocation.name_after(relocation.location_after(head.location)):
            continue
        *packages, last = map(re.escape, filter(None, (*name.split("."), head.name)))
        if packages:
            patterns.append(rf"{packages[-1]}(?<!\w{packages[-1]})(?:{_SEPARATOR}){last}\b")
        else:
            patterns.append(
                rf"(?:import |from |-m |module:: ){last}\b|(?<![\w./-]){last}(?=\\*[.:](?!py\b)[^\W\d])"
            )
            patterns.append(rf"""["']{last}(?=["'])""")
    return re.compile("|".join(patterns) or "(?!)")
