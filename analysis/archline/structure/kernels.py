"""Runs a kernel, written once, as plain Python for a small job and through numba for a large one.

    def total(values: Floats, sums: Floats) -> None: ...
    sums = floats(len(values))
    run(total, values, sums, steps=len(values))

A kernel is a module-level function. It takes numbers, `array.array`s and tuples (named or not) of these,
writes into the arrays, and returns a number or nothing. It may call `math`, `len`, `range`, `min`, `max`,
`abs`, and other such functions by their bare names. So that both ways give the same result, it allocates
nothing (no list, slice or string), never divides by zero, and keeps integers within their array's type.
Give each argument the same type on every call, as each mix of types is compiled anew.
"""

import sys
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

from archline.caches import cache_folder

Ints = MutableSequence[int]
Floats = MutableSequence[float]
Result = TypeVar("Result")
Kernel = Callable[..., Any]

# Plain Python takes about this many inner-loop steps in the time that numba takes to load.
STEPS_WORTH_COMPILING = 4_000_000

# Without reference counts, passing arrays to a helper costs nothing.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

_forced: ContextVar[bool | None] = ContextVar("forced", default=None)
_steps_asked: Counter[Kernel] = Counter()
_being_compiled: list[Path] = []  # The cache folder that is being filled just now, if one is.
_loaded: dict[tuple[Kernel, object], Kernel] = {}


def ints(content: int | Iterable[int]) -> "array[int]":
    """An array of the given values, or of that many zeros."""
    return array("i", [0]) * content if isinstance(content, int) else array("i", content)


def floats(content: int | Iterable[float]) -> "array[float]":
    """An array of the given values, or of that many zeros."""
    return array("d", [0.0]) * content if isinstance(content, int) else array("d", content)


def run(kernel: Callable[..., Result], *arguments: object, steps: float) -> Result:
    """Call the kernel. `steps` is a rough count of its inner-loop turns, which decides whether to compile.

    Steps add up over calls, so many small jobs are compiled in the end, and a loaded kernel stays in use.
    """
    _steps_asked[kernel] += int(min(steps, STEPS_WORTH_COMPILING))
    wanted = _forced.get()
    if wanted is None:
        wanted = _steps_asked[kernel] >= STEPS_WORTH_COMPILING
    if wanted and can_compile():
        _steps_asked[kernel] = STEPS_WORTH_COMPILING
        return cast(Result, _run_compiled(kernel, arguments))
    return cast(Result, _run_plain(kernel, arguments))


def expect(kernel: Kernel, steps: float) -> None:
    """Announce calls with this many steps in all. If those repay compiling, even the first is compiled."""
    if _steps_asked[kernel] + steps >= STEPS_WORTH_COMPILING:
        _steps_asked[kernel] = STEPS_WORTH_COMPILING


@contextmanager
def compiling(wanted: bool = True) -> Iterator[None]:
    """Force every job inside to be compiled, or not. Compiling a tiny job loads its kernel ahead of need."""
    token = _forced.set(wanted)
    try:
        yield
    finally:
        _forced.reset(token)


def is_compiling() -> bool:
    """Whether a kernel that the cache lacks is being compiled, which takes seconds. Any thread may ask."""
    return bool(_being_compiled)


@cache
def can_compile() -> bool:
    """Whether numba is installed and works. This imports it."""
    try:
        import numba
    except (ImportError, OSError):
        return False
    return not numba.config.DISABLE_JIT


def _converted(value: Any, convert: Callable[["array[Any]"], object]) -> Any:
    if isinstance(value, array):
        return convert(value)
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(_converted(part, convert) for part in value)
    return value


def _run_plain(kernel: Kernel, arguments: tuple[object, ...]) -> object:
    # Lists are faster to index than arrays, which box every number that they hand out.
    copies: dict[int, tuple[array[Any], list[Any]]] = {}
    lists = _converted(arguments, lambda values: copies.setdefault(id(values), (values, values.tolist()))[1])
    result = kernel(*lists)
    for values, copy in copies.values():
        values[:] = array(values.typecode, copy)
    return result


def _run_compiled(kernel: Kernel, arguments: tuple[object, ...]) -> object:
    import numba
    import numpy

    views = _converted(arguments, lambda values: numpy.frombuffer(values, values.typecode))
    shape = _shape(arguments)
    if (kernel, shape) not in _loaded:
        with _without_blas():
            _loaded[kernel, shape] = _compile(kernel, tuple(map(numba.typeof, views)))
    return _loaded[kernel, shape](*views)


@contextmanager
def _without_blas() -> Iterator[None]:
    """Have numba take SciPy's linear algebra to be missing. No kernel needs it, and it is large to load."""
    name = "scipy.linalg.cython_blas"
    sys.modules.setdefault(name, cast(Any, None))
    try:
        yield
    finally:
        if name in sys.modules and sys.modules[name] is None:
            del sys.modules[name]


def _shape(value: object) -> object:
    """What tells one compiled version from another. It is far cheaper to work out than numba's types."""
    if isinstance(value, tuple):
        return type(value), *map(_shape, value)
    return value.typecode if isinstance(value, array) else type(value)


def _functions(kernel: Kernel) -> list[Kernel]:
    """The kernel, then every function that it reaches."""
    found = [kernel]
    for function in found:
        for name in function.__code__.co_names:
            value = function.__globals__.get(name)
            if isinstance(value, FunctionType) and value not in found:
                found.append(value)
    return found


@cache
def _register(helper: Kernel) -> None:
    from numba.extending import register_jitable

    # Left as calls, helpers that take tuples of arrays make the search nearly three times slower.
    register_jitable(forceinline=True, **_OPTIONS)(helper)


def _compile(kernel: Kernel, signature: tuple[object, ...]) -> Kernel:
    import numba

    functions = _functions(kernel)
    for helper in functions[1:]:
        _register(helper)
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(kernel)
    # A cache can fail in any way. A true fault in the kernel is raised again below.
    with suppress(Exception), _cache_in(_folder_for(functions, signature)):
        compiled.enable_caching()
        compiled.compile(signature)
    if not compiled.signatures:
        compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(kernel)
        compiled.compile(signature)
    return cast(Kernel, compiled)


def _digest(parts: Iterable[bytes]) -> str:
    from hashlib import sha256

    return sha256(b"\0".join(parts)).hexdigest()[:16]


def _folder_for(functions: list[Kernel], signature: tuple[object, ...]) -> Path:
    """Named after every source file involved, as numba would notice a change in the kernel's own alone."""
    import numba

    files = sorted({function.__code__.co_filename for function in functions})
    fields = [getattr(argument, "fields", ()) for argument in signature]
    setting = repr((files, signature, fields, _OPTIONS, numba.__version__, sys.version))
    version = _digest([setting.encode(), *(Path(file).read_bytes() for file in files)])
    return cache_folder() / "kernels" / f"{functions[0].__name__}-{version}"


@contextmanager
def _cache_in(folder: Path) -> Iterator[None]:
    """Point numba at the folder, emptied if damaged: it would run whatever machine code it found there."""
    import shutil
    from tempfile import TemporaryFile

    import numba

    def checksum() -> bytes:
        return _digest(file.read_bytes() for file in sorted(folder.rglob("*.nb[ic]"))).encode()

    checksum_file = folder / "checksum"
    if folder.exists() and not (checksum_file.exists() and checksum_file.read_bytes() == checksum()):
        shutil.rmtree(folder)
    folder.mkdir(parents=True, exist_ok=True)
    # Given a folder that it cannot write to, numba would write beside our source.
    TemporaryFile(dir=folder).close()
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    _being_compiled[:] = [] if checksum_file.exists() else [folder]
    try:
        yield
    finally:
        numba.config.CACHE_DIR = before
        _being_compiled.clear()
    if not checksum_file.exists() or checksum_file.read_bytes() != checksum():
        checksum_file.write_bytes(checksum())
