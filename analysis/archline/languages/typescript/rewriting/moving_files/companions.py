"""Finds the files that work only beside another, and so must move with it."""

from collections.abc import Iterator, Mapping

from archline.graph.paths import basename, join, parent
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript.platforms import PLATFORMS, plain_stem, platform_of
from archline.languages.typescript.resolution import importer_of
from archline.languages.typescript.rewriting.specifiers.targets import is_source
from archline.languages.typescript.suffix_lookup import is_declaration, stem_of, suffix_of

_DECLARED = {".js": ".d.ts", ".jsx": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_SCRIPTS = (".ts", ".tsx", ".js", ".jsx")


def with_companions(sources: Sources, moves: Mapping[str, str]) -> dict[str, str]:
    files, every = sources.files(), dict(moves)
    waiting = list(moves)
    for path in waiting:
        for old, new in (*_companions(path, every[path]), *_for_other_platforms(sources, path, every[path])):
            if old in files and old not in every:
                if new in files or new in every.values():
                    raise Refusal(f"{old} belongs with {path}, and {new} already exists")
                every[old] = new
                waiting.append(old)
    return every


def _companions(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The paths that a companion could have, before and after."""
    stem, new_stem = stem_of(old), stem_of(new)
    if is_declaration(old):
        yield from ((stem + end, new_stem + end) for end in _DECLARED if old.endswith(_DECLARED[end]))
        return
    if suffix_of(old) in _DECLARED and suffix_of(new) in _DECLARED:
        yield stem + _DECLARED[suffix_of(old)], new_stem + _DECLARED[suffix_of(new)]
    yield f"{old}.d.ts", f"{new}.d.ts"
    yield _typed_asset(old), _typed_asset(new)
    if is_source(old):
        yield _inside("__snapshots__", f"{old}.snap"), _inside("__snapshots__", f"{new}.snap")
        for end in _SCRIPTS:
            yield _inside("__mocks__", stem + end), _inside("__mocks__", new_stem + end)


def _for_other_platforms(sources: Sources, old: str, new: str) -> Iterator[tuple[str, str]]:
    """React Native picks among `a.ts`, `a.ios.ts` and the rest. Elsewhere `a.web.ts` may stand alone."""
    if not is_source(old) or is_declaration(old) or platform_of(old) != platform_of(new):
        return
    if not platform_of(old) or sources.view.memo(importer_of, old).has_platforms:
        for ending in (platform + end for platform in ("", *PLATFORMS) for end in _SCRIPTS):
            if platform_of(f"_{ending}") != platform_of(old):
                yield plain_stem(old) + ending, plain_stem(new) + ending


def _typed_asset(path: str) -> str:
    """As `a.d.css.ts` describes `a.css`."""
    return f"{path.removesuffix(suffix_of(path))}.d{suffix_of(path)}.ts"


def _inside(folder: str, path: str) -> str:
    return join(parent(path), join(folder, basename(path)))
