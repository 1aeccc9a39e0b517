"""Writes files so that a failure leaves the old state, and two writers do not undo each other.

The new content goes into a *draft* beside the file, which then takes the file's place in one step.
"""

import errno
import os
import signal
import stat
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from archline.errors import ArchlineError

_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
# Windows refuses to replace a file while anyone reads it. These are the seconds between attempts.
_PAUSES = (0.01, 0.03, 0.1, 0.3, 1) if sys.platform == "win32" else ()


def write_file(path: Path, data: bytes) -> None:
    """Create or replace a file, keeping its mode and any symbolic link. A pipe or device is written to."""
    with _naming(path):
        if (stream := _stream_at(path)) is None:
            write_files({path: data})
        else:
            _send(stream, data)


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Create or replace regular files: all of them, or after a failure, none."""
    with _signals_held(), ExitStack() as cleanup, ExitStack() as undo:
        ready = []
        for path, data in contents.items():
            with _naming(path):
                real, backup = _real(path), None
                # The way back is drafted too, as it must not need room on a disk that has filled up.
                if len(contents) > 1 and real.exists():
                    backup = cleanup.enter_context(_draft_of(real, real.read_bytes()))
                ready.append((path, cleanup.enter_context(_draft_of(real, data)), backup))
        for path, draft, backup in ready:
            with _naming(path):
                _move(draft, _real(path))
            undo.callback(partial(_move, backup, _real(path)) if backup else _real(path).unlink)
        undo.pop_all()


def change_files(renames: Sequence[tuple[Path, Path]], contents: Mapping[Path, bytes]) -> None:
    """Rename files and folders, and then write files at their new paths. A failure undoes all of it."""
    with _signals_held(), ExitStack() as undo:
        for old, new in renames:
            with _naming(new):
                _make_folder(new.parent, undo)
                # On a disk that ignores case, the new name can be the old file's.
                if os.path.lexists(new) and not os.path.samefile(old, new):
                    raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
                _move(old, new)
                undo.callback(_move, new, old)
        for path in contents:
            with _naming(path):
                _make_folder(path.parent, undo)
        write_files(contents)
        undo.pop_all()


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir()
        undo.callback(missing.rmdir)


def create_file(path: Path, data: bytes) -> None:
    """As `write_file`, but it is an error if the file exists."""
    with _naming(path):
        if (stream := _stream_at(path)) is not None:
            _send(stream, data)
            return
        with _signals_held(), _draft_of(path, data) as draft:
            # A hard link would claim the name and fill it in one step, but not every file system has them.
            path.touch(exist_ok=False)
            try:
                _move(draft, path)
            except OSError:
                path.unlink()
                raise


@contextmanager
def locked(files: Iterable[Path], patience: float | None = None) -> Iterator[None]:
    """Wait until no other process or thread has locked any of these files, which need not exist.

    The lock is on their folders, as a file that gets replaced cannot hold one. It ends with the process.
    To wait for a folder for more than `patience` seconds is an error.
    """
    by_folder = {}
    for file in files:
        with _naming(file):
            status = _real(file).parent.stat()
        by_folder[status.st_dev, status.st_ino] = file
    with ExitStack() as locks:
        for _, file in sorted(by_folder.items()):  # All take them in one order, so none waits for ever.
            with _naming(file):
                locks.enter_context(_folder_lock(_real(file).parent, patience))
        yield


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Turn the system's error into one for the user. A closed pipe only means that its reader has left."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ArchlineError(f"cannot write {path}: {error.strerror}") from error


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _stream_at(path: Path) -> Path | int | None:
    """What to open, if this is no file to replace: a pipe, a device, or a descriptor as `/dev/stdout` is."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return None
    link = path
    while _real(link.parent) != _real(Path("/dev/fd")):
        if not link.is_symlink():
            return None if stat.S_ISREG(mode) else path
        link = link.parent / link.readlink()
    # The shell may have opened a regular file as this descriptor, and goes on writing to it.
    return int(link.name) if link.name.isdecimal() else path


def _send(stream: Path | int, data: bytes) -> None:
    with open(stream, "wb", closefd=isinstance(stream, Path)) as file:
        file.write(data)


@contextmanager
def _draft_of(path: Path, data: bytes) -> Iterator[Path]:
    """A file beside `path` that holds the data. It is deleted afterwards, unless it was moved."""
    old = path.stat() if path.exists() else None
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    if old and not os.access(path.parent, os.W_OK):
        raise PermissionError(errno.EACCES, "its folder is read-only, so it cannot be replaced safely")
    draft = path.with_name(f".archline-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if old:
                _copy_permissions(old, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    """As far as the system allows: only root can give a file away, and some file systems have no modes."""
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _move(draft: Path, path: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(pause)
    return os.replace(draft, path)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Put off a request to stop until the block has ended, so that it leaves no draft behind."""
    received: list[int] = []
    handlers = {}
    with suppress(ValueError):  # Only the main thread can set handlers.
        for each in _STOP_SIGNALS:
            handlers[each] = signal.signal(each, lambda number, _: received.append(number))
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, signal.SIG_DFL if handler is None else handler)
        for number in received:
            signal.raise_signal(number)


if sys.platform == "win32":

    @contextmanager
    def _folder_lock(folder: Path, patience: float | None) -> Iterator[None]:
        """Windows cannot lock a folder, so this holds a mutex that is named after it."""
        import ctypes
        from ctypes.wintypes import HANDLE

        kernel, status = ctypes.WinDLL("kernel32", use_last_error=True), folder.stat()
        kernel.CreateMutexW.restype = HANDLE
        mutex = HANDLE(kernel.CreateMutexW(None, False, f"archline-{status.st_dev}-{status.st_ino}"))
        if not mutex:
            raise ctypes.WinError(ctypes.get_last_error())
        try:
            if kernel.WaitForSingleObject(mutex, -1 if patience is None else int(patience * 1000)) == 0x102:
                raise TimeoutError(errno.ETIMEDOUT, os.strerror(errno.ETIMEDOUT))  # That is WAIT_TIMEOUT.
            yield
        finally:
            kernel.ReleaseMutex(mutex)
            kernel.CloseHandle(mutex)

else:

    @contextmanager
    def _folder_lock(folder: Path, patience: float | None) -> Iterator[None]:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            # `flock` has no time limit of its own.
            end = time.monotonic() + (patience or 0)
            while time.monotonic() < end:
                with suppress(BlockingIOError):
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                time.sleep(0.005)
            else:
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if patience is None else fcntl.LOCK_NB))
            yield
        finally:
            os.close(descriptor)
