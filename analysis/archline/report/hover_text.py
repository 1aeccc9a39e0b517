"""What a hover says of a file and of an import. `archline explain` gives the same facts."""

from collections.abc import Mapping, Sequence

from archline.api.analysis.architecture import FilePosition
from archline.api.queries.check import misplacement_message
from archline.api.results import Explanation, Reach
from archline.graph.imports import Kind, Role
from archline.history.commits import History
from archline.history.related import RelatedFile
from archline.report.lens_text import place
from archline.report.terminal_text import counted

Fact = tuple[str, str]  # A heading, and what is to be said under it.


def facts(explanation: Explanation) -> "list[Fact]":
    """A few lines that are legible with no markup."""
    told = [
        ("Subsystem", _subsystem(explanation)),
        ("Layer", _layer(explanation)),
        ("Centrality", _centrality(explanation)),
        (
            "A change reaches",
            _reach(explanation.reach[:2]) if explanation.reach else f"unknown. {why_no_reach(explanation)}",
        ),
    ]
    return [*told, ("Folder", misplacement_message(explanation.misplaced))] if explanation.misplaced else told


def import_fact(kind: Kind, weight: int, source: FilePosition | None, target: FilePosition | None) -> Fact:
    word = {Kind.TYPE: "type-only", Kind.TEST: "test-only"}.get(kind, kind.label)
    text = f"{word}, weight {weight}"
    if any(end and end.is_set_aside and not end.is_declared for end in (source, target)):
        return "Import", f"{text}, to {place(target)}." if target else f"{text}."
    if source and target and source.level and target.level and source.is_declared == target.is_declared:
        rise = target.level - source.level
        way = f"{counted(abs(rise), 'level')} {'up' if rise > 0 else 'down'}" if rise else "on the same level"
        text += f", {way}, {'within' if source.subsystem == target.subsystem else 'to'} {place(target)}"
    return "Import", f"{text}."


def related_fact(files: Sequence[RelatedFile], history: History) -> Fact:
    paths = ", ".join(each.path for each in files)
    if history.is_shallow:
        return "Related", f"{paths}. This clone is shallow, so history tells little."
    return "Related", f"{paths}{', by imports alone, as there is no history' * history.is_missing}."


def why_no_reach(explanation: Explanation) -> str:
    """Reach follows each name to the file that defines it, so a file that is imported can have none."""
    if explanation.importers:
        return (
            "It is imported only for what it passes on from other files, so its reach is counted as theirs."
        )
    return (
        "No import of it was found. It may still be run, linked, loaded by a computed name, "
        "or used by code that was not read."
    )


def _subsystem(explanation: Explanation) -> str:
    position, neighbours = explanation.position, explanation.neighbours
    text = f"{position.subsystem} ({counted(position.subsystem_size, 'file')})"
    if position.is_set_aside:
        return f"{text}, apart from the product's subsystems."
    reasons = []
    if alike := neighbours.get(position.subsystem):
        reasons.append(f"{_share(alike, sum(neighbours.values()))} that it uses or is used by")
    if explanation.folder_mates_alike:
        reasons.append(f"{_share(explanation.folder_mates_alike, explanation.folder_mates)} beside it")
    text += f", along with {', and '.join(reasons)}." if reasons else "."
    if position.group and position.group != position.subsystem:
        text += f" Its group is {position.group}."
    if position.special:
        is_library = position.special == "library"
        text += (
            " It is a library: much imported, and importing nothing."
            if is_library
            else " It is omnipresent: tied to much of the project."
        )
    if others := [name for name in position.isomorphic if name != position.subsystem]:
        text += f" It is tied just as strongly to {' and '.join(others[:3])}."
    return text


def _share(part: int, whole: int) -> str:
    if part == whole:
        return "the one file" if whole == 1 else "both files" if whole == 2 else f"all {whole:,} files"
    return f"{part:,} of the {whole:,} files"


def _layer(explanation: Explanation) -> str:
    position = explanation.position
    if position.is_set_aside and not position.is_declared:
        text = f"set aside, as it is {position.role.name.lower()}. `[roles]` in the settings can change that."
        return text + f" It builds on {_files_in(explanation.uses, 0, 'higher')}." * bool(explanation.uses)
    if position.layer is None:
        return "none, as it is a test."
    text = f"{position.layer}, level {position.level} of {position.levels}"
    if position.is_declared:
        return f"{text}, as declared."
    text += "."
    if explanation.uses:
        text += f" It builds on {_files_in(explanation.uses, explanation.uses_above, 'higher')}."
    if explanation.users:
        text += f" It supports {_files_in(explanation.users, explanation.users_below, 'lower')}."
    if not explanation.uses and not explanation.users:
        text += " As no dependency was found either way, it goes with its folder."
    return text


def _files_in(files: Mapping[str, int], contrary: int, way: str) -> str:
    names = list(files)[:2]
    where = " and ".join(names) if len(files) <= 2 else f"{', '.join(names)} and others"
    exceptions = f" ({contrary:,} {'stands' if contrary == 1 else 'stand'} {way})" if contrary else ""
    return f"{counted(sum(files.values()), 'file')} in {where}{exceptions}"


def _centrality(explanation: Explanation) -> str:
    position, measures = explanation.position, explanation.position.centrality
    text = f"imported by {counted(explanation.importers, 'file') if explanation.importers else 'no file'}"
    if position.role == Role.TEST or position.is_set_aside:
        return f"{text}."
    if measures["in_degree"] > explanation.importers:
        text += f" ({measures['in_degree']:,.0f} counting re-exports)"
    if position.top_percent:
        text += f", top {position.top_percent}%"
    return (
        f"{text}. In-degree {measures['in_degree']:,.0f}, out-degree {measures['out_degree']:,.0f}, "
        f"closeness {measures['closeness']:.2f}, betweenness {measures['betweenness']:,.0f}, "
        f"eigenvector {measures['eigenvector']:.3f}."
    )


def _reach(reach: Sequence[Reach]) -> str:
    steps = ("{} directly ({})", "{} at the next step ({})")
    told = [
        step.format(counted(r.files, "file"), listed_counts(r.subsystems, 2))
        for step, r in zip(steps, reach, strict=False)
    ]
    return f"{', and '.join(told)}, through imports."


def listed_counts(files: Mapping[str, int], most: int) -> str:
    counts = list(files.items())
    shown = [f"{name} {count:,}" for name, count in counts[:most]]
    rest = sum(count for _, count in counts[most:])
    return ", ".join(shown) + f", elsewhere {rest:,}" * bool(rest)
