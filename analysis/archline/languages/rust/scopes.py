"""What each scope declares and imports.

Other files ask about one name at a time, so that a new name makes none of their lookups run again.
"""

from msgspec import Struct

from archline.languages.protocol import View
from archline.languages.rust import summary
from archline.languages.rust.module_tree import Scope, Submodule, place_of, submodules


class Binding(Struct, gc=False):
    """All that one scope says of one name. Included files are modules named "", and globs go by GLOB."""

    bits: int = 0  # Of its items.
    uses: tuple[summary.Use, ...] = ()
    modules: tuple[Submodule, ...] = ()  # Those with files of their own.


class Outline(Struct, frozen=True, gc=False):
    """Where else a scope's names can come from."""

    globs: tuple[summary.Use, ...]
    included: tuple[Submodule, ...]
    has_unseen_names: bool  # A macro may add some.
    is_root: bool  # It has its crate's exported macros.


_UNBOUND = Binding()


def bindings_in(view: View, path: str) -> dict[str, dict[str, Binding]]:
    """By scope, and then by name. It is for the file's own lookups."""
    scopes = {}
    for scope, items, uses, _ in summary.summary_of(view, path)[0]:
        bindings = scopes[scope] = {name: Binding(bits) for name, bits in items}
        for use in uses:
            bindings.setdefault(use[0], Binding()).uses += (use,)
    for module in view.memo(submodules, path, view.memo(place_of, path).owns_folder):
        scopes[module.scope].setdefault(module.name, Binding()).modules += (module,)
    return scopes


def binding_of(view: View, scope: Scope, name: str) -> Binding:
    return view.memo(bindings_in, scope.file).get(scope.name, {}).get(name, _UNBOUND)


def outline_of(view: View, scope: Scope) -> Outline:
    return Outline(
        binding_of(view, scope, summary.GLOB).uses,
        binding_of(view, scope, "").modules,
        any(
            name == scope.name and is_open for name, _, _, is_open in summary.summary_of(view, scope.file)[0]
        ),
        not scope.name and not view.memo(place_of, scope.file).parents,
    )


def extern_crates(view: View, root: str) -> dict[str, summary.Use]:
    """The `extern crate` statements of a crate's root, by the name that they give to the whole crate."""
    bindings = view.memo(bindings_in, root).get("", {}).values()
    return {use[0]: use for each in bindings for use in each.uses if use[1][0] == summary.EXTERN}
