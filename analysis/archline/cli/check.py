"""`archline check`: the findings that are new."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from archline import VERSION
from archline.api.project import read_snapshot
from archline.api.results import CheckReport
from archline.api.snapshot import Snapshot
from archline.cli.loading import progress_bar, warn_of_faults
from archline.cli.options import add_input, add_output, emit, emit_json, warn
from archline.report import check as report
from archline.report.graph import unseen_sentence


def configure(parser: ArgumentParser) -> None:
    add_input(parser, "a folder")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--since", metavar="REV", help="report only what is new since the merge base with REV")
    mode.add_argument(
        "--update-baseline", action="store_true", help="accept all findings in archline.baseline"
    )
    parser.add_argument(
        "--no-new-exceptions",
        action="store_true",
        help="with --since: fail on new ignore comments, baseline entries and looser settings",
    )
    parser.add_argument("--all", action="store_true", help="list every finding, however many there are")
    parser.add_argument("--misplaced", action="store_true", help="also hint at files that belong elsewhere")
    add_output(parser, "sarif", "github")


def run(arguments: Namespace) -> int:
    with progress_bar("Reading") as progress:
        snapshot = read_snapshot(arguments.input, arguments.since, progress, keep_texts=False)
    if arguments.update_baseline:
        return _update_baseline(arguments, snapshot)
    checked = snapshot.check_report(arguments.misplaced, arguments.no_new_exceptions)
    if len(checked.findings) > 1:
        are_hints_listed = arguments.all or arguments.format != "text" or not checked.is_survey
        with progress_bar("Reading the history"):
            checked = snapshot.active_first(checked, are_hints_listed)
    _write(arguments, snapshot, checked)
    if checked.mistakes and (arguments.format != "text" or arguments.output):
        first = checked.mistakes[0]
        warn(f"{(snapshot.path / first.path).resolve()}:{first.line}: {first.message}")
    return 2 if checked.mistakes else int(bool(checked.failing))


def _write(arguments: Namespace, snapshot: Snapshot, checked: CheckReport) -> None:
    if arguments.format == "json":
        emit_json(arguments, checked)
        return
    if arguments.format == "text":
        emit(arguments, report.check_text(checked, arguments.since, arguments.all))
        return
    from archline.report import sarif_and_github

    prefix = "/".join(snapshot.path.relative_to(snapshot.repository or snapshot.path).parts)
    if arguments.format == "github":
        summary = report.summary(checked, arguments.since)
        emit(
            arguments, "\n".join([*sarif_and_github.github(report.with_exceptions(checked), prefix), summary])
        )
    else:
        emit_json(arguments, sarif_and_github.sarif(checked.findings, prefix, VERSION))
        if missing := unseen_sentence(checked.unread, checked.unresolved):
            warn(missing)
        if checked.unsought:
            warn(report.unsought_sentence(checked.unsought))
        for reservation in report.reservations(checked):
            warn(reservation)


def _update_baseline(arguments: Namespace, snapshot: Snapshot) -> int:
    from archline.api.baseline_update import update_baseline

    warn_of_faults(snapshot)
    said = report.baseline_text(update_baseline(snapshot))
    if arguments.format == "text":
        emit(arguments, said)
    else:
        warn(said)
        _write(arguments, snapshot, replace(snapshot.check_report(), findings=[]))
    return 0
