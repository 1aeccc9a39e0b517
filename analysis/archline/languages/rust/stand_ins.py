"""What may rightly stand in for a module or a crate whose file has gone."""

import tomllib
from collections.abc import Callable

from archline.graph.imports import Link
from archline.graph.paths import ancestors, join
from archline.languages.rust.conventions import MANIFEST
from archline.languages.rust.crates import BUILT_IN_CRATES
from archline.languages.rust.manifests import dependency_entries, identifier


def is_replaced(text: Callable[[str], str | None], importer: str, link: Link, lost: str) -> bool:
    """Does the path now start at a crate from outside, which the manifest declares?"""
    crate = link.module.partition(".")[0]
    manifest = next(filter(None, (text(join(folder, MANIFEST)) for folder in ancestors(importer))), None)
    if link.unresolved:
        return False
    # The name can be one that an import gives to an outside module, as `io` is after `use std::io`.
    if manifest is None or crate in BUILT_IN_CRATES:
        return True
    try:
        return any(identifier(key) == crate for _, key, _ in dependency_entries(tomllib.loads(manifest)))
    except (ValueError, RecursionError):
        return True  # The manifest has a finding of its own.
