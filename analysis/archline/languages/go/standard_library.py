"""The packages of Go's standard library that are imported most.

Nothing that they give is followed back to the workspace, so the scanner saves time by not recording their
uses. The list need not be complete: any other library is found to be one later. `iter` is left out, as the
types that it yields are followed.
"""

from collections.abc import Iterable

from archline.graph.imports import Import
from archline.graph.paths import basename

_COMMON = frozenset(
    """bufio bytes cmp context crypto/rand crypto/sha256 crypto/tls crypto/x509 database/sql encoding/base64
    encoding/binary encoding/hex encoding/json errors flag fmt io io/fs io/ioutil log log/slog maps math
    math/big math/rand net net/http net/http/httptest net/netip net/url os os/exec path path/filepath reflect
    regexp runtime slices sort strconv strings sync sync/atomic syscall testing time unicode unicode/utf8
    unsafe""".split()  # noqa: SIM905
)


def is_common(package: str) -> bool:
    return package in _COMMON


def standard_names(sites: Iterable[Import]) -> list[str]:
    """The names by which a file knows these packages."""
    return [str(site.extra or basename(site.module)) for site in sites if site.module in _COMMON]
