"""Shares tasks between this process and others.

A worker that is late or dies only costs time, because this process then does its tasks.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, NamedTuple

_MOST_WORKERS = 7
_MOST_QUEUED = 4  # Tasks for one worker, besides the one that it is doing.
_PIPE_SIZE = 1 << 19  # It holds a whole reply, where the system lets us choose.

Work = Callable[[], Any]


class _Task(NamedTuple):
    here: Work
    # What a worker does in its place. It and its result are pickled. What tasks share here, they share there.
    there: Work
    received: Callable[[Any], Any]  # Turns the result of `there` into one like that of `here`.


class Workers:
    """Each runs the `module` as a program, which must call `serve`."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._tasks = SimpleQueue[_Task | None]()  # None ends a worker.
        self._returned = SimpleQueue[Work]()  # Each gives the result of a task that a worker took.
        self._unfinished = 0
        self.count = 0
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._most = min(cores - 1, _MOST_WORKERS)

    @property
    def waiting(self) -> int:
        """The number of tasks that no process has taken."""
        return self._tasks.qsize()

    def start(self, wanted: int) -> None:
        """Start workers until there are this many, or one for each spare core."""
        while self.count < min(wanted, self._most):
            self.count += 1
            Thread(target=self._run, daemon=True).start()

    def add(self, here: Work, there: Work, received: Callable[[Any], Any] = lambda result: result) -> None:
        self._unfinished += 1
        self._tasks.put(_Task(here, there, received))

    def results(self) -> Iterator[Any]:
        """Those of all tasks, in any order. While none has come back, this process does a task itself."""
        while self._unfinished:
            task = self._next_task() if self._returned.empty() else None
            self._unfinished -= 1
            yield task.here() if task else self._returned.get()()

    def stop(self) -> None:
        while self._next_task():
            pass
        for _ in range(self.count):
            self._tasks.put(None)

    def _next_task(self) -> _Task | None:
        try:
            return self._tasks.get_nowait()
        except Empty:
            return None

    def _run(self) -> None:
        """The thread that starts one worker, sends it tasks and collects its results."""
        from archline.workspace.processes import start_module

        taken = deque[_Task]()
        try:
            with suppress(OSError, EOFError), start_module(self._module, pipe_size=_PIPE_SIZE) as process:
                assert process.stdin and process.stdout
                try:
                    self._feed(process.stdin, process.stdout, taken)
                finally:
                    process.kill()
        finally:
            for task in taken:
                self._returned.put(task.here)

    def _feed(self, requests: IO[bytes], replies: IO[bytes], taken: deque[_Task]) -> None:
        pickled = _pickling_for_one_worker()
        _receive(replies)  # It is ready.
        while True:
            # With tasks queued, the worker need not wait for this thread. But the last ones are better
            # left to whoever is free, or this process would wait for the worker.
            while len(taken) <= min(self.waiting // (3 * self.count), _MOST_QUEUED):
                try:
                    task = self._tasks.get(block=not taken)
                except Empty:
                    break
                if task is None:
                    return
                taken.append(task)
                requests.write(pickled(task.there))
                requests.flush()
            reply = _receive(replies)
            self._returned.put(partial(_result, taken.popleft(), reply))


def _result(task: _Task, reply: Work) -> Any:
    return task.received(reply())


def _pickling_for_one_worker() -> Callable[[Work], bytes]:
    """A pickler remembers what it has sent. So an object that several tasks hold is sent only once."""
    from pickle import Pickler

    pickler = Pickler(buffer := BytesIO())

    def pickled(work: Work) -> bytes:
        buffer.seek(0)
        buffer.truncate()
        pickler.dump(work)
        return buffer.getvalue()

    return pickled


def _pickled(value: object) -> bytes:
    import pickle

    return pickle.dumps(value)


def _send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(8) + message)
    stream.flush()


def _receive(stream: IO[bytes]) -> Work:
    """What gives the next message's value. It is read whole, as each read must win the interpreter back."""
    import pickle

    size = int.from_bytes(stream.read(8))
    message = stream.read(size)
    if not size or len(message) < size:
        raise EOFError
    return lambda: pickle.loads(message)


def serve() -> None:
    """The life of a worker."""
    import gc
    from pickle import Unpickler

    from archline.workspace.processes import private_stdio

    gc.disable()
    requests, output = private_stdio()
    replies = SimpleQueue[bytes]()

    def reply() -> None:
        # In a thread of its own, so that the work goes on while a reply waits to be read.
        with suppress(OSError):
            while True:
                _send(output, replies.get())

    Thread(target=reply, daemon=True).start()
    try:
        replies.put(_pickled(None))
        next_task = Unpickler(requests).load
        while True:
            replies.put(_pickled(next_task()()))
    finally:
        # Whatever went wrong, the parent meets it too when it does the task itself.
        os._exit(0)
