"""The text of `archline cuts`."""

from archline.api.results import Cut, Cuts
from archline.report.terminal_text import aligned, counted, printable

_MOST_ELSEWHERE = 8
_WIDTH = 100
_KINDS = {"deferred": "deferred", "type": "type only"}


def cuts_text(found: Cuts) -> str:
    groups: dict[tuple[str, str], list[Cut]] = {}
    for cut in found.cuts:
        groups.setdefault(cut.between, []).append(cut)
    # The cheapest come first, as each one that is done removes a whole dependency.
    ordered = sorted(groups.values(), key=lambda cuts: (len(cuts), -cuts[0].opposed))
    blocks = [*(_group(cuts, found.folder) for cuts in ordered), _elsewhere(found), _summary(found)]
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def _summary(found: Cuts) -> list[str]:
    folder = found.folder or "the top folder"
    if not found.cuts:
        return [f"Nothing to cut: no cycle of the counted imports joins the children of {folder}."]
    proof = "No fewer would do." if found.exact else "It is too large to prove that no fewer would do."
    return [
        f"Cycles join {found.tangled:,} of the {found.children:,} children of {folder}.",
        f"Removing {counted(len(found.cuts), 'import')} untangles it. {proof}",
        *([f"Tests hold {found.in_tests:,} of them. --no-tests leaves tests out."] if found.in_tests else []),
    ]


def _group(cuts: list[Cut], folder: str) -> list[str]:
    source, target = (sibling.removeprefix(folder) for sibling in cuts[0].between)
    opposed = f", against {cuts[0].opposed:,} the other way" if cuts[0].opposed else ""
    lines = [f"{source} -> {target}: {counted(len(cuts), 'import')}{opposed}"]
    if cuts[0].opposed_go_up:
        lines.append(f"  The inferred order has {source} above {target}, so `check` blames the other way.")
    rows = aligned((_place(cut), "->", cut.target.removeprefix(folder)) for cut in cuts)
    width = max(map(len, rows))
    for cut, row in zip(cuts, rows, strict=True):
        note = ", ".join(filter(None, (_KINDS.get(cut.kind), cut.hint)))
        if note and width + len(note) + 4 > _WIDTH:
            lines += [f"  {row}", f"      {note}"]
        else:
            lines.append(f"  {row:{width}}  {note}".rstrip())
    return lines


def _place(cut: Cut) -> str:
    return f"{cut.source}:{','.join(map(str, cut.lines))}" if cut.lines else cut.source


def _elsewhere(found: Cuts) -> list[str]:
    if not found.elsewhere:
        return []
    listed = list(found.elsewhere.items())[:_MOST_ELSEWHERE]
    rest = len(found.elsewhere) - len(listed)
    return [
        "Other tangled folders, and about how many cuts each needs (see --within):",
        *(f"  {row}" for row in aligned(((name or ".", f"{size:,}") for name, size in listed), right=(1,))),
        *([f"  and {rest:,} more"] if rest else []),
    ]
