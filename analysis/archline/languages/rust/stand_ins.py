"""What may rightly stand in for a module or a crate whose file has gone."""

import re
import tomllib
from collections.abc import Callable

from archline.graph.imports import Link
from archline.graph.paths import ancestors, join
from archline.languages.rust.cargo_toml import dependency_entries, identifier
from archline.languages.rust.crates import BUILT_IN_CRATES
from archline.languages.rust.roles_and_suffixes import MANIFEST

_LOCK = "Cargo.lock"
_STANDARD_MODULES = (
    "collections",
    "env",
    "fs",
    "io",
    "net",
    "os",
    "path",
    "process",
    "sync",
    "thread",
    "time",
)


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """Does the path now start at a crate from outside, which the manifest declares?"""
    crate = link.module.partition(".")[0]
    manifest = next(filter(None, (text(join(folder, MANIFEST)) for folder in ancestors(importer))), None)
    if link.unresolved:
        return False
    # The name can be one that an import gives to an outside module, as `io` is after `use std::io`.
    if crate in BUILT_IN_CRATES:
        return True
    if manifest is None:
        # Another build tool may supply the crate. If the file is still there, only its manifest was lost.
        return text(lost) is None
    return _declares(manifest, crate)


def _declares(manifest: str, crate: str) -> bool:
    try:
        return any(identifier(key) == crate for _, key, _ in dependency_entries(tomllib.loads(manifest)))
    except (ValueError, RecursionError):
        return True  # The manifest has a finding of its own.


def knows_package(text: Callable[[str], str | None], importer: str, name: str) -> bool:
    crate, _, inner = name.partition(".")
    if crate in BUILT_IN_CRATES:
        return not inner or inner in _STANDARD_MODULES
    manifests, locks = (
        filter(None, (text(join(folder, each)) for folder in ancestors(importer)))
        for each in (MANIFEST, _LOCK)
    )
    locked = (identifier(each) for lock in locks for each in re.findall(r'(?m)^name = "(.*)"', lock))
    return any(_declares(manifest, name) for manifest in manifests) or name in locked
