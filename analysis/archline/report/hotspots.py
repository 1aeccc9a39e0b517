"""The text of `archline hotspots`."""

from collections.abc import Iterator

from archline.api.queries.hotspots import Hotspots
from archline.history.coupling import Coupling
from archline.report.listing import indented
from archline.report.terminal_text import aligned, counted, printable

_ADVICE = "Look for what each pair shares in some other way: a format, a name in a string, or copied code."


def hotspots_text(found: Hotspots) -> str:
    blocks = (
        [_changing_files(found), _couplings(found)]
        if found.since
        else [[printable(found.notice or "")], _most_used_files(found)]
    )
    return "\n\n".join("\n".join(block) for block in blocks)


def _changing_files(found: Hotspots) -> list[str]:
    if not found.files:
        return [f"No file that others use has changed more than once since {found.since}."]
    rows = [(f"{each.commits:,}", f"{each.used_by:,}", each.path, each.cluster) for each in found.files]
    table = aligned([("Commits", "Used by", "File", "Subsystem"), *rows], right=(0, 1))
    return [f"Central files that have changed often since {found.since}", *indented(table)]


def _most_used_files(found: Hotspots) -> list[str]:
    if not found.files:
        return ["No file imports another, so there is nothing to rank."]
    rows = [(f"{each.used_by:,}", each.path, each.cluster) for each in found.files]
    table = aligned([("Used by", "File", "Subsystem"), *rows], right=(0,))
    return ["By imports alone, these are the files in which a change reaches most", *indented(table)]


def _couplings(found: Hotspots) -> list[str]:
    if not found.couplings:
        return ["No subsystems keep changing together without an import between them."]
    lines = (printable(line) for each in found.couplings for line in _coupling(each))
    return ["Subsystems that change together, with no import between them", *indented(lines), "", _ADVICE]


def _coupling(found: Coupling) -> Iterator[str]:
    yield f"{' and '.join(found.subsystems)}, in {counted(found.commits, 'commit')}"
    share = "All" if found.file_commits == found.commits else f"{found.file_commits:,}"
    yield f"  {share} of them, up to {found.last}, changed both of these:"
    yield from (f"    {path}" for path in found.files)
