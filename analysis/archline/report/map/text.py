"""The map on one screen: how the parts stack, what the main ones are, and which files matter most."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from textwrap import wrap

from msgspec import Struct

from archline.api.analysis.stack import Part, common_folder, files_in, most_central
from archline.api.results import Gaps
from archline.graph.imports import Role
from archline.report.centrality import sampling_note
from archline.report.graph import unseen
from archline.report.map.overview import Overview, aside_sentence
from archline.report.terminal_text import aligned, counted, printable

_BOLD, _FAINT, _RED = "1", "2", "31"
_LAYER_COLOURS = ("35", "34", "32")  # From the top down.
_FEWEST_ROWS, _MOST_ROWS = 3, 8
_LINES_PER_LEVEL = 3
_LONGEST_NAME = 40
_LONGEST_LAYER = 22
_NARROW = 76  # Columns. Below this, the tables keep only what matters most.


class Screen(Struct, frozen=True):
    columns: int = 100
    lines: int = 40
    has_colour: bool = False

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.has_colour and text else text

    def wrapped(self, text: str, style: str) -> list[str]:
        lines = wrap(printable(text), self.columns, break_on_hyphens=False)
        return [self.paint(line, style) for line in lines]


def map_text(overview: Overview, name: str, gaps: Gaps | None, screen: Screen) -> str:
    """`gaps` is None for a graph file."""
    head = screen.wrapped(_headline(overview, _cut(name, _LONGEST_NAME), screen.columns), _BOLD)
    foot = _foot(overview, gaps, screen)
    room = screen.lines - len(head) - len(foot) - 2
    central = most_central(overview.architecture, range(len(overview.stack.part_of)))
    # The stack has first call on the room. Each table takes two lines besides its rows.
    stack = _stack(overview, max(room - 2 * (_FEWEST_ROWS + 3), min(room - _FEWEST_ROWS - 2, 9)), screen)
    room -= len(stack)
    has_parts = not overview.of_files and bool(stack) and room >= 2 * (_FEWEST_ROWS + 2)
    rows = min(_MOST_ROWS, room // (1 + has_parts) - 2)
    tables = [
        _main_parts(overview, rows, screen) * has_parts,
        _central_files(overview, central[:rows], screen),
    ]
    return "\n\n".join("\n".join(block) for block in (head, stack, *tables, foot) if block)


def _headline(overview: Overview, name: str, width: int) -> str:
    stack = overview.stack
    if not stack.parts:
        return f"{name}: only tests, and tests have no layers"
    count = _subsystem_count(overview)
    text = f"{name}: {counted(files_in(stack.parts), 'file')} in {counted(count, 'subsystem')}"
    if len(stack.rows) == 1:
        return text
    level = "declared layer" if stack.has_declared_layers() else "level"
    how = f"Each {level} builds on those below it." if overview.sound else "None builds on another."
    return f"{text}. {how}" if len(text) + len(how) + 2 <= width else text


def _subsystem_count(overview: Overview) -> int:
    return len({overview.architecture.subsystems[part.nodes[0]] for part in overview.stack.parts})


def _stack(overview: Overview, room: int, screen: Screen) -> list[str]:
    stack = overview.stack
    rows: dict[int, list[Part]] = {}
    for part in stack.parts:
        rows.setdefault(part.row, []).append(part)
    if not rows:
        return []
    room -= 1
    kept = sorted(list(rows)[: room if len(rows) <= room else room - 1])
    has_levels = not stack.has_declared_layers()
    labels = [_cut(stack.label(row), min(_LONGEST_LAYER, screen.columns // 4)) for row in kept]
    levels = [f" {stack.rows[row].level}" * has_levels for row in kept]
    heading = "layer  level" if has_levels and screen.columns >= _NARROW else "layer"
    label_width = max(len("layer"), *map(len, labels))
    indent = max(label_width + max(map(len, levels)), len(heading)) + 2
    width = screen.columns - indent
    folder = common_folder(overview.architecture, stack.parts) if overview.of_files else ""
    captions = [[_caption(overview, part, folder, width) for part in rows[row]] for row in kept]
    most = max(_LINES_PER_LEVEL, 12 // len(kept))
    needs = [min(most, len(_filled(own, width))) for own in captions]
    allowed = _shared(needs, room - (len(kept) < len(rows)))

    what = "subsystems and their sizes in files, main ones first"
    if overview.of_files or width < len(what):
        what = f"files in {folder}" if folder else "files" if overview.of_files else "subsystems and sizes"
    lines = [screen.paint(f"{heading:{indent}}{_cut(what, width)}", _FAINT)]
    layers = [label for label, _ in groupby(labels)]
    for at, row in enumerate(kept):
        is_first = not at or labels[at - 1] != labels[at]
        colour = _LAYER_COLOURS[(2 * layers.index(labels[at]) + 1) * 3 // (2 * len(layers))]
        margin = f"{labels[at] * is_first:{label_width}}{levels[at]:>{indent - label_width - 2}}  "
        margin = screen.paint(margin, colour)
        for line in _row_lines(overview, rows[row], captions[at], width, allowed[at]):
            lines.append(margin + "  ".join(name + screen.paint(note, _FAINT) for name, note in line))
            margin = " " * indent
    if len(kept) < len(rows):
        lines.append(screen.paint(f"and {counted(len(rows) - len(kept), 'smaller layer')}", _FAINT))
    return lines


Caption = tuple[str, str]  # A name, and a fainter note that follows it.


def _caption(overview: Overview, part: Part, folder: str, width: int) -> Caption:
    note = "" if overview.of_files or _is_one_file(overview, part) else f" {len(part.nodes):,}"
    return _cut(part.name.removeprefix(folder), min(_LONGEST_NAME, width // 2)), note


def _is_one_file(overview: Overview, part: Part) -> bool:
    return part.name != overview.architecture.subsystems[part.nodes[0]]


def _length(line: Sequence[Caption]) -> int:
    return sum(len(name) + len(note) + 2 for name, note in line) - 2


def _filled(captions: Sequence[Caption], width: int) -> list[list[Caption]]:
    lines: list[list[Caption]] = []
    for caption in captions:
        if lines and _length([*lines[-1], caption]) <= width:
            lines[-1].append(caption)
        else:
            lines.append([caption])
    return lines


def _shared(needs: Sequence[int], room: int) -> list[int]:
    """A line for each, and then more in turns, for as long as there is room."""
    allowed = [1] * len(needs)
    for _ in range(min(room, sum(needs)) - len(needs)):
        wanting = (at for at, need in enumerate(needs) if allowed[at] < need)
        allowed[min(wanting, key=lambda at: (allowed[at], -needs[at]))] += 1
    return allowed


def _row_lines(
    overview: Overview, parts: Sequence[Part], captions: Sequence[Caption], width: int, most: int
) -> list[list[Caption]]:
    """The parts that fit in the lines, and a count of the rest."""
    lines = _filled(captions, width)[:most]
    while rest := parts[sum(map(len, lines)) :]:
        files = "" if overview.of_files else f" ({counted(files_in(rest), 'file')})"
        full = f"+ {overview.fold_label(rest)}{files}"
        note = full if len(full) <= width // 2 and len(rest) > 9 else f"+ {len(rest):,} more"
        if _length([*lines[-1], ("", note)]) <= width:
            lines[-1].append(("", note))
            break
        lines[-1].pop()
    return lines


def _main_parts(overview: Overview, most: int, screen: Screen) -> list[str]:
    stack, architecture = overview.stack, overview.architecture
    table = [["main subsystems", "files", "used by", "start at"]]
    lists = [["builds on"]]
    for number in sorted(range(len(stack.parts))[:most], key=lambda number: stack.parts[number].row):
        part = stack.parts[number]
        path = overview.first_to_read(part).removeprefix(common_folder(architecture, [part]))
        lists.append(overview.builds_on(number)[:3])
        users = counted(part.users, "other") if part.users else "none"
        table.append([part.name, f"{len(part.nodes):,}", users, path])
    # A list gives way by whole names, and before any other column does.
    room = screen.columns - max(map(len, aligned(table, (1, 2)))) - 2
    for row, names in zip(table, lists, strict=True):
        while names[1:] and len(", ".join(names)) > room:
            names.pop()
        row.append(", ".join(names))
    return _table(table, range(4 if screen.columns < _NARROW else 5), (1, 2), screen)


def _central_files(overview: Overview, nodes: Sequence[int], screen: Screen) -> list[str]:
    table = [["most central files", "used by", "subsystem", "layer", "kind"]]
    for node in nodes:
        position, users = overview.architecture.position(node), counted(overview.users[node], "file")
        table.append([position.path, users, position.subsystem, position.layer or "", position.special or ""])
    wanted = (0, 1, 3, 4) if _subsystem_count(overview) == 1 else range(5)
    return _table(table, (0, 1, 4) if screen.columns < _NARROW else wanted, (1,), screen) if nodes else []


def _table(
    table: Sequence[Sequence[str]], wanted: Sequence[int], right: Sequence[int], screen: Screen
) -> list[str]:
    """The wanted columns that are not empty. The widest are narrowed until it fits."""
    columns = [at for at in wanted if any(row[at] for row in table[1:])]
    rows = [[row[at] for at in columns] for row in table]
    right = [place for place, at in enumerate(columns) if at in right]
    widths = [
        min(screen.columns, max(len(printable(cell)) for cell in own)) for own in zip(*rows, strict=True)
    ]
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - screen.columns):
        widths[widths.index(max(widths))] -= 1
    heading, *lines = aligned([list(map(_cut, row, widths)) for row in rows], right)
    return [screen.paint(heading, _FAINT), *lines]


def _wrong_imports(overview: Overview, can_check: bool, width: int) -> str:
    """Their number, and as many of the heaviest pairs as fit in a line."""
    if not overview.wrong_in_all:
        return ""
    parts, total = overview.stack.parts, counted(overview.wrong_in_all, f"{overview.term} import")
    hint = " See `archline check`." * can_check
    within = overview.wrong_in_all - sum(overview.wrong.values())
    if not overview.of_files and 2 * within > overview.wrong_in_all:
        return f"{total}, {'mostly ' * bool(overview.wrong)}inside a subsystem.{hint}"
    for length in range(min(3, len(overview.wrong)), 0, -1):
        pairs = Counter(overview.wrong).most_common(length)
        lead = ":" if sum(count for _, count in pairs) == overview.wrong_in_all else ", led by"
        told = (f"{parts[a].name} -> {parts[b].name}" + f" ({n:,})" * (n > 1) for (a, b), n in pairs)
        if len(text := printable(f"{total}{lead} {', '.join(told)}.{hint}")) <= width:
            return text
    return f"{total}.{hint}"


def _foot(overview: Overview, gaps: Gaps | None, screen: Screen) -> list[str]:
    architecture = overview.architecture
    lines = screen.wrapped(_wrong_imports(overview, gaps is not None, screen.columns), _RED)
    if screen.columns >= _NARROW:
        lines += screen.wrapped(_terms(overview), _FAINT)
    lines += screen.wrapped(aside_sentence(architecture), _FAINT)
    counts = [
        (architecture.graph.roles.count(Role.TEST), "test"),
        (len(gaps.skipped) if gaps else 0, "skipped file"),
    ]
    missing = unseen(gaps.unread, len(gaps.unresolved)) if gaps else []
    if told := ", ".join([*(counted(*each) for each in counts if each[0]), *missing]):
        has_gaps = gaps and (gaps.skipped or gaps.unresolved)
        hint = " See `archline graph --gaps`." if has_gaps else ""
        lines += screen.wrapped(f"Left out: {told}.{hint}", _FAINT)
    lines += screen.wrapped(sampling_note(architecture.centrality.sampled) or "", _FAINT)
    return lines + screen.wrapped("To explore it in a browser, add: --format html -o map.html", _FAINT)


def _terms(overview: Overview) -> str:
    """What a newcomer cannot guess."""
    stack, special = overview.stack, Counter(overview.architecture.special.values())
    inferred = [part for part in stack.parts if not stack.rows[part.row].is_declared]
    terms = [
        ("Inferred", "in no declared layer", files_in(inferred) * stack.has_declared_layers()),
        ("Omnipresent", "tied to much of the project", special["omnipresent"]),
        ("Library", "much used, uses nothing", special["library"]),
    ]
    return " ".join(f"{term} ({counted(n, 'file')}): {meaning}." for term, meaning, n in terms if n)


def _cut(text: str, width: int) -> str:
    """Both ends of a path matter, so its middle folders go first, and then the middle of what is left."""
    if len(text := printable(text)) <= width:
        return text
    first, *rest = text.split("/")
    shorter = [f"{first}/…/{'/'.join(rest[at:])}" for at in range(1, len(rest))]
    if rest and 2 * len(rest[-1]) > width:
        shorter.append(f"…/{rest[-1]}")
    head = (width - 1) // 3
    fitting = (each for each in shorter if len(each) <= width)
    return next(fitting, f"{text[:head]}…{text[len(text) - (width - 1 - head) :]}")
