"""Chooses among files that declare one name where several can count: overloads, platforms and flavours."""

import re
from collections.abc import Sequence

from msgspec import Struct

from archline.languages.java import class_path
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.dialect import Declarers
from archline.languages.protocol import View

_PURPOSE = re.compile(
    r"^(?:main|test(?:Fixtures)?|androidTest)|(?:Main|(?:Unit|Instrumented|Host|Device)?Test)$"
)
# Some multiplatform builds keep `jvm/src` and `jvm/test` in place of `src/jvmMain` and `src/jvmTest`.
_PLATFORM_FIRST = re.compile(r"([^/]+)/(?:src|test)(?:/|$)")
_PLATFORMS = {
    "jvm": re.compile(r"jvm|android|desktop|jdk"),
    "web": re.compile(r"js|wasm|web"),
    "native": re.compile(r"native|apple|darwin|ios|macos|tvos|watchos|linux|mingw|posix|unix"),
}


class _Target(Struct, frozen=True):
    """What a source set is compiled for."""

    variant: str  # Such as `jvm` for `jvmTest`, or `demo`. It is empty if all variants share the set.
    platform: str  # A key of `_PLATFORMS`, or empty if its name does not say.


def variants(view: View, root: str, package: str, name: str, paths: Sequence[str]) -> Declarers | None:
    """Those that count as seen from a source root, the best first."""
    own, target = view.memo(class_path.source_set, root), view.memo(_target, root)
    ranked = class_path.ranked(view, root, package, name, paths)
    if not ranked:
        return None
    best_rank, best = ranked[0]
    is_reachable = best_rank[0] < class_path.OFF_CLASS_PATH
    may_be_meant = is_reachable or bool(package and not own.has_build)
    roots = {path: view.memo(class_path.source_root, path, package) for _, path in ranked}
    sets = {path: view.memo(class_path.source_set, each) for path, each in roots.items()}
    if len(ranked) == 1:
        chosen = [best]
    elif not is_reachable or set(roots) <= set(view.providers(summary.type_key(class_path.FAMILY, name))):
        if any(rank == best_rank and sets[path].module != sets[best].module for rank, path in ranked):
            return Declarers((), may_be_meant)
        chosen = [path for path in roots if sets[path].module == sets[best].module]
    else:
        chosen = [path for rank, path in ranked if rank[0] < class_path.OFF_CLASS_PATH]
        # Each module's tests may have a helper of one name.
        chosen = [
            path for path in chosen if sets[path].module == own.module or not sets[path].is_test
        ] or chosen
    targets = {path: view.memo(_target, roots[path]) for path in chosen}
    return Declarers(_for_target(target, targets), may_be_meant)


def _for_target(own: _Target, targets: dict[str, _Target]) -> tuple[str, ...]:
    """Shared code uses every variant. A variant uses what is shared, and its own or its platform's."""
    shared = [path for path, each in targets.items() if not each.variant]
    same = [path for path, each in targets.items() if each.variant and each.variant == own.variant]
    others = [
        path
        for path, each in targets.items()
        if each.variant and (not own.platform or each.platform in ("", own.platform))
    ]
    return (*same, *shared) if same else (*shared, *others)


def _target(view: View, root: str) -> _Target:
    source_set = view.memo(class_path.source_set, root)
    if source_set.name == root:
        found = _PLATFORM_FIRST.match(root.removeprefix(source_set.module).lstrip("/"))
        variant = found[1] if found and found[1] != "src" else ""
    else:
        variant = _PURPOSE.sub("", source_set.name).lower()
    # A source set with no variant in its name, such as `main`, belongs to a module for the JVM alone.
    platform = next((name for name, pattern in _PLATFORMS.items() if pattern.match(variant or "jvm")), "")
    return _Target("" if variant.startswith("common") else variant, platform)
