"""Maps a build's output, such as `dist/a.js`, back to its source. The output need not exist."""

from collections.abc import Iterator

from archline.graph.paths import is_within, join
from archline.languages.protocol import View
from archline.languages.typescript import package_json, tsconfig
from archline.languages.typescript.suffix_lookup import any_file, is_asset, stem_of

_CONFIGS = (
    "tsconfig.json",
    "tsconfig.build.json",
    "tsconfig.lib.json",
    "tsconfig.esm.json",
    "tsconfig.cjs.json",
)
_SOURCE_FOLDERS = ("src", "source", "src/lib", "lib", "")
_OUTPUT_FOLDERS = frozenset({"dist", "build", "out", "output", "distribution"})
_POSSIBLE_OUTPUT_FOLDERS = _OUTPUT_FOLDERS | {
    "lib",
    "es",
    "esm",
    "cjs",
    "mjs",
    "umd",
    "commonjs",
    "types",
    "dts",
    "typings",
}


def source_of(view: View, path: str) -> str | None:
    """The source of an output file: by `outDir` and `rootDir`, or else by the usual names of folders."""
    if is_asset(path):
        return None
    package_folders = view.memo(package_json.enclosing, path)
    # A `package.json` that only sets `type`, as in `dist/esm`, makes no package.
    package_folder = next((each for each in package_folders if view.memo(package_json.load, each).name), "")
    for stem in _stems(view, package_folder, stem_of(path)):
        if found := any_file(view, stem) or any_file(view, join(stem, "index")):
            return found
    return None


def main_source(view: View, package_folder: str) -> str | None:
    """The source of a package's entry, for when a bundler has given that another name."""
    return next(
        filter(None, (any_file(view, join(package_folder, join(each, "index"))) for each in _SOURCE_FOLDERS)),
        None,
    )


def is_output(package_folder: str, path: str) -> bool:
    """Is the path in an output folder of the package, such as `dist`?"""
    return below(path, package_folder).partition("/")[0] in _OUTPUT_FOLDERS


def _stems(view: View, package_folder: str, stem: str) -> Iterator[str]:
    """The paths, less any suffix, at which the source of an output file may be."""
    conventional = [join(package_folder, each) for each in _SOURCE_FOLDERS]
    for output, source in view.memo(declared_outputs, package_folder):
        if is_within(stem, output):
            for folder in conventional if source is None else [source]:
                yield join(folder, below(stem, output))
    parts = below(stem, package_folder).split("/")
    # A folder such as `lib` holds sources if it is there at all.
    if parts[0] in _OUTPUT_FOLDERS or (
        parts[0] in _POSSIBLE_OUTPUT_FOLDERS and not view.is_folder(join(package_folder, parts[0]))
    ):
        for depth in range(1, min(4, max(2, len(parts)))):  # As in `dist/esm/browser/`.
            if depth == 1 or parts[depth - 1] in _POSSIBLE_OUTPUT_FOLDERS | {"src"}:
                yield from (join(folder, "/".join(parts[depth:]) or "index") for folder in conventional)


def declared_outputs(view: View, package_folder: str) -> list[tuple[str, str | None]]:
    """Each output folder of a package's configurations, the deepest first, with its `rootDir`."""
    paths = [path for name in _CONFIGS if view.text(path := join(package_folder, name)) is not None]
    configs = [
        view.memo(tsconfig.load, each) for path in paths for each in view.memo(tsconfig.projects, path)
    ]
    pairs = [
        (output, config.source_folder)
        for config in configs
        for output in config.output_folders
        if not is_within(package_folder, output)
    ]
    return sorted(dict.fromkeys(pairs), key=lambda pair: -len(pair[0]))


def below(path: str, folder: str) -> str:
    return path[len(folder) :].lstrip("/")
