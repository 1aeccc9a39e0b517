"""Refuses a move after which a file would be built, run or published in another way."""

import re

from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.globs import matches
from archline.languages.protocol import View
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript import package_json, tsconfig
from archline.languages.typescript.build_outputs import below, is_output, source_of
from archline.languages.typescript.manifests import read_json, strings
from archline.languages.typescript.module_lookup import package_entries
from archline.languages.typescript.resolution import importer_of
from archline.languages.typescript.rewriting.reading.top_level import module_at
from archline.languages.typescript.rewriting.specifiers.choosing import needs_endings
from archline.languages.typescript.rewriting.specifiers.targets import (
    is_module_for_node,
    is_source,
    package_of,
)
from archline.languages.typescript.suffix_lookup import is_declaration, suffix_of, workspace_path

_DECLARES_GLOBALS = re.compile(r"""^\s*declare\s+(?:global\b|module\s*["'][^.])""", re.MULTILINE)
_COMMONJS = re.compile(r"(?<![\w$.])(?:require\(|module\.exports\b|exports\.)")
_IS_MODULE = re.compile(r"^(?:import|export)\b", re.MULTILINE)


def check_build(before: Sources, after: Sources, old: str, new: str) -> None:
    """`after` has the files at their new paths, and the manifests rewritten."""
    if is_source(old):
        _check_format(before.view, after.view, old, new)
        if suffix_of(old) != suffix_of(new) and is_source(new):
            _check_new_suffix(before, after, old, new)
        _check_configuration(before, after.view, old, new)
        _check_entries(before.view, after.view, old, new)
    if (
        basename(old) == package_json.MANIFEST
        and _is_member(before.view, old)
        and not _is_member(after.view, new)
    ):
        raise Refusal(
            f"{parent(new) or new} would not be among the workspace's packages; add it to their list first"
        )
    _check_listings(before, after, old, new)


def _is_member(view: View, manifest: str) -> bool:
    return any(package_json.is_member(view, top, parent(manifest)) for top in ancestors(manifest))


def _check_format(before: View, after: View, old: str, new: str) -> None:
    if (
        is_module_for_node(before, old) != is_module_for_node(after, new)
        and suffix_of(old) == suffix_of(new) == ".js"
    ):
        raise Refusal(
            f'{old} would come under another "type" in package.json, so Node would read it otherwise'
        )
    is_reformatted = before.memo(importer_of, old).is_commonjs != after.memo(importer_of, new).is_commonjs
    is_stricter = needs_endings(after, new) and not needs_endings(before, old)
    if suffix_of(old) == suffix_of(new) and (is_reformatted or is_stricter):
        raise Refusal(f"{old} would be compiled as another kind of module at {new}")


def _check_new_suffix(before: Sources, after: Sources, old: str, new: str) -> None:
    module, moved = module_at(before, old), module_at(after, new)
    if moved.code.root.has_error and not module.code.root.has_error:
        raise Refusal(f"{old} has syntax that a {suffix_of(new)} file cannot hold, such as JSX or types")
    if moved.code.is_typescript:
        return
    was, is_now = is_module_for_node(before.view, old), is_module_for_node(after.view, new)
    if is_now and not was and not module.is_es_module and _COMMONJS.search(module.text):
        raise Refusal(f"{old} is CommonJS, and Node would read {new} as an ES module")
    if module.is_es_module and (new.endswith(".cjs") or (was and not is_now and new.endswith(".js"))):
        raise Refusal(f"{old} is an ES module, and Node would read {new} as CommonJS")


def _check_configuration(before: Sources, after: View, old: str, new: str) -> None:
    owner, new_owner = _owner(before.view, old), _owner(after, new)
    if owner is None:
        return
    if new_owner is None:
        raise Refusal(f'{owner} would no longer include {new}; add that to its "include" first')
    root = after.memo(tsconfig.load, new_owner).source_folder
    if root is not None and not is_within(new, root) and _is_under_root(before.view, owner, old):
        raise Refusal(f'{new} would be outside the "rootDir" of {new_owner}')
    if after.text(owner) is None or after.memo(tsconfig.load, owner).owns(new):
        return
    text = before.text(old) or ""
    if _DECLARES_GLOBALS.search(text) or (is_declaration(old) and not _IS_MODULE.search(text)):
        raise Refusal(f"{old} declares global names, and {owner} would no longer include it")
    root = after.memo(tsconfig.load, owner).source_folder
    if (
        root is not None
        and not is_within(new, root)
        and package_of(before.view, old) == package_of(after, new)
    ):
        for importer in sorted(before.codebase.importers.get(old, ())):
            if after.is_file(importer) and _owner(after, importer) == owner:
                raise Refusal(f'{importer} would import {new} from outside the "rootDir" of {owner}')


def _is_under_root(view: View, config: str, path: str) -> bool:
    return is_within(path, view.memo(tsconfig.load, config).source_folder or "")


def _owner(view: View, path: str) -> str | None:
    configs = view.memo(importer_of, path).configs
    return next((config for config in configs if view.memo(tsconfig.load, config).owns(path)), None)


def _check_entries(before: View, after: View, old: str, new: str) -> None:
    """A bundler builds an entry from a source that only its own settings name, so no manifest can follow."""
    folder, new_folder = package_of(before, old), package_of(after, new)
    is_same_package = (
        before.memo(package_json.load, folder).name == after.memo(package_json.load, new_folder).name
    )
    is_in_place = is_same_package and below(old, folder) == below(new, new_folder)
    if is_in_place or old not in before.memo(package_entries, folder):
        return
    is_entry = is_same_package and new in after.memo(package_entries, new_folder)
    if not is_entry or _is_bundled(after, new_folder, new):
        manifest = join(folder, package_json.MANIFEST)
        raise Refusal(
            f"{old} is an entry of {manifest}, and only the build's settings can give it another name"
        )


def _is_bundled(view: View, folder: str, source: str) -> bool:
    """Is the source, or its output, offered beside a built file whose own source is not known?"""
    package = view.memo(package_json.load, folder)
    for entries in (
        package.entries,
        *(package_json.targets(package.exports, key, None) for key in package.exports),
    ):
        places = [place for entry in entries if (place := workspace_path(view, folder, entry))]
        built = [source_of(view, place) for place in places if is_output(folder, place) and is_source(place)]
        if source in (*places, *built) and None in built:
            return True
    return False


def _check_listings(before: Sources, after: Sources, old: str, new: str) -> None:
    """A file must not drop out of the patterns in its package's manifest that it needs to be in."""
    folder, new_folder = package_of(before.view, old), package_of(after.view, new)
    manifest, new_manifest = before.view.memo(_manifest, folder), after.view.memo(_manifest, new_folder)
    inner, new_inner = below(old, folder), below(new, new_folder)
    name = join(new_folder, package_json.MANIFEST)
    effects = new_manifest.get("sideEffects", True)
    if (
        _lists(manifest.get("sideEffects"), inner, True)
        and effects is not True
        and not _lists(effects, new_inner, True)
    ):
        raise Refusal(f'"sideEffects" in {name} would not cover {new}, so a bundler could drop it')
    shipped = new_manifest.get("files")
    if folder != new_folder or manifest.get("private") or not _lists(manifest.get("files"), inner):
        return
    if not _lists(shipped, new_inner):
        for importer in sorted(
            after.codebase.importers.get(new, set()) | before.codebase.importers.get(old, set())
        ):
            if (
                after.view.is_file(importer)
                and is_within(importer, folder)
                and _lists(shipped, below(importer, folder))
            ):
                raise Refusal(f'"files" in {name} would not publish {new}, which {importer} imports')


def _manifest(view: View, folder: str) -> dict[str, object]:
    return read_json(view, join(folder, package_json.MANIFEST))


def _lists(patterns: object, path: str, names_match_anywhere: bool = False) -> bool:
    """The last pattern that matches decides."""
    verdicts = [
        not each.startswith("!") for each in strings(patterns) if _matches(each, path, names_match_anywhere)
    ]
    return bool(verdicts) and verdicts[-1]


def _matches(pattern: str, path: str, names_match_anywhere: bool) -> bool:
    pattern = pattern.removeprefix("!")
    if names_match_anywhere and "/" not in pattern:
        pattern = f"**/{pattern}"
    return matches(f"{pattern.removeprefix('./').strip('/')}/**", path)
