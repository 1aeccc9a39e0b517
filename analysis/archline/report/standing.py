"""Words for where a file stands. Lenses, hovers and `archline explain` share them."""

from collections.abc import Sequence

from archline.engine.architecture import Standing
from archline.engine.explanation import Explanation, Ring, Tally
from archline.engine.project import misplacement
from archline.graph.imports import Kind, Role
from archline.report.columns import aligned, counted, printable

Fact = tuple[str, str]  # A heading, and what is to be said under it.
_CENTRAL_ENOUGH = 25  # Below the top quarter, a rank is noise on a lens.


def cluster_title(standing: Standing) -> str:
    marks = [counted(standing.subsystem_size, "file")]
    if standing.special:
        marks.append(f"this one is {'a library' if standing.special == 'library' else standing.special}")
    return f"{printable(standing.subsystem)} ({', '.join(marks)})"


def layer_title(standing: Standing) -> str:
    if standing.layer is None:
        return "test"
    mark = f", {standing.role.name.lower()}" if standing.role != Role.SOURCE else ""
    return f"{printable(standing.layer)} layer, level {standing.level} of {standing.levels}{mark}"


def lens_titles(standing: Standing) -> dict[str, str]:
    return {"cluster": cluster_title(standing), "layer": layer_title(standing)}


def dependents_title(importers: int, standing: Standing | None) -> str:
    title = f"used by {importers} file{'' if importers == 1 else 's'}"
    if standing and standing.top_percent and standing.top_percent <= _CENTRAL_ENOUGH:
        return f"{title}, top {standing.top_percent}% central"
    return title


def place(standing: Standing) -> str:
    """The subsystem and the layer, for use inside a sentence."""
    return f"{standing.subsystem} ({f'{standing.layer} layer' if standing.layer else 'test'})"


def facts(explanation: Explanation) -> list[Fact]:
    """A few lines that are legible with no markup."""
    told = [
        ("Subsystem", _subsystem(explanation)),
        ("Layer", _layer(explanation)),
        ("Centrality", _centrality(explanation)),
        ("A change reaches", _reach(explanation.reach[:2])),
    ]
    return [*told, ("Folder", misplacement(explanation.misplaced))] if explanation.misplaced else told


def import_fact(kind: Kind, weight: int, source: Standing | None, target: Standing | None) -> Fact:
    text = f"{'type-only' if kind == Kind.TYPE else kind.label}, weight {weight}"
    if source and target and source.level and target.level and source.is_declared == target.is_declared:
        rise = target.level - source.level
        way = f"{counted(abs(rise), 'level')} {'up' if rise > 0 else 'down'}" if rise else "on the same level"
        text += f", {way}, {'within' if source.subsystem == target.subsystem else 'to'} {place(target)}"
    return "Import", f"{text}."


def explanation_text(explanation: Explanation, width: int = 80) -> str:
    from textwrap import wrap

    lines = [printable(explanation.standing.path), ""]
    for heading, text in facts(explanation):
        if heading != "A change reaches":
            lines += wrap(
                printable(text), width, initial_indent=f"  {heading:12}", subsequent_indent=" " * 14
            )
    reach = explanation.reach
    if not reach:
        return "\n".join([*lines, "", "No other file uses it, so a change here reaches nothing else."])
    rows = [(str(ring.distance), f"{ring.files:,}", _listed(ring.subsystems, 3)) for ring in reach]
    table = aligned([("steps", "files", "subsystems"), *rows], right=(0, 1))
    total = counted(sum(ring.files for ring in reach), "file")
    return "\n".join([*lines, "", f"A change here can reach {total}:", *(f"  {row}" for row in table)])


def standing_document(standing: Standing) -> dict[str, object]:
    """A file's entry in JSON."""
    return {
        "path": standing.path,
        "cluster": standing.subsystem,
        "group": standing.group,
        "special": standing.special,
        "torn": standing.torn,
        "role": standing.role.name.lower(),
        "layer": standing.layer,
        "level": standing.level,
        "height": standing.height,
        "centrality": standing.centrality,
    }


def explanation_document(explanation: Explanation) -> dict[str, object]:
    return standing_document(explanation.standing) | {
        "importers": explanation.importers,
        "uses": dict(explanation.uses),
        "users": dict(explanation.users),
        "reach": [
            {"distance": ring.distance, "files": ring.files, "subsystems": dict(ring.subsystems)}
            for ring in explanation.reach
        ],
        "misplaced": explanation.misplaced,
    }


def _subsystem(explanation: Explanation) -> str:
    standing, neighbours = explanation.standing, dict(explanation.neighbours)
    text = f"{standing.subsystem} ({counted(standing.subsystem_size, 'file')})"
    reasons = []
    if alike := neighbours.get(standing.subsystem):
        reasons.append(f"{_share(alike, sum(neighbours.values()))} that it uses or is used by")
    if explanation.folder_mates_alike:
        reasons.append(f"{_share(explanation.folder_mates_alike, explanation.folder_mates)} beside it")
    text += f", along with {', and '.join(reasons)}." if reasons else "."
    if standing.group and standing.group != standing.subsystem:
        text += f" Its group is {standing.group}."
    if standing.special:
        is_library = standing.special == "library"
        text += (
            " It is a library: much used, using nothing."
            if is_library
            else " It is omnipresent: tied to much of the project."
        )
    if others := [name for name in standing.torn if name != standing.subsystem]:
        text += f" It is tied just as strongly to {' and '.join(others[:3])}."
    return text


def _share(part: int, whole: int) -> str:
    if part == whole:
        return "the one file" if whole == 1 else "both files" if whole == 2 else f"all {whole:,} files"
    return f"{part:,} of the {whole:,} files"


def _layer(explanation: Explanation) -> str:
    standing = explanation.standing
    if standing.layer is None:
        return "none, as it is a test."
    text = f"{standing.layer}, level {standing.level} of {standing.levels}"
    if standing.is_declared:
        return f"{text}, as declared."
    text += "."
    if explanation.uses:
        text += f" It builds on {_files_in(explanation.uses, explanation.uses_above, 'higher')}."
    if explanation.users:
        text += f" It supports {_files_in(explanation.users, explanation.users_below, 'lower')}."
    if not explanation.uses and not explanation.users:
        text += " With no dependencies either way, it goes with its folder."
    return text


def _files_in(tally: Tally, contrary: int, way: str) -> str:
    names = [name for name, _ in tally[:2]]
    where = " and ".join(names) if len(tally) <= 2 else f"{', '.join(names)} and others"
    exceptions = f" ({contrary:,} {'stands' if contrary == 1 else 'stand'} {way})" if contrary else ""
    return f"{counted(sum(count for _, count in tally), 'file')} in {where}{exceptions}"


def _centrality(explanation: Explanation) -> str:
    standing, measures = explanation.standing, explanation.standing.centrality
    text = f"imported by {counted(explanation.importers, 'file') if explanation.importers else 'no file'}"
    if standing.role == Role.TEST:
        return f"{text}."
    if measures["in_degree"] > explanation.importers:
        text += f" ({measures['in_degree']:,.0f} counting re-exports)"
    if standing.top_percent:
        text += f", top {standing.top_percent}%"
    return (
        f"{text}. In-degree {measures['in_degree']:,.0f}, out-degree {measures['out_degree']:,.0f}, "
        f"closeness {measures['closeness']:.2f}, betweenness {measures['betweenness']:,.0f}, "
        f"eigenvector {measures['eigenvector']:.3f}."
    )


def _reach(rings: Sequence[Ring]) -> str:
    steps = ("{} directly ({})", "{} at the next step ({})")
    told = [
        step.format(counted(r.files, "file"), _listed(r.subsystems, 2))
        for step, r in zip(steps, rings, strict=False)
    ]
    return f"{', and '.join(told) or 'no other file'}."


def _listed(tally: Tally, most: int) -> str:
    shown = [f"{name} {count:,}" for name, count in tally[:most]]
    rest = sum(count for _, count in tally[most:])
    return ", ".join(shown) + f", elsewhere {rest:,}" * bool(rest)
