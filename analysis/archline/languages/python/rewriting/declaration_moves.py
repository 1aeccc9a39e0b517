"""Moves declarations from one file to another."""

import ast
import re
from collections.abc import Collection, Iterator

from archline.graph.paths import basename
from archline.languages.python.conventions import LANGUAGE
from archline.languages.python.rewriting.anchors import anchors
from archline.languages.python.rewriting.annotations import (
    is_only_for_types,
    postpones_annotations,
    quoting,
)
from archline.languages.python.rewriting.clients import Client, clients, names_in_examples, star_importers
from archline.languages.python.rewriting.destinations import (
    check_destination,
    new_module_name,
    new_package_markers,
)
from archline.languages.python.rewriting.export_lists import export_lists, names_listed, unlisting
from archline.languages.python.rewriting.import_editor import ImportEditor
from archline.languages.python.rewriting.import_sections import ImportAdder, name_bound_by
from archline.languages.python.rewriting.import_text import Clause, pragma_of
from archline.languages.python.rewriting.locations import exported_names, location_of
from archline.languages.python.rewriting.needs import Needs, is_always_bound
from archline.languages.python.rewriting.origins import Origins, imports_behind, is_same_origin
from archline.languages.python.rewriting.parsing import ImportStatement, PythonFile, python_file
from archline.languages.python.rewriting.pasting import Parcel, pasted
from archline.languages.python.rewriting.relocation import Relocation
from archline.languages.python.rewriting.repointing import repoint
from archline.languages.python.rewriting.scopes import Use, names_in
from archline.languages.python.rewriting.spacing import Cut, reparsed
from archline.languages.python.rewriting.spelling import Speller
from archline.languages.python.rewriting.top_level import (
    is_assigned,
    is_global,
    is_guarded_import,
    top_level,
    with_comment,
)
from archline.languages.rewriting import Mention, Refusal, Rewrite, Sources
from archline.languages.text_edits import Edit, edited, mention_at


def move_declarations(
    sources: Sources, path: str, names: Collection[str], destination: str, keep_importable: bool
) -> Rewrite:
    origins, original = Origins(sources), python_file(sources, path)
    if not destination.endswith(".py"):
        raise Refusal(f"{destination} is not a Python source file.")
    moving = _moving(origins, original, names)
    still_used = {use.name for use in _uses_outside(original, moving)}.intersection(names)
    module = _module_name(origins, path, destination)
    repointed = repoint(sources, path, names, destination, still_used)

    def file_at(where: str) -> PythonFile:
        if where in repointed.texts or sources.text(where) is None:
            return reparsed(where, repointed.texts.get(where, ""))
        return python_file(sources, where)

    move = _Move(origins, file_at(path), file_at(destination), names, module)
    texts = {**dict.fromkeys(new_package_markers(sources, [destination]), ""), **repointed.texts}
    texts |= move.texts(keep_importable)
    texts |= move.repointed_patches(texts)
    return Rewrite(texts, mentions=tuple(sorted({*repointed.mentions, *move.mentions(original)})))


def _moving(origins: Origins, file: PythonFile, names: Collection[str]) -> list[ast.stmt]:
    top, fixed = top_level(file), anchors(origins, file)
    for name in sorted(names):
        declared = top.by_name.get(name)
        if declared is None:
            raise Refusal(f"{file.path} declares no `{name}` at its top level.")
        if declared in fixed:
            raise Refusal(f"`{name}` cannot leave {file.path}: it {fixed[declared]}.")
        for other in sorted(set(declared.names).difference(names)):
            raise Refusal(f"One statement declares `{name}` and `{other}`, so they must move together.")
    return _statements(file, names)


def _statements(file: PythonFile, names: Collection[str]) -> list[ast.stmt]:
    return sorted(
        {each for name in names for each in top_level(file).by_name[name].statements}, key=file.start
    )


def _uses_outside(file: PythonFile, statements: Collection[ast.stmt]) -> list[Use]:
    others = [each for each in file.tree.body if each not in statements]
    return [use for use in top_level(file).uses_in(others) if is_global(use)]


def _module_name(origins: Origins, path: str, destination: str) -> str:
    old, new = location_of(path), location_of(destination)
    name = new_module_name(origins, old, new, {})
    if origins.sources.text(destination) is None:
        check_destination(Relocation(origins, {new: name}, modules={old: new}), old)
        if origins.sources.text(f"{destination}i") is not None:
            raise Refusal(f"{destination} would have a stub that lacks the moved names.")
    return name


class _Move:
    """Works on the two files as they are once the rest of the project refers to the new place."""

    def __init__(
        self, origins: Origins, old: PythonFile, new: PythonFile, names: Collection[str], module: str
    ) -> None:
        self.origins, self.old, self.new, self.module = origins, old, new, module
        self.cut = Cut(old, _statements(old, names))
        self.names = [name for each in top_level(old).declared for name in each.names if name in names]
        new_names = {location_of(new.path): module}
        self.old_speller = Speller(Relocation(origins, new_names), old.path)
        self.speller = Speller(Relocation(origins, new_names, {old.path: new.path}), old.path)
        self.needs = Needs(origins, old, self.cut.statements, names, self.speller)
        self.remaining = _uses_outside(old, self.cut.statements)
        self.needed = {use.name for use in self.needs.uses}
        self.clients = clients(origins, old.path, {*names, *self.needed, "__all__"})
        self.exported = {str(each.value) for each in exported_names(old) or ()}
        self.rest = edited(old.text, self.cut.removals())
        self.patches: list[Client] = []  # Of what the moved code uses. They follow it.

    def texts(self, keep_importable: bool) -> dict[str, str]:
        offered = self._offered(keep_importable)
        self._check_assignments(offered)
        self._check_patches()
        self._check_star_importers()
        back = [use for use in self.remaining if use.name in self.names]
        is_back_for_types = not offered and all(
            is_only_for_types(self.origins, self.old, use) for use in back
        )
        forward = self.needs.quotable()
        if self.needs.staying and not forward and not is_back_for_types:
            raise Refusal(
                f"{self.old.path} and {self.new.path} would import each other, "
                f"as the moved code needs `{min(self.needs.staying)}`. Move that too."
            )
        return {
            self.new.path: self._new_text(forward),
            self.old.path: self._old_text(back, is_back_for_types, offered),
        }

    # The new file

    def _new_text(self, for_types: list[Use]) -> str:
        old, needs = self.old, self.needs
        for name, uses in needs.staying.items():
            statements = top_level(old).by_name[name].statements if name in top_level(old).by_name else []
            if not for_types and not is_always_bound(old, name):
                raise Refusal(f"The moved code uses `{name}`, which {old.path} does not always have.")
            if any(
                not use.function and use.top.lineno < each.lineno for use in uses for each in statements[1:]
            ):
                raise Refusal(f"The moved code reads `{name}` before {old.path} gives it another value.")
        source = self.speller.fresh(location_of(old.path))
        imports = needs.imports | {
            self.speller.checked(Clause(source, name)): bool(for_types) for name in needs.staying
        }
        is_postponed = postpones_annotations(old) or postpones_annotations(self.new)
        edits = _combined(old, needs.edits, [] if is_postponed else quoting(old, for_types))
        exported = [name for name in self.names if name in self.exported]
        adder = ImportAdder(self.origins, self.module, needs.pragmas)
        return pasted(
            self.origins, adder, Parcel(self.cut, self.names, needs, edits, imports, exported), self.new
        )

    # The old file

    def _offered(self, keep_importable: bool) -> set[str]:
        """The moved names that the old file must go on having, although its code may not use them."""
        public = {name for name in self.names if name in self.exported or not name.startswith("_")}
        if keep_importable or any(not each.name for each in self.clients):
            offered = set(public)
        elif basename(self.old.path) in LANGUAGE.entry_files or any(
            each.name == "__all__" for each in self.clients
        ):
            offered = self.exported & public
        else:
            editable = {name for each in export_lists(self.old) for name in names_listed(each)}
            offered = self.exported.intersection(self.names) - editable
        return offered | names_in_examples(self.rest).intersection(self.names)

    def _old_text(self, back: list[Use], is_for_types: bool, offered: set[str]) -> str:
        old, used = self.old, {use.name for use in back}
        quotes = quoting(old, back) if is_for_types and not postpones_annotations(old) else []
        unused, statements = self._unused()
        cut = Cut(old, [*self.cut.statements, *statements])
        text = edited(old.text, [*cut.removals(), *quotes, *unlisting(old, set(self.names) - offered)])
        if unused:
            file = reparsed(old.path, text)
            editor = ImportEditor(self.origins.sources, file)
            order = [alias for each in old.imports if not cut.holds(old.start(each)) for alias in each.names]
            for was, alias in zip(
                order, (alias for each in file.imports for alias in each.names), strict=True
            ):
                if was in unused:
                    editor.replace(alias)
            text = edited(text, editor.edits())
        source = self.old_speller.fresh(location_of(self.new.path))
        is_barrel = basename(old.path) in LANGUAGE.entry_files
        clauses = [
            # `a as a` tells linters and type checkers that the import is there to be passed on.
            self.old_speller.checked(
                Clause(source, name, "" if name in used | self.exported or is_barrel else name)
            )
            for name in used | offered
        ]
        adder = ImportAdder(self.origins, self.module)
        return adder.added_to(old.path, text, *(([], clauses) if is_for_types else (clauses, [])))

    def _unused(self) -> tuple[set[ast.alias], list[ast.stmt]]:
        """The imports, and the copied statements, that only the moved code needed."""
        old, bindings = self.old, names_in(self.old).module.bindings
        wanted = {each.name for each in self.clients if each not in self.patches} | self.exported
        wanted |= names_in_examples(self.rest)
        if basename(old.path) in LANGUAGE.entry_files and not self.exported:
            wanted |= {name for name, each in bindings.items() if self._is_passed_on(name)}
        statements = [
            each
            for each in self.needs.copies
            if (own := {name for name, found in bindings.items() if found[0].top is each}).isdisjoint(wanted)
            if not any(use.name in own and use.top is not each for use in self.remaining)
        ]
        uses = [use for use in self.remaining if use.top not in statements]
        kept = {alias for use in uses for _, alias in imports_behind(use)}
        unused = {
            alias
            for use in self.needs.uses
            for statement, alias in imports_behind(use)
            if alias not in kept and use.name not in wanted and alias.asname != alias.name
            if not any(each.top in self.needs.copies for each in use.bindings)
            and use.name not in self.needs.staying
            if not re.search(r"(?i)noqa(?!: ?E)|unused", pragma_of(with_comment(old, statement)))
        }
        emptied = [each for each in old.tree.body if _is_emptied(each, unused)]
        kept = {alias for use in uses if use.top not in emptied for _, alias in imports_behind(use)}
        flags = [use for use in top_level(old).uses_in(emptied) if use.name not in wanted]
        unused |= {alias for use in flags for _, alias in imports_behind(use)} - kept
        return unused, statements + emptied

    def _is_passed_on(self, name: str) -> bool:
        """A package's own file offers what it imports from its modules."""
        referents = self.origins.bound(self.old.path, names_in(self.old).module.bindings[name])
        inside = f"{location_of(self.old.path)}/"
        return not name.startswith("_") and any(
            each and each.location.startswith(inside) for each in referents
        )

    # What could tell the difference

    def _check_assignments(self, offered: set[str]) -> None:
        """An import copies a variable, so it would not see a later assignment."""
        moved = [use for use in top_level(self.old).uses_in(self.cut.statements) if is_global(use)]
        shared = offered | {use.name for use in self.remaining}
        for use in (*self.remaining, *(use for use in moved if use.function)):
            if len(use.parts) == 1 and is_assigned(use) and use.name in self.names and use.name in shared:
                raise Refusal(
                    f"Line {use.node.lineno} of {self.old.path} assigns `{use.name}`, "
                    "so the variable cannot be parted from any code that uses it there."
                )

    def _check_patches(self) -> None:
        staying = {use.name for use in self.remaining}
        moved = {use.name for use in top_level(self.old).uses_in(self.cut.statements) if is_global(use)}
        for client in self.clients:
            name = client.name
            others = [
                each for each in self.clients if each.name == name and not each.span and not each.replaces
            ]
            if name in self.names:
                is_split = name in staying and (name in moved or any(each.is_late for each in others))
                if client.replaces and (is_split or client.assigns):
                    raise Refusal(
                        f"{client.place} replaces `{name}`, and some of its users would no longer see that."
                    )
            elif name in self.needed:
                is_alone = not (
                    name in staying or others or name in self.exported or name in self.needs.staying
                )
                is_unseen = name in names_in(self.new).identifiers or name in self.needs.at_home
                if client.span and is_alone and not is_unseen:
                    self.patches.append(client)
                elif client.replaces:
                    raise Refusal(
                        f"{client.place} replaces `{name}` in {self.old.path}, "
                        "where the moved code would no longer see it."
                    )
        if self.new.tree.body and (arriving := self.needed - self.needs.builtins):
            for client in clients(self.origins, self.new.path, self.needs.at_home & arriving):
                if client.replaces:
                    raise Refusal(
                        f"{client.place} replaces `{client.name}`, which the moved code would now see."
                    )

    def _check_star_importers(self) -> None:
        """They would take the names that the new file gains, in place of their own."""
        gained = {*self.names, *map(name_bound_by, self.needs.imports), *self.needs.staying}
        if exported_names(self.new) is not None:
            gained &= self.exported.intersection(self.names)
        gained = {name for name in gained - {*names_in(self.new).module.bindings} if not name.startswith("_")}
        for path in star_importers(self.origins, self.new.path):
            file = python_file(self.origins.sources, path)
            for name in sorted(gained & names_in(file).identifiers):
                theirs = self.origins.origin_of_name(file, name)
                is_used = name in names_in(file).module.bindings or any(
                    use.name == name for use in top_level(file).use_at.values()
                )
                if is_used and not is_same_origin(theirs, self.origins.origin_of_name(self.old, name)):
                    raise Refusal(f"{path} imports * from {self.new.path}, and has a `{name}` of its own.")

    def repointed_patches(self, texts: dict[str, str]) -> dict[str, str]:
        """By their text, as other edits have shifted them."""
        changed: dict[str, str] = {}
        for client in self.patches:
            original = self.origins.sources.text(client.path) or ""
            start, end = client.span or (0, 0)
            target = re.compile(rf"""(?<=["']){re.escape(original[start:end])}(?=\.{client.name}[."'])""")
            changed[client.path] = target.sub(
                self.module, changed.get(client.path) or texts.get(client.path, original)
            )
        return changed

    def mentions(self, original: PythonFile) -> Iterator[Mention]:
        for client in self.clients:
            if not client.name:
                text = self.origins.sources.text(client.path) or ""
                yield Mention(client.path, client.line, text.split("\n")[client.line].strip())
        # A logger gets another name, and a doctest other globals.
        loggers = [each for each in self.needs.copies if not is_guarded_import(each)]
        lost = names_in_examples(self.cut.text()).intersection(names_in(self.old).module.bindings)
        lost -= {*self.names, *self.needed}
        for statement in _statements(original, self.names) if lost else ():
            for line in re.finditer(r">>>.*", original.source(statement)):
                if not lost.isdisjoint(names_in_examples(line[0])):
                    yield mention_at(original.path, original.text, original.start(statement) + line.start())
        name = self.origins.name_of(location_of(original.path))
        for path in self.origins.containing(name) if loggers else ():
            text = self.origins.sources.text(path) or ""
            for found in re.finditer(rf"""(?<=["']){re.escape(name)}(?=["'])""", text):
                yield mention_at(path, text, found.start())


def _combined(file: PythonFile, edits: list[Edit], quotes: list[Edit]) -> list[Edit]:
    for quote in quotes:
        if any(quote.start <= edit.start < quote.end for edit in edits):
            line = file.text.count("\n", 0, quote.start) + 1
            raise Refusal(f"Put the annotation on line {line} of {file.path} in quotes first.")
    return edits + quotes


def _is_emptied(block: ast.stmt, unused: set[ast.alias]) -> bool:
    """Is it an `if TYPE_CHECKING:` that would have nothing left in it?"""
    return (
        isinstance(block, ast.If)
        and not block.orelse
        and all(isinstance(each, ImportStatement) and unused.issuperset(each.names) for each in block.body)
    )
