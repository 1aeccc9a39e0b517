"""Gathers the changes to one file, and writes its imports and exports as its author would."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from archline.languages.protocol import View
from archline.languages.text_edits import Edit, edited, line_end, line_start
from archline.languages.typescript.rewriting.editing_imports.import_style import Style, style_of
from archline.languages.typescript.rewriting.reading.clauses import Clause, Item
from archline.languages.typescript.rewriting.reading.syntax_trees import starts_line
from archline.languages.typescript.rewriting.reading.top_level import Module
from archline.languages.typescript.summary import EVERYTHING

# Stands where text was cut, until the empty lines around it are tidied. No source file has it.
_GAP = "\0"
_LINES_OF_GAPS = re.compile(r"(?m)(?:^[ \t]*+\n)*+^[ \t]*+\0[\0 \t]*+(?:\n|\Z)(?:[\0 \t]*+\n)*+")
_EMPTY_LINE = re.compile(r"(?m)^[ \t]*+\n")
_ABOUT_THE_NEXT_LINE = re.compile(
    r"[ \t]*+/[/*]\s*+(?:@ts-(?:ignore|expect-error)|\w+-disable-next-line|\w+-ignore\b"
    r"|archline: ignore(?!-))"
)
_LAST_COMMENT = re.compile(r"[ \t]*+//[^\n]*+")
_AFTER_AN_ITEM = re.compile(r"[ \t]*+,?")


@dataclass
class _Draft:
    """A statement that is to be written."""

    is_export: bool
    is_type: bool
    specifier: str | None
    attributes: str
    items: list[Item]
    clause: Clause | None = None  # The one that it replaces.
    origin: tuple[Module, Clause] | None = None  # Where a new one's names were written before.
    added: list[Item] = field(default_factory=list)

    def is_outside_braces(self, item: Item) -> bool:
        if self.clause and item not in self.added:
            return not self.clause.is_in_braces(item)
        return item.name == EVERYTHING or (item.name == "default" and not self.is_export)

    def can_take(self, item: Item) -> bool:
        names = {each.name for each in self.items}
        if EVERYTHING in names or (self.clause and not self.clause.items) or self.is_default_export:
            return False
        has_default = self.has_default
        if item.name == EVERYTHING or (item.name == "default" and not self.is_export):
            return not self.items or (item.name == "default" and not (has_default or item.is_type))
        return not (self.is_type and has_default)

    @property
    def has_default(self) -> bool:
        return not self.is_export and any(each.name == "default" for each in self.items)

    @property
    def is_default_export(self) -> bool:
        return self.clause is not None and self.specifier is None and self.clause.braces is None


def has_imports_apart(module: Module) -> bool:
    """Are they in several scripts of an Astro file? Each is a module of its own, and sees only its own."""
    starts = [clause.start for clause in module.clauses]
    return (
        module.code.suffix == ".astro" and bool(starts) and "<script" in module.text[starts[0] : starts[-1]]
    )


class Editor:
    def __init__(
        self, view: View, module: Module, models: Sequence[Module] = (), *, keeps_order: bool = False
    ) -> None:
        """The models show the style where the file does not. Imports that arrive come from the first.

        With `keeps_order`, a statement that is split off from another goes right after it, and is not sorted.
        """
        self.module = module
        self._model = models[0] if models else module
        self._keeps_order = keeps_order
        self.style = style_of(view, module, models)
        self.edits: list[Edit] = []  # Of anything but its clauses.
        self.openings: list[Edit] = []  # These go above any new clauses at the same place.
        self._removed: set[Item] = set()
        self._added: list[tuple[Clause, Item | None, tuple[Module, Clause] | None]] = []

    def cut(self, start: int, end: int) -> None:
        self.edits.append(Edit(start, end, _GAP))
        self._guard_next_statement(end)

    def paste(self, offset: int, lines: str) -> None:
        """Insert lines, with an empty one on each side, unless the file starts or ends there."""
        opening = "\n" * (self.module.text[offset - 1 : offset] not in ("", "\n"))
        self.edits.append(Edit(offset, offset, f"{opening}{_GAP}\n\n{lines}\n{_GAP}\n"))
        self._guard_next_statement(offset)

    def _guard_next_statement(self, offset: int) -> None:
        """With no semicolons, one that starts with a bracket would continue whatever now comes before it."""
        following = next((each.node for each in self.module.statements if each.start >= offset), None)
        if following and not self.style.semicolon and self.module.text[following.start_byte] in "([`<+-/":
            guard = Edit(following.start_byte, following.start_byte, ";")
            if guard not in self.edits and not self.module.text.endswith(";", 0, following.start_byte):
                self.edits.append(guard)

    def remove(self, item: Item) -> None:
        self._removed.add(item)

    def add(
        self,
        specifier: str | None,
        item: Item | None,
        origin: tuple[Module, Clause] | None = None,
        *,
        is_export: bool = False,
    ) -> None:
        """Import or export a name. With no item, the file is only loaded.

        The origin is the statement that had the name before. A new one goes near it, and looks like it.
        """
        attributes = origin[1].attributes if origin else ""
        wanted = Clause(0, 0, is_export, False, (), None, specifier, 0, attributes)
        self._added.append((wanted, item and Item(item.name, item.alias, item.is_type), origin))

    def text(self) -> str:
        drafts = self._drafts()
        new = [each for each in drafts if each.clause is None]
        edits = self._insertions(new)
        for draft in drafts:
            if draft.clause and tuple(draft.items) != draft.clause.items:
                edits.append(self._replacement(draft, draft.clause))
        return _without_gaps(edited(self.module.text, [*self.openings, *edits, *self.edits]))

    def _drafts(self) -> list[_Draft]:
        drafts = [
            _Draft(c.is_export, c.is_type, c.specifier, c.attributes, [*c.items], c)
            for c in self.module.clauses
        ]
        for draft in drafts:
            draft.items = [each for each in draft.items if each not in self._removed]
        # Values come first, so that types can join them. A bare import is needed only if nothing else loads.
        for wanted, item, origin in sorted(self._added, key=lambda each: each[1].is_type if each[1] else 2):
            key = wanted.is_export, wanted.specifier, wanted.attributes
            alike = [each for each in drafts if (each.is_export, each.specifier, each.attributes) == key]
            if item is None:
                is_there = any(each.clause.is_bare if each.clause else not each.items for each in alike)
                if not is_there and not any(not item.is_type for each in alike for item in each.items):
                    drafts.append(_Draft(False, False, wanted.specifier, wanted.attributes, [], None, origin))
                continue
            if any((it.name, it.alias) == (item.name, item.alias) for each in alike for it in each.items):
                continue
            fitting = [each for each in alike if each.is_type == item.is_type]
            if self.style.has_inline_types:
                fitting += [each for each in alike if each.items]
            fitting = [each for each in fitting if each.can_take(item)]
            if not fitting:
                drafts.append(_Draft(key[0], item.is_type, key[1], key[2], [], None, origin))
            draft = fitting[0] if fitting else drafts[-1]
            draft.items.insert(_place_among(draft, item, self.style), item)
            draft.added.append(item)
        asked = [item for _, item, _ in self._added]
        for draft in drafts:
            if draft.origin:  # A new statement keeps the order of its origin.
                draft.items.sort(key=asked.index)
        return drafts

    def _replacement(self, draft: _Draft, clause: Clause) -> Edit:
        if draft.items:
            return Edit(
                clause.start, clause.end, self._written(draft, self.module.code.indent_at(clause.start))
            )
        return Edit(*_with_comments(self.module, clause), _GAP)

    def _written(self, draft: _Draft, margin: str) -> str:
        style, clause, text = self.style, draft.clause, self.module.text
        outside = [each for each in draft.items if draft.is_outside_braces(each)]
        inside = [each for each in draft.items if each not in outside]
        # Under `verbatimModuleSyntax`, `import { type A }` would still load the file.
        is_type = bool(draft.items) and all(each.is_type for each in draft.items)
        head = ("export " if draft.is_export else "import ") + "type " * is_type
        source = f"{style.quote}{draft.specifier}{style.quote}{draft.attributes}"
        tail = (f" from {source}" if draft.specifier is not None else "") + style.semicolon
        if not draft.items:
            return head + source + style.semicolon
        if clause and clause.specifier is not None:
            tail = f" from {text[clause.specifier_start - 1 : clause.end]}"
        head += ", ".join([*map(_outside_braces, outside), *[""] * bool(inside)])
        if not inside:
            return head + tail
        names = [_inside_braces(each, is_type) for each in inside]
        line = f"{head}{{{style.padding}{', '.join(names)}{style.padding}}}{tail}"
        is_wrapped = len(margin + line) > style.width and (len(names) > 1 or bool(outside))
        if clause and clause.braces and "\n" in (braces := text[slice(*clause.braces)]):
            if re.search(r"/[/*]|,[ \t]*+[\w$]", braces):
                return head + self._patched(draft, clause, clause.braces, is_type) + tail
            was = re.sub(r",?\s*\n\s*\}", " }", text[clause.start : clause.end])
            is_wrapped |= len(margin + " ".join(was.split())) <= style.width  # It is wrapped by choice.
        if not is_wrapped:
            return line
        lines = ",\n".join(margin + style.indent + name for name in names)
        return f"{head}{{\n{lines}{style.last_comma}\n{margin}}}{tail}"

    def _patched(self, draft: _Draft, clause: Clause, braces: tuple[int, int], is_type: bool) -> str:
        """Braces with comments, or with several names on each line, keep their layout."""
        text, edits = self.module.text, []
        inside = [each for each in clause.items if clause.is_in_braces(each)]
        margin = self.module.code.indent_at(inside[0].start)
        for each in draft.added:
            if not draft.is_outside_braces(each):
                edits.append(
                    Edit(braces[0] + 1, braces[0] + 1, f"\n{margin}{_inside_braces(each, is_type)},")
                )
        for each in inside:
            if each in draft.items:
                edits.append(Edit(each.start, each.end, _inside_braces(each, is_type)))
                continue
            end = _end_of(_AFTER_AN_ITEM, text, each.end)
            is_alone = starts_line(text, each.start)
            edits.append(Edit(each.start, _end_of(_LAST_COMMENT, text, end) if is_alone else end, _GAP))
        return edited(text[: braces[1]], edits)[braces[0] :]

    def _insertions(self, drafts: list[_Draft]) -> list[Edit]:
        module, text = self.module, self.module.text
        placed: dict[int, list[_Draft]] = {}
        for draft in drafts:
            placed.setdefault(self._place(draft), []).append(draft)
        edits = []
        for offset, here in placed.items():
            margin = module.code.indent_at(module.top)
            is_apart = not any(offset in self._lines_of(each) for each in module.clauses)
            here.sort(key=lambda each: (each.is_export, self._rank(each), each.origin is None))
            lines = []
            for earlier, draft in zip([None, *here], here, strict=False):
                above, after = _comments_on(*draft.origin) if draft.origin else ("", "")
                after += _comments_on_names(*draft.origin, draft.items) if draft.origin else ""
                lines.append("\n" * bool(is_apart and earlier and self._are_apart(earlier, draft)))
                lines.append(f"{above and margin + above}{margin}{self._written(draft, margin)}{after}\n")
            before = text[:offset]
            opening = "\n" * (bool(before) and not before.endswith("\n"))
            is_close = before.strip() and not before.endswith(("\n\n", ">\n"))
            is_first_export = here[0].is_export and not any(each.is_export for each in module.clauses)
            opening += "\n" * bool(is_close and (is_apart or is_first_export))
            closing = "\n" * (is_apart and text[offset : offset + 1] not in ("", "\n"))
            edits.append(Edit(offset, offset, opening + "".join(lines) + closing))
        return edits

    def _rank(self, draft: _Draft) -> int:
        """Where it, or the statement most like it, stood in the file that it comes from."""
        if draft.origin and (draft.origin[1].is_type or not draft.is_type):
            return draft.origin[1].start
        imports = [each for each in reversed(self._model.clauses) if not each.is_export]
        like = max(imports, key=lambda each: _likeness(each, draft), default=None)
        is_alike = like is not None and _is_relative(like.specifier) == _is_relative(draft.specifier)
        return like.start if like and is_alike else imports[0].end if imports else 0

    def _are_apart(self, first: _Draft, second: _Draft) -> bool:
        between = self._model.text[self._rank(first) : self._rank(second)]
        return first.is_export != second.is_export or "\n\n" in between

    def _lines_of(self, clause: Clause) -> tuple[int, int]:
        """Where a statement can go before it and after it. On a shared line, that is right beside it."""
        text = self.module.text
        start, end = _with_comments(self.module, clause)
        first, last = line_start(text, start), line_end(text, end)
        return start if text[first:start].strip() else first, end if text[end:last].strip() else last

    def _place(self, draft: _Draft) -> int:
        """The offset for a new statement: among those most like it, sorted if they are."""
        module = self.module
        origin = draft.origin[1] if draft.origin and draft.origin[0] is module else None
        if origin and self._keeps_order and not draft.is_type:
            return self._lines_of(origin)[1]
        peers = [each for each in module.clauses if each.is_export == draft.is_export]
        peers = [each for each in peers if (each.specifier is None) == (draft.specifier is None)]
        if origin and draft.is_type and _is_relative(origin.specifier) != _is_relative(draft.specifier):
            origin = None  # It loads nothing, so it is free to join the group of its own kind.
        if origin is None or origin not in peers:
            if not draft.is_export:  # One that stands below other code would hide there.
                top = module.statements[0].start if module.statements else len(module.text)
                peers = [each for each in peers if each.start < top] or peers
            if not peers:
                return self.end_of_imports()
            origin = max(reversed(peers), key=lambda each: _likeness(each, draft))
        elif draft.is_type and not origin.is_type and draft.items:
            typed = [each for each in peers if each.is_type]
            if typed and all(each.is_type for each in self._run_around(typed[-1], peers)):
                origin = max(reversed(typed), key=lambda each: _likeness(each, draft))
        run = self._run_around(origin, peers)
        keys = [_order(each.specifier) for each in run]
        if not draft.items or origin.is_bare or keys != sorted(keys):
            is_after = _is_relative(draft.specifier) or not _is_relative(origin.specifier)
            return self._lines_of(origin)[is_after]
        later = [each for each in run if _order(each.specifier) > _order(draft.specifier)]
        return self._lines_of(later[0])[0] if later else self._lines_of(run[-1])[1]

    def _run_around(self, clause: Clause, peers: list[Clause]) -> list[Clause]:
        """The statements on the lines next to it, up to an empty line, a comment or a bare import."""
        runs: list[list[Clause]] = []
        for each in peers:
            last = runs[-1][-1] if runs else None
            if not last or last.is_bare or each.is_bare or self._lines_of(last)[1] != self._lines_of(each)[0]:
                runs.append([])
            runs[-1].append(each)
        return next(run for run in runs if clause in run)

    def end_of_imports(self) -> int:
        """The start of the line after the first imports. If there are none, where they would stand."""
        module, text = self.module, self.module.text
        top = module.statements[0].start if module.statements else len(text)
        if above := [each for each in module.clauses if each.start < top and not each.is_export]:
            return self._lines_of(above[-1])[1]
        top = min([top, *(_with_comments(module, each)[0] for each in module.clauses)])
        return line_start(text, top) if starts_line(text, top) else top


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start


def _with_comments(module: Module, clause: Clause) -> tuple[int, int]:
    """Its extent, with the comments that speak of it alone."""
    text, start = module.text, clause.start
    own_line = line_start(text, start)
    if own_line and starts_line(text, start):
        above = line_start(text, own_line - 1)
        if _ABOUT_THE_NEXT_LINE.match(text, above) and re.match(r"\s*//|.*\*/\s*\Z", text[above:own_line]):
            start = text.index("/", above)
    return start, _end_of(_LAST_COMMENT, text, clause.end)


def _comments_on(module: Module, clause: Clause) -> tuple[str, str]:
    start, end = _with_comments(module, clause)
    return module.text[start : clause.start].rstrip(" \t"), module.text[clause.end : end]


def _comments_on_names(module: Module, clause: Clause, items: list[Item]) -> str:
    """Those that follow these names in the clause's braces, where each name has a line of its own."""
    text, aliases, comments = module.text, {each.alias for each in items}, []
    for each in filter(clause.is_in_braces, clause.items):
        if each.alias in aliases and starts_line(text, each.start):
            end = _end_of(_AFTER_AN_ITEM, text, each.end)
            comments.append(text[end : _end_of(_LAST_COMMENT, text, end)].strip())
    return "".join(f" {each}" for each in comments if each)


def _is_relative(specifier: str | None) -> bool:
    return (specifier or ".").startswith(".")


def _order(specifier: str | None) -> tuple[bool, int, str]:
    """Packages, then the farthest folders, then the nearest."""
    written = specifier or ""
    return _is_relative(written), -(written + "/").count("../"), written.lower()


def _likeness(clause: Clause, draft: _Draft) -> tuple[bool, bool, bool, int]:
    pairs = zip(clause.specifier or "", draft.specifier or "", strict=False)
    shared = list(takewhile(lambda pair: pair[0] == pair[1], pairs))
    is_as_near = _is_relative(clause.specifier) == _is_relative(draft.specifier)
    return not clause.is_bare, is_as_near, clause.is_type == draft.is_type, len(shared)


def _place_among(draft: _Draft, item: Item, style: Style) -> int:
    """The index for a new name in a statement: sorted if the others are, and else last."""
    inside = [each for each in draft.items if not draft.is_outside_braces(each)]
    for key in style.name_orders:
        if inside == sorted(inside, key=key):
            return len(draft.items) - sum(key(each) > key(item) for each in inside)
    return len(draft.items)


def _outside_braces(item: Item) -> str:
    return f"* as {item.alias}" if item.name == EVERYTHING != item.alias else item.alias


def _inside_braces(item: Item, is_in_type_statement: bool) -> str:
    name, alias = (each if re.fullmatch(r"[\w$]+", each) else f'"{each}"' for each in (item.name, item.alias))
    return "type " * (item.is_type and not is_in_type_statement) + name + f" as {alias}" * (alias != name)


def _without_gaps(text: str) -> str:
    def tidied(lines: re.Match[str]) -> str:
        before, after = text[: lines.start()], text[lines.end() :]
        is_at_start = not before or re.search(r"<script[^<]*>\n\Z", before[-200:])
        is_at_an_end = is_at_start or not after or after.startswith("</script")
        return "\n" if _EMPTY_LINE.search(lines[0]) and not is_at_an_end else ""

    return re.sub(r"[ \t]*+(?:\0[ \t]*+)++(?=\n)|\0[ \t]*+", "", _LINES_OF_GAPS.sub(tidied, text))
