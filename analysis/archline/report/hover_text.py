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


def facts(explanation: Explanation, others: Sequence[Fact] = ()) -> "list[Fact]":
    """A few lines that are legible with no markup. The raw measures come last, after any `others`."""
    misplaced, centrality = explanation.misplaced, _centrality(explanation.position)
    return [
        ("Subsystem", _subsystem(explanation)),
        ("Layer", _layer(explanation)),
        ("Used by", _used_by(explanation.reach)),
        *([("Folder", misplacement_message(misplaced))] if misplaced else []),
        *others,
        *([("Centrality", centrality)] if centrality else []),
    ]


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


def _subsystem(explanation: Explanation) -> str:
    position, neighbours = explanation.position, explanation.neighbours
    text = f"{position.subsystem} ({counted(position.subsystem_size, 'file')})"
    if position.is_set_aside:
        return f"{text}, apart from the product's subsystems."
    reasons = [
        (neighbours.get(position.subsystem, 0), sum(neighbours.values()), "that it uses or is used by"),
        (explanation.folder_mates_alike, explanation.folder_mates, "beside it"),
    ]
    alike, whole, which = max(reasons, key=lambda reason: reason[0] / (reason[1] or 1))
    text += f", like {_share(alike, whole)} {which}." if alike else "."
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
    """In words, so that the count of users is the one count of neighbours that a hover has."""
    if part == whole:
        return "the file" if whole == 1 else "all the files"
    return "most files" if 2 * part > whole else "some files"


def _layer(explanation: Explanation) -> str:
    position = explanation.position
    if position.is_set_aside and not position.is_declared:
        text = f"set aside, as it is {position.role.name.lower()}. `[roles]` in the settings can change that."
        return text + f" It builds on {_first_names(explanation.uses)}." * bool(explanation.uses)
    if position.layer is None:
        return "none, as it is a test."
    text = f"{position.layer}, level {position.level} of {position.levels}"
    if position.is_declared:
        return f"{text}, as declared."
    text += "."
    if explanation.uses:
        text += f" It builds on {_first_names(explanation.uses)}."
    if above := explanation.uses_above:
        text += f" It uses {counted(above, 'file')} above it."
    if below := explanation.users_below:
        text += f" {counted(below, 'file')} below it {'uses' if below == 1 else 'use'} it."
    if not explanation.uses and not explanation.users:
        text += " As no dependency was found either way, it goes with its folder."
    return text


def _first_names(files: Mapping[str, int]) -> str:
    names = list(files)[:2]
    return " and ".join(names) if len(files) <= 2 else f"{', '.join(names)} and others"


def _used_by(reach: Sequence[Reach]) -> str:
    if not reach:
        return (
            "no file that was found. It may still be run, linked, loaded by a computed name, "
            "or used by code that was not read."
        )
    users, *beyond = reach
    text = counted(users.files, "file") + f", in {_first_names(users.subsystems)}" * bool(users.subsystems)
    if not beyond:
        return f"{text}."
    return f"{text}. A change can reach {beyond[0].files:,} more at the next step."


def _centrality(position: FilePosition) -> str | None:
    if position.role == Role.TEST or position.is_set_aside:
        return None
    measures, rank = position.centrality, f"top {position.top_percent}%. " * bool(position.top_percent)
    return (
        f"{rank}In the product: in-degree {measures['in_degree']:,.0f}, "
        f"out-degree {measures['out_degree']:,.0f}, closeness {measures['closeness']:.2f}, "
        f"betweenness {measures['betweenness']:,.0f}, eigenvector {measures['eigenvector']:.3f}."
    )
