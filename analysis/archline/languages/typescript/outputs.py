"""From a built file, which may not be there, back to its source."""

from collections.abc import Iterator

from archline.graph.paths import is_within, join
from archline.languages.protocol import View
from archline.languages.typescript import packages, tsconfig
from archline.languages.typescript.files import any_file, is_asset, stem_of

_CONFIGS = (
    "tsconfig.json",
    "tsconfig.build.json",
    "tsconfig.lib.json",
    "tsconfig.esm.json",
    "tsconfig.cjs.json",
)
_SOURCE_FOLDERS = ("src", "source", "src/lib", "lib", "")
_BUILT = frozenset({"dist", "build", "out", "output", "distribution"})
_MAYBE_BUILT = _BUILT | {"lib", "es", "esm", "cjs", "mjs", "umd", "commonjs", "types", "dts", "typings"}


def source_of(view: View, path: str) -> str | None:
    """By `outDir` and `rootDir`, or else by the usual names of folders."""
    if is_asset(path):
        return None
    homes = view.memo(packages.enclosing, path)
    # A `package.json` that only sets `type`, as in `dist/esm`, makes no package.
    home = next((each for each in homes if view.memo(packages.load, each).name), "")
    for stem in _stems(view, home, stem_of(path)):
        if found := any_file(view, stem) or any_file(view, join(stem, "index")):
            return found
    return None


def main_source(view: View, home: str) -> str | None:
    """The source of a package's entry, for when a bundler has given that another name."""
    return next(
        filter(None, (any_file(view, join(home, join(each, "index"))) for each in _SOURCE_FOLDERS)), None
    )


def is_built(home: str, path: str) -> bool:
    return _below(path, home).partition("/")[0] in _BUILT


def _stems(view: View, home: str, stem: str) -> Iterator[str]:
    conventional = [join(home, each) for each in _SOURCE_FOLDERS]
    for output, source in view.memo(_declared, home):
        if is_within(stem, output):
            for folder in conventional if source is None else [source]:
                yield join(folder, _below(stem, output))
    parts = _below(stem, home).split("/")
    # A folder such as `lib` holds sources if it is there at all.
    if parts[0] in _BUILT or (parts[0] in _MAYBE_BUILT and not view.is_folder(join(home, parts[0]))):
        for depth in range(1, min(4, max(2, len(parts)))):  # As in `dist/esm/browser/`.
            if depth == 1 or parts[depth - 1] in _MAYBE_BUILT | {"src"}:
                yield from (join(folder, "/".join(parts[depth:]) or "index") for folder in conventional)


def _declared(view: View, home: str) -> list[tuple[str, str | None]]:
    """Each output folder of a package's configurations, the deepest first, with its `rootDir`."""
    paths = [path for name in _CONFIGS if view.text(path := join(home, name)) is not None]
    configs = [
        view.memo(tsconfig.load, each) for path in paths for each in view.memo(tsconfig.projects, path)
    ]
    pairs = [
        (output, config.source_folder)
        for config in configs
        for output in config.output_folders
        if not is_within(home, output)
    ]
    return sorted(dict.fromkeys(pairs), key=lambda pair: -len(pair[0]))


def _below(path: str, folder: str) -> str:
    return path[len(folder) :].lstrip("/")
