"""`archline fix`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from msgspec.structs import replace

from archline.api.project import open_project
from archline.cli.changes import apply_change
from archline.cli.loading import progress_bar, warn_of_faults
from archline.cli.options import add_input, add_output, emit, emit_json
from archline.report.fix import plan_text


def configure(parser: ArgumentParser) -> None:
    add_input(parser, "a folder")
    parser.add_argument(
        "--since", metavar="REV", help="plan only for what is new since the merge base with REV"
    )
    parser.add_argument(
        "--steps", type=int, default=10, metavar="N", help="the most steps to plan (default: 10)"
    )
    parser.add_argument("--only", type=_numbers, metavar="N,N", help="take just these steps of the plan")
    parser.add_argument("--diff", action="store_true", help="show what each step changes")
    parser.add_argument("--apply", action="store_true", help="write the changes")
    add_output(parser)


def run(arguments: Namespace) -> int:
    with progress_bar("Reading") as progress:
        project = open_project(arguments.input, arguments.since, progress)
    warn_of_faults(project.snapshot())
    with progress_bar("Planning"):
        plan = project.fix(arguments.steps, only=arguments.only)
    if arguments.apply:
        plan = replace(plan, change=apply_change(arguments, plan.change))
    if arguments.format == "json":
        emit_json(arguments, plan)
    else:
        emit(arguments, plan_text(plan, arguments.apply, arguments.diff))
    return 0


def _numbers(listing: str) -> list[int]:
    try:
        return [int(number) for number in listing.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"{listing!r} is not a list of steps, such as 1,3") from None
