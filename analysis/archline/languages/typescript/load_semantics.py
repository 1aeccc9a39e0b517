"""How an ES module loads: all its imports first, and then its body. Imported names are live bindings.

`require` and `import()` load nothing here, so nothing is said of CommonJS.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind
from archline.graph.paths import parent
from archline.languages.load_events import (
    OWN,
    Bind,
    BindAll,
    DeferredLoads,
    Event,
    Events,
    Function,
    Load,
    Name,
    Outline,
    Project,
    Read,
    Sources,
)
from archline.languages.protocol import View
from archline.languages.syntax import Source
from archline.languages.typescript import load_events, package_json, tsconfig
from archline.languages.typescript.components import ComponentScripts
from archline.languages.typescript.grammars import TYPESCRIPT, grammar_of
from archline.languages.typescript.load_events import Clause, local
from archline.languages.typescript.module_lookup import package_entries
from archline.languages.typescript.resolution import importer_of
from archline.languages.typescript.roles_and_suffixes import COMPONENTS
from archline.languages.typescript.suffix_lookup import is_declaration, suffix_of
from archline.languages.typescript.summary import CONTEXT, EVERYTHING

if TYPE_CHECKING:
    from archline.languages.code_pieces import PieceSyntax

ANY_FILE_IS_AN_ENTRY = False
HOISTS_IMPORTS = True

_SETUP_SCRIPT = re.compile(r"<script\b[^>]*\ssetup\b")


def piece_syntax() -> "PieceSyntax":
    from archline.languages.typescript.piece_syntax import SYNTAX

    return SYNTAX


def outline(codebase: Codebase, path: str) -> Outline:
    links = codebase.links[path]
    targets = dict.fromkeys(link.target for link in links if link.target and link.site.kind is Kind.RUNTIME)
    # A link does not tell whether it is a `require`, or whether the compiler drops it.
    return Outline(tuple([Load(each, (each,)) for each in targets]), frozenset(targets), None)


def deferred_loads(sources: Sources, path: str) -> DeferredLoads:
    return DeferredLoads()


def names_called(sources: Sources, path: str, names: Collection[str]) -> Iterable[str]:
    return ()


def may_assign(text: str, is_own: bool, owner: str, name: str) -> bool:
    """Only a module itself can, and of the values that we follow, only to a declared function."""
    variable = name.removeprefix(OWN)
    if not (is_own and f"function {variable}" in text):
        return False
    return re.search(rf"(?m)(?:^|[;{{>)])\s*+{re.escape(variable)}\s*+=(?![=>{{])", text) is not None


def may_hand_out(text: str, owner: str) -> bool:
    return False  # A module's namespace is read-only.


def may_assign_member(text: str, name: str) -> bool:
    return False


def is_replaced(project: Project, path: str) -> bool:
    return False


def packages_above(codebase: Codebase, path: str) -> tuple[str, ...]:
    return ()


def submodule(codebase: Codebase, path: str, name: str) -> str | None:
    return None


def is_public(name: str) -> bool:
    return name != "default"


def events(project: Project, path: str, text: str) -> Events:
    suffix = suffix_of(path)
    if is_declaration(path) or ("import" not in text and "export" not in text):
        return ()
    keeps_imports, is_commonjs = project.ask(_compilation, path) if suffix in TYPESCRIPT else (True, False)
    clauses, body = project.parsed(_clauses_and_body, path, text)
    # Compiled to CommonJS, an export that is not ready reads as `undefined`.
    return (
        *_imports(project.codebase, path, clauses, keeps_imports),
        *(map(_with_placeholder, body) if is_commonjs else body),
    )


@lru_cache(256)  # The states of one workspace, real and imagined, share most of their texts.
def _clauses_and_body(path: str, text: str) -> tuple[Sequence[Clause], Sequence[Bind | Read]]:
    suffix = suffix_of(path)
    component = ComponentScripts(text, suffix) if suffix in COMPONENTS else None
    language = grammar_of(component.suffix if component else suffix)
    source = Source(language, path, component.code if component else text)
    actions = list(load_events.module_actions(source))
    body = [each for each in actions if not isinstance(each, Clause)]
    # These scripts run for each instance of the component, and not as its file loads.
    if component and suffix != ".vue":
        body = []
    elif component and _SETUP_SCRIPT.search(text):
        body = [Bind("default")]
    return [each for each in actions if isinstance(each, Clause)], body


def _with_placeholder(action: Bind | Read) -> Bind | Read:
    return replace(action, has_placeholder=True) if isinstance(action, Bind) else action


def _compilation(view: View, path: str) -> tuple[bool, bool]:
    """Does the compiler keep an import that is not used? And does it turn the file into CommonJS?"""
    importer = view.memo(importer_of, path)
    config = view.memo(tsconfig.load, importer.configs[0]) if importer.configs else tsconfig.DEFAULTS
    return config.keeps_imports, importer.is_commonjs or config.emits_commonjs


def _imports(
    codebase: Codebase, path: str, clauses: Iterable[Clause], keeps_imports: bool
) -> Iterator[Event]:
    """Unless the compiler `keeps_imports`, it drops one whose names are not used."""
    links = [link for link in codebase.links[path] if link.site.kind is Kind.RUNTIME]
    links = [link for link in links if keeps_imports or not link.site.is_idle]
    # A bundler puts the imports that it makes at the top. Those of `require.context` are calls of `require`.
    made = (
        link.target for link in links if isinstance(link.site.extra, tuple) and link.site.extra[0] != CONTEXT
    )
    yield from (Load(each, (each,)) for each in dict.fromkeys(made) if each)
    # Of the files for several platforms, the first is followed.
    targets = {
        (link.site.line, link.site.column): link.target for link in reversed(links) if not link.site.extra
    }
    for clause in clauses:
        target = targets.get((clause.line, clause.column))
        if not target:
            continue
        yield Load(target, (target,))
        for each in clause.bound:
            if each.alias == EVERYTHING:
                yield BindAll(target, is_hoisted=True)
            elif not each.is_type:
                value = Name(() if each.name == EVERYTHING else (each.name,), target, target)
                yield Bind(each.alias if clause.is_export else local(each.alias), value, is_hoisted=True)


def call_events(project: Project, path: str, function: Function) -> Events:
    suffix = suffix_of(path)
    return load_events.call_actions(grammar_of(".ts" if suffix in COMPONENTS else suffix), function.source)


def entries(project: Project) -> list[str]:
    """The sources of what each `package.json` offers."""
    return project.ask(_entries, package_json.MANIFEST)


def _entries(view: View, manifest_name: str) -> list[str]:
    return [
        file for manifest in view.named(manifest_name) for file in package_entries(view, parent(manifest))
    ]
