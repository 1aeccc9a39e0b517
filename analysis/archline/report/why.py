"""Chains of imports or of uses, one line for each step."""

from archline.api.results import Chains
from archline.report.terminal_text import aligned, counted, printable


def chains_text(start: str, end: str, found: Chains) -> str:
    chains, total = found.chains, found.total
    steps = len(chains[0])
    how = "directly" if steps == 1 else f"in {steps} steps"
    lines = [printable(f"{start} reaches {end} {how}") + f", in {total:,} ways" * (total > 1) + "."]
    rows = aligned(
        (
            _named(f"{link.source}:{link.line}", getattr(link, "source_name", None)),
            "->",
            _named(link.target, getattr(link, "target_name", None))
            + f" ({link.kind})" * (link.kind != "runtime"),
        )
        for chain in chains
        for link in chain
    )
    for at, row in enumerate(rows):
        lines += [""] * (at == 0 or (steps > 1 and at % steps == 0)) + [f"  {row}"]
    if total > len(chains):
        lines += ["", f"{counted(total - len(chains), 'more chain')} as short; `--most N` shows more."]
    return "\n".join(lines)


def _named(place: str, declaration: str | None) -> str:
    return f"{place} {declaration}" if declaration else place
