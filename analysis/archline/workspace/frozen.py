"""A workspace at one moment. Nothing that happens to the workspace afterwards shows here."""

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec import Struct

from archline.graph.codebase import Codebase
from archline.languages.file_names import is_fixture
from archline.workspace.frozen_sources import FrozenSources
from archline.workspace.query_cache import Complaint
from archline.workspace.resolver import Followed


def any_unusable(complaints: Sequence[Complaint]) -> bool:
    """Does one of the product's manifests have a fault that can send imports astray?"""
    return any(each.may_hide_imports and not is_fixture(each.path) for each in complaints)


class FrozenWorkspace(Struct, frozen=True):
    codebase: Codebase
    skipped: Mapping[str, str]  # The files and folders that could not be analysed, and why.
    complaints: Sequence[Complaint]  # The faults that resolution met in manifests.
    unread: Collection[str]  # The source files in languages that no reader takes.
    settings_files: Sequence[str]  # The files that can hold settings or a baseline, sorted.
    consulted: Collection[str]  # The files that resolution asked for. Only a live workspace records them.
    # Manifests, settings and overlaid files are kept. To spare memory, any other text comes from the disk.
    text: Callable[[str], str | None]
    followed: Callable[[str], Followed]
    sources: FrozenSources

    @property
    def has_unusable_manifest(self) -> bool:
        return any_unusable(self.complaints)
