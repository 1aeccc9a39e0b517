"""What the commands that change code share."""

import os
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from archline.api.refactorings import Refactoring
from archline.cli.options import emit
from archline.errors import ArchlineError


def apply_change(arguments: Namespace, change: Refactoring) -> Refactoring:
    """Write the change, and return it with its doubts at their new places.

    If the report could not be written, or would take the place of code, nothing changes.
    """
    if arguments.output:
        report, patch = Path(os.path.realpath(arguments.output)), change.patch
        touched = (*(each.path for each in patch.files), *(path for pair in patch.renames for path in pair))
        if any(report.is_relative_to(change.root / path) for path in touched):
            raise ArchlineError(f"{arguments.output} is part of the change; write the report elsewhere")
        emit(arguments, "")
    change.apply()
    return replace(change, doubts=change.doubts_once_applied)
