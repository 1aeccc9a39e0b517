"""The reasons to refuse a move of declarations."""

import re
from collections.abc import Collection

from archline.graph.imports import Kind, Role
from archline.graph.paths import join, parent
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript import package_json
from archline.languages.typescript.platforms import PLATFORMS
from archline.languages.typescript.resolution import importer_of
from archline.languages.typescript.rewriting.moving_declarations.immovable import why_fixed
from archline.languages.typescript.rewriting.moving_declarations.move_state import Move
from archline.languages.typescript.rewriting.reading.effects import Effect
from archline.languages.typescript.rewriting.reading.import_origins import (
    config_of,
    named_exports,
    origin_of,
    passes_on_all,
)
from archline.languages.typescript.rewriting.reading.scopes import Form, references
from archline.languages.typescript.rewriting.reading.top_level import PRAGMA, Module
from archline.languages.typescript.rewriting.safety.auto_imports import check_names_still_found
from archline.languages.typescript.rewriting.safety.load_order import objects_needed_at_load, run_order
from archline.languages.typescript.rewriting.safety.lost_effects import loaded_by, roots_above
from archline.languages.typescript.rewriting.specifiers.targets import is_module_for_node
from archline.languages.typescript.suffix_lookup import implementation, is_declaration, stem_of

# In a `.tsx` file, the parameter in `<T>(a: T) => a` and the assertion in `<T>a` would open an element.
_LIKE_AN_ELEMENT = re.compile(r"(?:=>?|[(,?]|async|return)\s*+<\w++>\s*+\(")
_PLATFORM = re.compile(f"(?:{'|'.join(map(re.escape, (*PLATFORMS, '.browser')))})$")


def check_before(move: Move) -> None:
    for group in move.groups:
        if reason := why_fixed(move.old, group):
            raise Refusal(f"{group[0].names[0]} cannot leave {move.old.path}: it {reason}")
    _check_files(move)
    _check_syntax(move)
    _check_what_is_parted(move)
    _check_order_of_effects(move)


def _check_files(move: Move) -> None:
    old, new, view = move.old, move.new, move.sources.view
    if new.code.is_component or is_declaration(new.path):
        raise Refusal(f"{new.path} is a component or a declaration file, so choose a plain module")
    for module in (old, new):
        if move.sources.codebase.roles.get(module.path) is Role.GENERATED:
            raise Refusal(f"{module.path} is generated, so the change would be lost when it is written again")
        if module.code.is_unreadable:
            raise Refusal(f"{module.path} has syntax that could not be read")
        stem = _PLATFORM.sub("", stem_of(module.path))
        for sibling in (join(parent(stem), name) for name in view.children(parent(stem))):
            if stem_of(sibling) != stem_of(module.path) and _PLATFORM.sub("", stem_of(sibling)) == stem:
                raise Refusal(
                    f"{sibling} stands in for {module.path} on some platforms, and would not change"
                )
        twins = (f"{stem_of(module.path)}.d.{ending}" for ending in ("ts", "mts"))
        for twin in twins:
            if view.is_file(twin) and implementation(view, twin) == module.path:
                raise Refusal(f"{twin} describes {module.path}, and would no longer be true")
    if old.code.is_typescript != new.code.is_typescript:
        language = "TypeScript" if old.code.is_typescript else "JavaScript"
        raise Refusal(f"the code is {language}, and {new.path} is not")
    is_commonjs = [view.memo(importer_of, each.path).is_commonjs for each in (old, new)]
    is_demoted = is_module_for_node(view, old.path) and not is_module_for_node(view, new.path)
    is_script = bool(new.statements) and not new.is_es_module
    if is_script or is_commonjs[0] != is_commonjs[1] or (is_demoted and new.path.endswith(".js")):
        raise Refusal(f"{new.path} is not the same kind of module as {old.path}")


def _check_syntax(move: Move) -> None:
    old, new = move.old, move.new
    has_jsx = any(old.code.has_jsx(each.node) for each in move.moved)
    if has_jsx and not new.path.endswith(("x", old.code.dialect)):
        raise Refusal(f"the code has JSX, which {new.path} cannot hold; choose a {old.code.dialect} file")
    if new.code.dialect == ".tsx" != old.code.dialect:
        for each in move.moved:
            if _LIKE_AN_ELEMENT.search(old.code.of(each.node)) or "(type_assertion" in str(each.node):
                raise Refusal(f"{each.owners[0]} has angle brackets that {new.path} would read as JSX")
    if all(map(old.is_type, move.names)):
        return
    settings = [_settings(each, has_jsx) for each in (old, new)]
    if not move.is_to_new_file and (different := settings[0] ^ settings[1]):
        raise Refusal(f"only one of {old.path} and {new.path} says `{min(different)}`")
    # Each export of such a file can be called from a browser.
    if "use server" in settings[0] and (move.shared or move.exported - set(move.offered.values())):
        raise Refusal(f'{old.path} says "use server", so a new export would be open to its clients')
    configs = [config_of(move.sources.view, each.path) for each in (old, new)]
    if has_jsx and configs[0].jsx_factories != configs[1].jsx_factories:
        raise Refusal(f"JSX is compiled differently in {new.path}")
    if old.has_decorators and configs[0].decorator_metadata != configs[1].decorator_metadata:
        raise Refusal(f"decorators are compiled differently in {new.path}")


def _settings(module: Module, has_jsx: bool) -> set[str]:
    """The directives and pragmas that change what the file's code means."""
    comments = (module.code.of(node) for node in module.code.root.children if node.type == "comment")
    pragmas = {found[0].strip() for each in comments for found in PRAGMA.finditer(each)}
    directives = {module.code.of(each).strip("\"';") for each in module.directives} - {"use strict"}
    return directives | {each for each in pragmas if each.startswith(("@ts-nocheck", *["@jsx"] * has_jsx))}


def _check_what_is_parted(move: Move) -> None:
    old = move.old
    crossing = [move.taken[name] for name in move.shared] + [move.left.get(name, []) for name in move.names]
    for each in sorted((each for found in crossing for each in found), key=lambda each: each.start):
        if each.form is Form.ASSIGNED:
            line = old.code.line_at(each.start) + 1
            raise Refusal(f"{each.name} would be parted from the code that assigns it, at {old.path}:{line}")
    for name in move.shared:
        if old.code.is_component or name == "require" or any(each.is_ambient for each in old.declared[name]):
            raise Refusal(f"the code uses {name}, which {old.path} cannot export")
    for name in sorted(old.needed_at_load(move.moved).intersection(move.shared)):
        if old.declared[name][0].word == "variable":
            raise Refusal(f"the code reads {name} as its file loads, and could then find another value")
    # What stays will all have run before the moved code does.
    later = [each for each in old.actions if each.start > move.moved[0].start]
    for action in later:
        if both := objects_needed_at_load(old, move.moved) & objects_needed_at_load(old, [action]):
            line = old.code.line_at(action.node.start_byte) + 1
            raise Refusal(f"the code reads {min(both)} as its file loads, before line {line} may change it")


def _check_order_of_effects(move: Move) -> None:
    old = move.old
    acting = [each for each in move.staying if each.owners and old.effect(each) is Effect.ACTS]
    for each in move.moved if acting and not old.code.is_component else ():
        if acting[0].start < each.start and old.effect(each) is not Effect.NONE:
            raise Refusal(
                f"{each.owners[0]} would be computed before {acting[0].owners[0]} and not after it, "
                "and both run code as the file loads"
            )


def check_names(move: Move, arriving: Collection[str], bound: Collection[str]) -> None:
    """`arriving` are the names that the destination gains, and `bound` those that it has and keeps."""
    old, new = move.old, move.new
    if clashes := set(arriving).intersection(bound):
        raise Refusal(f"{new.path} already has something else named {min(clashes)}")
    for each in references(new.code, set(arriving) - new.imported.keys()):
        raise Refusal(f"{each.name} would hide the global of that name, which {new.path} uses")
    foreign = set(bound) - old.declared.keys() - old.imported.keys()
    for statement in move.moved:
        for each in references(old.code, foreign, statement.start, statement.end):
            raise Refusal(f"the code uses the global {each.name}, which {new.path} hides with its own")


def check_new_export(move: Move, path: str, name: str, declared: str) -> None:
    """The file, and each barrel that passes on all its names, must not offer another thing by this name."""
    sources, view = move.sources, move.sources.view
    own = {(move.old.path, alias) for alias, each in move.old.exports.items() if each == declared}
    files = [path]
    for file in files:
        if file != path and (name == "default" or name in named_exports(view, file)):
            continue
        if (origin := origin_of(view, file, name)) and origin not in own:
            raise Refusal(f"{file} already exports something else named {name}")
        importers = sorted(sources.codebase.importers.get(file, ()))
        files += [each for each in importers if each not in files and passes_on_all(view, each, file)]


def check_dependency(move: Move, specifier: str) -> None:
    """For an import from outside the project, which goes along with the code."""
    view, name = move.sources.view, package_json.split(specifier)[0]
    paths = move.old.path, move.new.path
    if len({view.memo(importer_of, each).package_folder for each in paths}) == 1:
        return
    had, has = (package_json.requirement(view, parent(each), name) for each in paths)
    if (had and not has) or specifier.startswith(("#", "$", "~", "@/")):
        raise Refusal(f"the code needs {name}, which is no dependency of the package of {move.new.path}")
    if had and has:
        was_for_tools, is_for_tools = (
            name in view.memo(package_json.load, at).dev_only for at, _ in (had, has)
        )
        if is_for_tools and not was_for_tools:
            raise Refusal(
                f"the code needs {name}, which the package of {move.new.path} has only for development"
            )


def check_after(move: Move, after: Sources) -> None:
    """In a cycle either file may load first, so neither can need the other's values as it loads."""
    old, new, before = move.old, move.new, move.sources.codebase
    if old.path in loaded_by(after.codebase, [new.path]) and new.path in loaded_by(
        after.codebase, [old.path]
    ):
        needed = old.needed_at_load(move.staying) & move.names
        needed |= old.needed_at_load(move.moved).intersection(move.shared)
        if needed:
            raise Refusal(
                f"{old.path} and {new.path} would be in a cycle of imports, "
                f"and one needs {min(needed)} from the other as it loads"
            )
    _check_load_order(move, after)
    check_names_still_found(move.sources, after, old.path, new.path)
    is_acting = any(old.effect(each) is Effect.ACTS for each in move.moved)
    if is_acting and not all(move.are_for_types(name, move.taken[name]) for name in move.shared):
        raise Refusal(f"the code has an effect as it loads, which would come after all of {old.path}")
    for user in sorted(after.codebase.importers.get(new.path, ())) if new.actions else ():
        is_loaded = after.codebase.edges[user][new.path].kind is not Kind.TYPE
        if is_loaded and new.path not in loaded_by(before, [user]):
            raise Refusal(f"{user} would start to load {new.path}, which runs code as it loads")


def _check_load_order(move: Move, after: Sources) -> None:
    """Whatever may change the state that the code reads as it loads must stay on the same side of it."""
    old, new = move.old.path, move.new.path
    for start in roots_above(move.sources, [old]) if move.state_changers else ():
        then, now = run_order(move.sources.codebase, start), run_order(after.codebase, start)
        if old in then and new in now:
            crossing = set(then[: then.index(old)]).symmetric_difference(now[: now.index(new)])
            for path in sorted(crossing.intersection(move.state_changers) - {new}):
                raise Refusal(
                    f"the code reads {move.state_changers[path]} as it loads, which {path} may change, "
                    f"and {start} would run the two in another order"
                )
