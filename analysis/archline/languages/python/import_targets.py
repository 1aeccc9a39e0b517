"""Where an import leads, given the names that it takes. Many files share each answer."""

from archline.languages.protocol import View
from archline.languages.python import resolution
from archline.languages.python.source_roots import possible_roots

# A `Link` less its position, so that files can share it: module, target, names, and whether it is unresolved.
ImportTarget = tuple[str, str | None, tuple[str, ...], bool]
_ModuleFields = tuple[str, str | None, tuple[str, ...], bool, bool]  # A plain tuple is quicker to take apart.


def module_fields(view: View, start: str | resolution.SearchScope, written: str) -> _ModuleFields:
    """The module's fields, and whether the import leads there whatever names it takes, as most do.

    `start` is the folder of a relative import, or the scope of an absolute one.
    """
    if isinstance(start, str):
        module = resolution.relative(view, start, written)
    else:
        module = resolution.absolute(view, start, written)
    is_final = not module.folders and bool(module.file or module.missing or _is_external(view, written))
    return (*module, is_final)


def _is_external(view: View, name: str) -> bool:
    """Is it sure that no file of the workspace answers to this absolute name, under any root?

    It must be false wherever `reader.resolve` could find one by other means: in a renamed folder, as the only
    match elsewhere, or among the namesakes on `sys.path`.
    """
    if resolution.is_standard(name) or resolution.is_unshadowable(name):
        return True
    return not (
        view.memo(_has_namesake, name.partition(".")[0]) or view.memo(resolution.in_renamed_folder, name)
    )


def _has_namesake(view: View, top: str) -> bool:
    return view.has_folder_named(top) or bool(view.named(f"{top}.py") or possible_roots(view, top))


def targets_of(
    view: View, start: str | resolution.SearchScope, written: str, names: tuple[str, ...]
) -> tuple[ImportTarget, ...]:
    """Where an import leads when that depends on its names, each of which may be a submodule."""
    name, file, folders, missing, is_final = view.memo(module_fields, start, written)
    if names == ("*",):
        names = ()
    if not (is_final or file or isinstance(start, str) or (folders and _holds_any(view, folders, names))):
        name, file, folders, _ = resolution.only_match_elsewhere(view, name, names) or (
            name,
            file,
            folders,
            missing,
        )
    module = resolution.PythonModule(name, file, folders, missing)
    return targets_in(view, module, names, is_sure=isinstance(start, str))


def targets_in(
    view: View, module: resolution.PythonModule, names: tuple[str, ...], is_sure: bool
) -> tuple[ImportTarget, ...]:
    """`is_sure` if no installed package can hold another part of the module."""
    name, file, folders, missing = module
    if not folders or not names:
        return ((name, file, names, missing),)
    targets: list[ImportTarget] = []
    attributes = []
    for each in names:
        if inner := view.memo(resolution.submodule, folders, each):
            targets.append((f"{name}.{each}".lstrip("."), inner.file, (), False))
        else:
            attributes.append(each)
    if attributes:
        targets.append((name, file, tuple(attributes), file is None and is_sure))
    return tuple(targets)


def _holds_any(view: View, folders: tuple[str, ...], names: tuple[str, ...]) -> bool:
    return not names or any(view.memo(resolution.submodule, folders, name) for name in names)
