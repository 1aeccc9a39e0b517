"""`archline init`: writes the inferred layers as rules."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from archline.api.baseline_update import update_baseline
from archline.api.queries.init_destination import BASELINE_NAME, OWN_NAME
from archline.api.system import create_file
from archline.cli.loading import load_folder
from archline.cli.options import add_input, show
from archline.errors import ArchlineError
from archline.report.init import proposal_toml
from archline.report.terminal_text import counted, printable


def configure(parser: ArgumentParser) -> None:
    add_input(parser, "a folder")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--print", action="store_true", help="print the rules, and write no file")
    where.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help=f"write this new file, not {OWN_NAME}"
    )


def run(arguments: Namespace) -> int:
    snapshot = load_folder(arguments.input)
    path, is_draft = arguments.output, arguments.print or arguments.output
    if not is_draft:
        path = arguments.input / snapshot.new_settings_file().name
    rules = snapshot.propose_rules(has_baseline=not is_draft)
    if not rules:
        raise ArchlineError(
            "no layers to write: no folder has parts that import each other in one direction, "
            "among those that a rule can name (it cannot hold `|`, `:`, `*`, `?` or `->`)"
        )
    has_findings = snapshot.needs_baseline(rules)
    writes_baseline = has_findings and not is_draft
    text = proposal_toml(rules, infers_all=writes_baseline or not has_findings)
    if arguments.print:
        show(text.encode())
        return 0
    create_file(path, text.encode())
    lines = [f"Wrote {path}:"]
    for rule in rules:
        exceptions = f", {counted(len(rule.ignore), 'exception')}" if rule.ignore else ""
        lines.append(f"  {rule.name}: {counted(len(rule.layers), 'layer')}{exceptions}")
    if writes_baseline:
        accepted = counted(update_baseline(load_folder(arguments.input)).accepted, "finding")
        lines.append(
            f"Wrote {path.with_name(BASELINE_NAME)}, which accepts the {accepted} of today. Commit both."
        )
    step = "run `archline check`" if path.name == OWN_NAME else f"add the rules to {OWN_NAME}"
    lines.append(f"Read it over, then {step}.")
    show("".join(f"{printable(line)}\n" for line in lines).encode())
    return 0
