"""A workspace at one moment. Nothing that happens to the workspace afterwards shows here."""

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec import Struct

from archline.graph.codebase import Codebase
from archline.graph.paths import parent
from archline.languages.file_names import is_among_tests, is_fixture
from archline.workspace.frozen_sources import FrozenSources
from archline.workspace.query_cache import Complaint
from archline.workspace.resolver import Followed


def unusable_among(complaints: Sequence[Complaint]) -> frozenset[str]:
    """The product's manifests that have a fault which can send imports astray."""
    paths = (each.path for each in complaints if each.may_hide_imports)
    return frozenset(path for path in paths if not (is_fixture(path) or is_among_tests(parent(path))))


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
    def unusable_manifests(self) -> frozenset[str]:
        return unusable_among(self.complaints)
