"""One workspace folder: its findings follow each edit, and its structure follows from the worker."""

import gc
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import count
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from archline.api.analysis.architecture import Architecture
from archline.api.live_project import Affected, Codebase, LiveProject, Users, is_rewritable, is_source
from archline.api.results import Finding
from archline.errors import ArchlineError
from archline_server.client import Client
from archline_server.collector import Leftovers, collect_everything, collector_paused
from archline_server.diagnostics import Publisher
from archline_server.disk_changes import POLL_SECONDS, DiskChanges
from archline_server.documents import uri_below, uri_of
from archline_server.history_follower import HistoryFollower
from archline_server.pauses import InPause
from archline_server.worker_client import JobResult, JobSettings, Worker

if TYPE_CHECKING:
    from archline_server.cures import Cures
    from archline_server.plans import Plans

_WORTH_WARMING = 2500  # Files. For fewer, the first analysis ends sooner without the compiled kernels.
_SECONDS_BETWEEN_TRIES = 5
_SECONDS_OF_PROBATION = 60
_SECONDS_FOR_A_STORED_ANALYSIS = 0.2
_SECONDS_BEFORE_CURES = 0.5
_SECONDS_BEFORE_THE_MAP = 0.3  # Longer than the time between two keys, as making a map competes with them.
_SECONDS_BEFORE_COLLECTING = 2
_keys = count()
_log = logging.getLogger(__name__)


class Session:
    """An edit to a source is checked at once, on the caller's thread. Whatever may take long, and any edit
    that arrives meanwhile, is done on the session's own. Requests read `codebase` and `architecture`.
    """

    def __init__(
        self,
        client: Client,
        worker: Worker,
        folder: Path,
        uri: str,
        owner: Callable[[Path], "Session | None"],
    ) -> None:
        self.folder, self.uri = folder, uri
        self.project: LiveProject | None = None
        self.codebase, self.users = Codebase(), Users({})
        self.architecture: Architecture | None = None
        self.history = HistoryFollower(lambda: client.notify_of_change(uri))
        self.publisher = Publisher(client, self.uri_of, lambda file: owner(file) is self)
        self._client, self._worker, self._key = client, worker, next(_keys)
        self.busy = threading.Lock()  # Held by whatever uses the project.
        self._wanted = threading.Event()
        self.moment = object()  # Another one whenever the project changes, or is about to.
        self.disk_moment = object()  # Another one whenever its files or commits change on disk.
        self._to_cure: Path | None = None  # The file that was edited last, if it has a failing finding.
        self._curing = InPause(_SECONDS_BEFORE_CURES, self._cure_ahead)
        # The map holds lines, names and findings, which change without a word from the worker.
        self._telling_the_map = InPause(_SECONDS_BEFORE_THE_MAP, lambda: client.notify_of_change(uri))
        self._leftovers = Leftovers()
        self._collecting = InPause(_SECONDS_BEFORE_COLLECTING, self._leftovers.free)
        self._edits: dict[Path, str | None] = {}
        self._tasks: list[Callable[[LiveProject], None]] = []
        self._results: list[JobResult | None] = []
        self._has_answer = threading.Event()  # From the worker, since the project was loaded.
        self._disk = DiskChanges(
            self._wanted.set, lambda message: client.tell(message, types.MessageType.Warning)
        )
        self._loading = ExitStack()
        self._failure: str | None = None  # Why the project cannot be loaded. The next change tries again.
        self._failed_at = -inf
        self._reference_notice: str | None = None  # As last told to the user.
        self._needs_publishing = self._is_closed = self._has_worker_failed = False
        self._loads = self._settled_loads = 0
        self._is_checked_anew = self._is_history_stale = False

    def start(self) -> None:
        self._wanted.set()
        threading.Thread(target=self._work, daemon=True).start()
        for each in (self._curing, self._telling_the_map, self._collecting):
            each.start()

    def close(self) -> None:
        self._is_closed = True
        self._note_change()
        for each in (self._curing, self._telling_the_map, self._collecting):
            each.stop()
        self._wanted.set()

    def uri_of(self, file: Path) -> str:
        document = self._client.open_files.get(file)
        return document.uri if document else uri_of(self.uri, self.folder, file)

    def uris_of(self, project: LiveProject, paths: list[str]) -> list[str]:
        """As `uri_of` gives them. A `Path` is slow to make, so most files get none."""
        opened = set(map(project.path_of, list(self._client.open_files)))
        prefix = f"{folder}/" if (folder := project.path_of(self.folder)) else ""
        return [
            uri_below(self.uri, path.removeprefix(prefix))
            if path.startswith(prefix) and path not in opened
            else self.uri_of(project.root / path)
            for path in paths
        ]

    def edit(self, file: Path, text: str | None) -> None:
        """The file's text in the editor, or None when it is closed."""
        self._edits[file] = text
        self._note_change()
        if self.project and is_source(file) and self.busy.acquire(blocking=False):
            try:
                self._guarded(self._take_edits)
            finally:
                self.busy.release()
        else:
            self._wanted.set()

    def note(self, file: Path) -> None:
        """The file is known to have changed on disk."""
        self._disk.note(str(file))

    def later(self, task: Callable[[LiveProject], None]) -> None:
        """Run a task where it has the project to itself. The user is told if it cannot be done."""
        self._tasks.append(task)
        self._wanted.set()

    @contextmanager
    def project_alone(self) -> Iterator[LiveProject]:
        """For a request on another thread. Edits wait meanwhile."""
        with self.busy:
            self._guarded(self._take_edits)
            if self.project is None:
                raise ArchlineError("the project is still being read")
            yield self.project

    @contextmanager
    def imagining(self) -> Iterator[None]:
        """For work that imagines other states. A full collection frees them in the next pause."""
        self._leftovers.make_room()
        try:
            yield
        finally:
            self._collecting.note_change(is_wanted=True)

    @cached_property
    def cures(self) -> "Cures":
        from archline_server.cures import Cures  # The rewriters load only once there is something to cure.

        return Cures(self._client, self)

    @cached_property
    def plans(self) -> "Plans":
        from archline_server.plans import Plans

        return Plans(self._client, self)

    def is_at(self, moment: object) -> bool:
        return moment is self.moment and not self._edits

    def republish(self) -> None:
        self._needs_publishing = True
        self._wanted.set()

    def _note_change(self, shows_on_map: bool = False) -> None:
        self.moment = object()
        self._curing.note_change(is_wanted=self._to_cure is not None)
        self._collecting.note_change(is_wanted=False)
        self._telling_the_map.note_change(is_wanted=shows_on_map and self._client.options.notify)

    def _cure_ahead(self) -> None:
        """Have the quick fixes ready by the time that the user has read a finding and asks for them."""
        if (file := self._to_cure) and (findings := self._failing_in(file)):
            self.cures.prepare(findings)

    def _failing_in(self, file: Path) -> list[Finding]:
        return [each for each in self.publisher.shown(file) if each.severity != "hint" and not each.known]

    def _work(self) -> None:
        while True:
            self._wanted.wait(POLL_SECONDS)
            self._disk.poll()
            if not self._wanted.is_set():
                continue
            self._wanted.clear()
            if self._is_closed:
                break
            loads = self._loads
            self._guarded(self._catch_up)
            if self._failure and self.project is None:
                # Each try leaves a workspace behind. It is frozen only if it was loaded before the fault.
                (gc.collect if self._loads == loads else collect_everything)()
                time.sleep(_SECONDS_BETWEEN_TRIES)
        with self.busy, self._loading:
            self.project, self.codebase, self.users = None, Codebase(), Users({})
            self._disk.stop()
            self._worker.forget(self._key)
            self.publisher.clear()
        collect_everything()

    def _catch_up(self) -> None:
        started = time.time()
        files, has_git_moved = self._disk.take(self.project) if self.project else ([], False)
        project = self.project or self._load()
        with self.busy:
            if project is not self.project:  # An edit met a fault meanwhile.
                return
            is_reshaped = any(not is_source(file) or file.is_dir() for file in files)
            self._take_edits()
            if files or has_git_moved:
                self.disk_moment = object()
                self._show(project.refresh(files, has_git_moved))
                self._note_change(shows_on_map=True)  # It also tells of the files that are not analysed.
            while self._tasks:
                try:
                    self._tasks.pop(0)(project)
                except ArchlineError as error:
                    self._tell_error(f"Archline: {error}")
            while self._results:
                self._take_result(project, self._results.pop(0))
            if self._needs_publishing:
                self._needs_publishing = False
                self._show(None)
            is_loaded = self._settle(project)
        if files or has_git_moved or is_loaded:
            self._disk.follow(project, started, is_reshaped or has_git_moved or is_loaded)
        self._is_history_stale |= has_git_moved or is_loaded or any(file.name == ".git" for file in files)
        if self._is_history_stale and self.architecture:  # The first lenses must not share the processor.
            self._is_history_stale = False
            self.history.read(project.root)

    def _settle(self, project: LiveProject) -> bool:
        """Get ready for the next keystroke. Returns whether the files were read anew since the last call."""
        is_loaded, self._settled_loads = self._settled_loads != self._loads, self._loads
        if self._is_checked_anew:
            self._is_checked_anew = False
            project.prepare()
            if not is_loaded:
                gc.collect()
            elif self._loads > 1:
                collect_everything()
            else:
                gc.freeze()
        return is_loaded

    def _load(self) -> LiveProject:
        self._loading.close()
        report = self._loading.enter_context(self._client.progress(f"Archline: {self.folder.name}"))

        def advance(done: int, total: int) -> None:
            if not done and total > _WORTH_WARMING and self.architecture is None:
                self._worker.warm()
            if self.project is None:
                report(done, total)

        buffers = {file: document.text.text for file, document in list(self._client.open_files.items())}
        self._has_answer.clear()
        with self.busy, collector_paused():
            project = LiveProject(self.folder, buffers, advance)
            report(1, 1)
            self.project = project
            self._show(None)
            self._take_edits()
        # Its lenses would otherwise wait while the project is made ready for edits.
        self._has_answer.wait(_SECONDS_FOR_A_STORED_ANALYSIS)
        return project

    def _take_edits(self) -> None:
        while self._edits and self.project:
            file, text = self._edits.popitem()  # In one step, as the other thread may be adding to them.
            preview = partial(self.publisher.preview, self.project, self.architecture)
            affected = self.project.edit(file, text, preview)
            path = self.project.path_of(file)
            self._show(affected if affected is None or path is None else [path, *sorted(affected - {path})])
            is_curable = text is not None and self._failing_in(file) and is_rewritable(file)
            self._to_cure = file if is_curable else None
            self._note_change(shows_on_map=bool(affected) or not is_source(file))

    def _show(self, affected: Affected | list[str]) -> None:
        project = self.project
        assert project is not None
        self._note_change()
        if affected is not None:
            self.publisher.publish(project, self.architecture, affected)
        nodes, options, is_whole = project.take_changes()
        self._loads += is_whole
        if nodes or options or is_whole:
            sources = project.loaded.root / project.analysed_scope.folder
            settings = JobSettings(options, sources) if options else None
            self._worker.submit(self._key, nodes, settings, is_whole, self._receive)
        if project.reference_notice != self._reference_notice:
            self._reference_notice = project.reference_notice
            if self._reference_notice:
                self._client.tell(f"Archline: {self._reference_notice}", types.MessageType.Warning)
        if affected is None:
            self.users, self.codebase, self._is_checked_anew = project.users, project.codebase, True
            self.publisher.publish_all(project, self.architecture, is_checked_anew=True)
            self._client.announce_change(self.uri)
        else:
            self.publisher.publish_problems(project, self.architecture)

    def _receive(self, result: JobResult | None) -> None:
        self._results.append(result)
        self._has_answer.set()
        self._wanted.set()

    def _take_result(self, project: LiveProject, result: JobResult | None) -> None:
        self._loading.close()
        had_failed, self._has_worker_failed = self._has_worker_failed, result is None
        if result is None:
            if not had_failed:
                self._tell_error("Archline could not find the structure; see its log.")
            return
        self.architecture = result.architecture.from_root(project.analysed_scope)
        announce = self._client.announce_change if result.has_new_lenses else self._client.notify_of_change
        announce(self.uri)
        project.set_fault("method", ArchlineError(*result.fault) if result.fault else None)
        self.publisher.publish_all(project, self.architecture, is_checked_anew=False)

    def _guarded(self, step: Callable[[], None]) -> None:
        """After a fault the state is in doubt, so the project is loaded anew: at once, unless it recurs."""
        try:
            step()
        except BrokenPipeError:
            self._is_closed = True
        except Exception as error:
            _log.exception("Failed in %s", self.folder)
            failed_before, self._failed_at = self._failed_at, time.monotonic()
            was_working = (
                self.architecture is not None and self._failed_at - failed_before > _SECONDS_OF_PROBATION
            )
            self.project, self.architecture = None, None
            self._note_change(shows_on_map=True)
            self._worker.forget(self._key)
            self._loading.close()
            reason = str(error) if isinstance(error, ArchlineError) else f"{error!r}; see its log"
            if was_working:
                self._wanted.set()
            elif reason != self._failure:
                self._tell_error(f"Archline cannot analyse {self.folder}: {reason}")
            self._failure = None if was_working else reason

    def _tell_error(self, message: str) -> None:
        self._client.tell(message, types.MessageType.Error)
