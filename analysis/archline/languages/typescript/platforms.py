"""React Native's platform files: one import of `./a` loads `a.ios.ts` on iOS, and `a.web.ts` on the web."""

from archline.graph.paths import basename
from archline.languages.protocol import View
from archline.languages.typescript import package_json
from archline.languages.typescript.suffix_lookup import source_file, stem_of, suffix_of

# For each platform, the suffixes that its bundler tries, in order.
_TRIED = (
    (".ios", ".native", ""),
    (".android", ".native", ""),
    (".macos", ".native", ""),
    (".windows", ".native", ""),
    (".web", ""),
)
PLATFORMS = tuple(dict.fromkeys(suffix for tried in _TRIED for suffix in tried if suffix))


def has_platforms(view: View, package_folder: str) -> bool:
    names = ("react-native", "expo", "react-native-web")
    return any(package_json.requirement(view, package_folder, name) for name in names)


def platform_of(path: str) -> str:
    """Such as `.ios`, or else nothing."""
    suffix = suffix_of(stem_of(path))
    return suffix if suffix in PLATFORMS else ""


def plain_stem(path: str) -> str:
    return stem_of(path).removesuffix(platform_of(path))


def variants(view: View, path: str, specifier: str, target: str) -> list[str]:
    """All that a specifier in the file may load, given one file that it leads to.

    A file that is itself for one platform loads only that platform's, so no cycle runs across two.
    """
    if len(files := view.memo(_files, target)) < 2:
        return [target]
    own = platform_of(path)
    is_named_in_full = platform_of(target) and platform_of(target) == platform_of(basename(specifier))
    if is_named_in_full or plain_stem(target) == plain_stem(path):
        return [target]
    chosen = {
        next((files[each] for each in tried if each in files), None) for tried in _TRIED if own in tried
    }
    return [file for suffix, file in files.items() if file in chosen or not own] or [target]


def _files(view: View, target: str) -> dict[str, str]:
    """The file and its siblings, by platform."""
    stem = plain_stem(target)
    found = ((suffix, source_file(view, stem + suffix)) for suffix in ("", *PLATFORMS))
    return {suffix: file for suffix, file in found if file}
