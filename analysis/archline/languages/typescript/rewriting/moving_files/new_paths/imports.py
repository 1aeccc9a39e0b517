"""Works out what an import must say after a move."""

import re

from archline.graph.paths import basename, is_within, join, parent
from archline.languages.rewriting import Refusal
from archline.languages.typescript import package_json, tsconfig
from archline.languages.typescript.build_outputs import below
from archline.languages.typescript.manifests import best_key
from archline.languages.typescript.platforms import platform_of
from archline.languages.typescript.resolution import RELATIVE, importer_of
from archline.languages.typescript.rewriting.moving_files.new_paths.referring_file import (
    Referrer,
    Unsure,
    rebased,
)
from archline.languages.typescript.rewriting.moving_files.relocation import respelled
from archline.languages.typescript.rewriting.specifiers.choosing import relative_path, specifier_for
from archline.languages.typescript.rewriting.specifiers.targets import (
    is_source,
    package_of,
    split_specifier,
    target_of,
)
from archline.languages.typescript.suffix_lookup import implementation, stem_of, suffix_of, workspace_path

_ALIAS = re.compile(r"[@~#$]++/")
_GENERATED_BESIDE = ("./$types", "./$types.js")  # SvelteKit makes one for each route's folder.


def updated_specifier(referrer: Referrer, written: str, is_required: bool) -> str:
    loaders, specifier, query = split_specifier(written)
    if (target := target_of(referrer.view, referrer.path, specifier, is_required)) is None:
        return loaders + _unresolved(referrer, specifier, is_required) + query
    target = referrer.view.real(target)
    new_target = referrer.relocation.moves.get(target, target)

    def is_right(candidate: str) -> bool:
        view = referrer.after.view
        found = target_of(view, referrer.new_path, candidate, is_required)
        return found is not None and implementation(view, view.real(found)) == implementation(
            view, new_target
        )

    is_relative = RELATIVE.match(specifier) is not None
    if is_right(specifier) and (suffix_of(target) == suffix_of(new_target) or not is_relative):
        _check_declared(referrer, specifier)
        return written
    place = workspace_path(referrer.view, referrer.folder, specifier)
    if is_relative and place is not None and referrer.relocation.file_at(place) != target:
        # It goes by way of a build's output, a package's entry or a link, and should go on doing so.
        detour = relative_path(referrer.new_folder, referrer.relocation.followed(place))
        if is_right(detour):
            return loaders + detour + query
    is_across = is_relative and package_of(referrer.view, referrer.path) != package_of(referrer.view, target)
    chosen = specifier_for(
        referrer.after,
        referrer.new_path,
        new_target,
        written,
        is_required=is_required,
        may_leave_package=is_across or not is_source(referrer.path),
    )
    if platform_of(new_target) and not platform_of(specifier):  # It must go on serving every platform.
        plain = "".join(chosen.rsplit(platform_of(new_target), 1))
        shortest = plain if basename(specifier) == "index" else plain.removesuffix("/index")
        return next(filter(is_right, (shortest, plain)), chosen)
    return chosen


def _unresolved(referrer: Referrer, specifier: str, is_required: bool) -> str:
    """It names a library, a file that is yet to be generated, or a file by an alias that is not known."""
    if RELATIVE.match(specifier):
        if specifier in _GENERATED_BESIDE:
            return specifier
        if referrer.path not in referrer.relocation.sources.codebase.links and referrer.is_displaced:
            raise Unsure  # A page may only be showing code, and a bundle may have modules of its own.
        new = rebased(referrer, specifier)
    else:
        _check_declared(referrer, specifier)
        new = _by_unknown_alias(referrer, specifier)
    if new == specifier and (found := target_of(referrer.after.view, referrer.new_path, new, is_required)):
        raise Refusal(f"the import of {specifier} in {referrer.path} would lead to {found} instead")
    return new


def _check_declared(referrer: Referrer, specifier: str) -> None:
    if not referrer.is_displaced or RELATIVE.match(specifier):
        return
    name, view = package_json.split(specifier)[0], referrer.after.view
    importer = view.memo(importer_of, referrer.new_path)
    aliases = {key for config in importer.configs for key in view.memo(tsconfig.load, config).paths}
    is_aliased = best_key(aliases - {"*"}, specifier)
    is_own = view.memo(package_json.load, package_of(view, referrer.new_path)).name == name
    is_lost = _requires(referrer, name) and not package_json.requirement(view, importer.package_folder, name)
    if is_lost and not is_aliased and not is_own:
        manifest = join(importer.package_folder, package_json.MANIFEST)
        raise Refusal(f"{referrer.path} imports {name}; add that to the dependencies in {manifest} first")


def _requires(referrer: Referrer, name: str) -> bool:
    folder = referrer.view.memo(importer_of, referrer.path).package_folder
    return package_json.requirement(referrer.view, folder, name) is not None


def _by_unknown_alias(referrer: Referrer, specifier: str) -> str:
    """An alias may be computed. Its folder shows in the files that the rest fits."""
    alias, _, rest = specifier.partition("/")
    home = package_of(referrer.view, referrer.path)
    if not rest or _requires(referrer, package_json.split(specifier)[0]) or ":" in alias:
        return specifier
    is_alias = _ALIAS.match(specifier) is not None
    if is_alias and referrer.relocation.moved(home) != package_of(referrer.after.view, referrer.new_path):
        raise Refusal(f"{referrer.path} imports {specifier} by an alias that only its own package may know")
    if not any(word in rest for word in referrer.relocation.words):
        return specifier
    fits = [(file, base) for file in referrer.relocation.moves if (base := _base(file, rest)) is not None]
    fits = [(file, base) for file, base in fits if is_within(file, home)]
    if not fits:
        return specifier
    file, base = fits[0]
    if not is_alias and basename(base) != alias.lstrip("@~#$"):
        raise Unsure
    place = respelled(join(base, rest), file, referrer.relocation.moves[file])
    new_base = referrer.relocation.moved(base)
    if below(place, new_base) == rest and is_within(place, new_base):
        if new_base != base and not is_within(home, base) and referrer.relocation.moved(home) == home:
            raise Unsure  # The alias itself must change.
        return specifier
    others = (_base(other, rest) for other in referrer.relocation.files if is_within(other, home))
    if {*others} - {None} != {base} or not is_within(place, new_base) or place == new_base:
        raise Refusal(
            f"{referrer.path} seems to import {file} as {specifier}, by an alias that could not be read; "
            'add it to "paths" first'
        )
    return f"{alias}/{below(place, new_base)}"


def _base(file: str, rest: str) -> str | None:
    """The folder from which this path would name the file."""
    spellings = [
        file,
        stem_of(file),
        f"{stem_of(file)}.js",
        *[parent(file)] * (basename(stem_of(file)) == "index"),
    ]
    found = (f"/{each}".removesuffix(f"/{rest}")[1:] for each in spellings if f"/{each}".endswith(f"/{rest}"))
    return next(found, None)
