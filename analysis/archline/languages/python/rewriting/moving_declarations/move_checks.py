"""Refuses a move of declarations that some code could tell from the state before it."""

import re
from unicodedata import normalize

from archline.languages.python.rewriting.editing.import_adder import name_bound_by
from archline.languages.python.rewriting.moving_declarations.moving_code import Departure
from archline.languages.python.rewriting.moving_declarations.needed_imports import is_always_bound
from archline.languages.python.rewriting.reading.module_locations import exported_names, location_of
from archline.languages.python.rewriting.reading.name_origins import is_same_origin
from archline.languages.python.rewriting.reading.name_users import named_clients, star_importers
from archline.languages.python.rewriting.reading.parsing import PythonFile, python_file
from archline.languages.python.rewriting.reading.scopes import names_in
from archline.languages.python.rewriting.reading.top_level import (
    is_assigned,
    is_global,
    is_guarded_import,
    names_bound_by,
    top_level,
)
from archline.languages.rewriting import Refusal

_OWN_MEMBERS = re.compile(r"\.__module__ [=!]= \w+\.__name__")


def check_departure(move: Departure, offered: set[str]) -> None:
    """`offered` are the moved names that the old file will import in order to pass them on."""
    _check_not_compiled(move)
    _check_spelling(move)
    _check_assignments(move, offered)
    _check_imports_from_old_file(move, offered)
    _check_patches(move)
    _check_names_in_new_file(move)
    _check_star_importers(move)
    _check_discovery(move)
    _check_logger(move)
    _check_warning_filters(move)


def _check_not_compiled(move: Departure) -> None:
    """Python loads an extension module in preference to its source, so an edit would not take effect."""
    built = [path for path in move.origins.sources.files() if path.endswith((".so", ".pyd", ".pxd"))]
    for file in (move.old, move.new):
        is_built = any(path.startswith(file.path.removesuffix("py")) for path in built)
        if is_built or "cython" in names_in(file).module.bindings:
            raise Refusal(f"{file.path} is compiled, so its declarations must be moved by hand.")


def _check_spelling(move: Departure) -> None:
    """Python reads the micro sign as the Greek mu, for example. A search for the one misses the other."""
    for word in () if all(map(str.isascii, move.names)) else re.findall(r"\w+", move.old.text):
        if word != (name := normalize("NFKC", word)) and name in move.names:
            raise Refusal(f"Python reads `{word}` as {name!a}, so its users may spell it in several ways.")


def _check_assignments(move: Departure, offered: set[str]) -> None:
    """An import copies a variable, so it would not see a later assignment."""
    shared = offered | {use.name for use in move.staying_uses}.intersection(move.names)
    for use in (*move.staying_uses, *(use for use in move.moving_uses if use.function)):
        if use.name in shared and len(use.parts) == 1 and is_assigned(use):
            raise Refusal(
                f"Line {use.node.lineno} of {move.old.path} assigns `{use.name}`, "
                "so the variable cannot be parted from any code that uses it there."
            )


def _check_imports_from_old_file(move: Departure, offered: set[str]) -> None:
    needed = sorted(name for name, uses in move.needs.staying.items() if not move.are_for_types(uses))
    if not needed:
        return
    if offered or not move.are_for_types([use for use in move.staying_uses if use.name in move.names]):
        raise Refusal(
            f"{move.old.path} and {move.new.path} would import each other, "
            f"as the moved code needs `{needed[0]}`."
        )
    for name in needed:
        if not is_always_bound(move.old, name):
            raise Refusal(f"The moved code uses `{name}`, which {move.old.path} does not always have.")


def _check_patches(move: Departure) -> None:
    staying, moving = ({use.name for use in uses} for uses in (move.staying_uses, move.moving_uses))
    for client in move.clients:
        name = client.name
        if not client.replaces or client in move.following_patches:
            continue
        if name in move.needed:
            raise Refusal(
                f"{client.place} replaces `{name}` in {move.old.path}, where the moved code would not see it."
            )
        is_seen_elsewhere = name in moving or any(each.is_late for each in move.takers(name))
        is_left_behind = name in staying or client.is_unsure  # The patch goes on aiming at the old file.
        if name in move.names and (client.assigns or (is_left_behind and is_seen_elsewhere)):
            raise Refusal(f"{client.place} replaces `{name}`, which some of its users would no longer see.")
    # The new file may have had the moved names by an import, which its tests patched for it alone.
    for client in (
        named_clients(move.origins, move.new.path, move.needs.at_home) if move.new.tree.body else ()
    ):
        if client.replaces:
            raise Refusal(f"{client.place} replaces `{client.name}`, which the moved code would now see.")


def _arriving(move: Departure) -> set[str]:
    """The names that the new file must have."""
    needs = move.needs
    return {
        *move.names,
        *map(name_bound_by, needs.imports),
        *needs.staying,
        *names_bound_by(move.old, needs.copies),
    }


def _check_names_in_new_file(move: Departure) -> None:
    """No name may come to mean something else, in the moved code or in the code that is there."""
    origins, new, needs = move.origins, move.new, move.needs
    bound, arriving = names_in(new).module.bindings, _arriving(move)
    if re.search(r"sys\.modules\[__name__\]\s*=[^=]", new.text):
        raise Refusal(f"{new.path} puts another object in its own place, which would lack the moved names.")
    for name in move.names:
        if name in bound or origins.submodule(location_of(new.path), name):
            raise Refusal(f"{new.path} already has a `{name}`.")
    for name in sorted(arriving - bound.keys()):
        if _would_change(move, new, name):
            raise Refusal(f"{new.path} already uses another `{name}`.")
    for use in filter(is_global, top_level(new).use_at.values()):
        if use.name in arriving - needs.at_home and len(use.parts) == 1 and is_assigned(use):
            is_declaration = not use.function and use.top in top_level(new).by_statement
            if not is_declaration:
                raise Refusal(f"Line {use.node.lineno} of {new.path} deletes or assigns `{use.name}`.")
    for name in sorted(needs.builtins):
        if name in bound or origins.star_with(new, name):
            raise Refusal(f"The moved code uses the builtin `{name}`, and {new.path} has its own.")
    for name in sorted(needs.at_home):
        if not (is_always_bound(new, name) if name in bound else origins.star_with(new, name)):
            raise Refusal(f"The moved code takes `{name}` from {new.path}, which does not always have it.")
    if new.tree.body and ("*" in arriving or origins.has_foreign_star(new)):
        raise Refusal(f"A star import from outside the project could change what a name in {new.path} means.")


def _check_star_importers(move: Departure) -> None:
    """They would take the names that the new file gains, in place of their own."""
    gained = _arriving(move) - names_in(move.new).module.bindings.keys()
    if exported_names(move.new) is None:
        gained = {name for name in gained if not name.startswith("_")}
    else:
        gained &= move.exported.intersection(move.names)
    for path in star_importers(move.origins, move.new.path):
        file = python_file(move.origins.sources, path)
        for name in sorted(gained):
            if _would_change(move, file, name):
                raise Refusal(f"{path} imports * from {move.new.path}, and has another `{name}`.")


def _check_discovery(move: Departure) -> None:
    """Some loaders go through the modules of a package, and take only what each of them defines itself."""
    origins = move.origins
    module = origins.name_of(location_of(move.old.path))
    if all(name.startswith("_") for name in move.names):
        return
    for path in origins.containing("__module__"):
        text = origins.sources.text(path) or ""
        packages = re.findall(r"""["']((?:\w+\.)+\w+)["']""", text) if _OWN_MEMBERS.search(text) else ()
        if any(f"{module}.".startswith(f"{package}.") for package in packages):
            raise Refusal(
                f"{path} may look for what {move.old.path} defines, and would not follow an import."
            )


def _check_logger(move: Departure) -> None:
    """A copy of a logger can keep its name, but the moved code may have to use that of its new file."""
    loggers = [each for each in move.needs.copies if not is_guarded_import(each)]
    is_there = not names_bound_by(move.old, loggers).isdisjoint(names_in(move.new).module.bindings)
    if is_there and (place := move.logger_named_at):
        raise Refusal(
            f"{place} may name the logger of {move.old.path}, which the moved code would no longer use."
        )


def _check_warning_filters(move: Departure) -> None:
    """Python lays a warning to the module of the code that caused it, and any call may cause one."""
    if place := move.warnings_filtered_at:
        raise Refusal(f"{place} filters the warnings of {move.old.path}, and would miss the moved code's.")


def _would_change(move: Departure, file: PythonFile, name: str) -> bool:
    """Does a top-level name mean something in this file, other than what it means in the old one?"""
    theirs = move.origins.origin_of_name(file, name)
    if theirs == f"builtins.{name}":
        return any(use.name == name for use in top_level(file).use_at.values())
    is_there = theirs is not None or name in names_in(file).module.bindings
    return is_there and not is_same_origin(theirs, move.origins.origin_of_name(move.old, name))
