"""Repoints one file's imports, and the code that goes through them."""

import ast
import builtins
import re
from collections.abc import Iterator

from archline.graph.imports import Kind
from archline.graph.paths import ancestors, basename, is_within, parent
from archline.languages.python.rewriting.import_editor import ImportEditor, clause_of
from archline.languages.python.rewriting.import_text import Clause
from archline.languages.python.rewriting.locations import Referent, exported_names, location_of
from archline.languages.python.rewriting.offers import is_taken_from, loaded_by
from archline.languages.python.rewriting.parsing import ImportStatement, PythonFile
from archline.languages.python.rewriting.relocation import Break, Relocation
from archline.languages.python.rewriting.scopes import Binding, Use, bound_name, last_name, names_in
from archline.languages.python.rewriting.spelling import Speller
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit, line_end, line_start

# These take an object, and then the name of one of its attributes.
_BY_NAME = frozenset({"getattr", "hasattr", "setattr", "delattr", "object"})


class CodeRepointer:
    def __init__(self, relocation: Relocation, file: PythonFile) -> None:
        self.relocation, self.locator, self.file = relocation, relocation.locator, file
        self.speller = Speller(relocation, file.path)
        self.editor = ImportEditor(self.locator.sources, file)
        self.location = location_of(file.path)
        self.edits: list[Edit] = []
        self.doubts: list[int] = []  # The offsets of what a person should look at.
        self._heads: dict[ast.alias, str] = {}  # What its uses must now say in place of the name it bound.
        self._unloaded: set[str] = set()  # The modules whose imports have changed, by their old names.
        self._diverted: set[Use] = set()  # These no longer go through their binding.
        self._chains: dict[Use, str] = {}  # What each use that has changed now says.

    def repoint(self) -> None:
        for statement in self.file.imports:
            for alias in statement.names:
                self._repoint_clause(statement, alias)
        self._import_what_came_unnamed()
        if self._heads or self._may_have_chains():
            for use in names_in(self.file).uses:
                self._repoint_use(use)
            self._drop_unused_imports()
            self._keep_packages_loaded()
        self.edits += self.editor.edits()

    # Imports

    def _repoint_clause(self, statement: ImportStatement, alias: ast.alias) -> None:
        old = clause_of(statement, alias)
        has_word = not self.relocation.words.isdisjoint((*old.module.split("."), old.name))
        if not has_word and self.file.path not in self.relocation.files:
            return
        source = self.locator.module_or_missing(self.file.path, old.module)
        if source is None:
            return
        new = self._from_import(statement, alias, source) if old.name else self._import(alias, old, source)
        if new != old:
            self.editor.replace(alias, *([self.speller.checked(new)] if new else []))
            self._unloaded.add(f"{self.locator.name_of(source)}.{old.name}")

    def _from_import(self, statement: ImportStatement, alias: ast.alias, source: str) -> Clause | None:
        relocation, old = self.relocation, clause_of(statement, alias)
        referent = self.locator.imported(self.file.path, statement, alias)
        if referent and not referent.name and relocation.leaves_package(referent.location):
            target = relocation.location_after(referent.location)
            is_same = old.alias == old.name  # `a as a` marks a re-export.
            bound = old.alias or self._name_for(alias, basename(target))
            new = self.speller.module_clause(target, bound, old.module, source)
            return new._replace(alias=bound) if is_same else new
        if referent and not referent.name:
            source = parent(referent.location)
        target = relocation.names.get(Referent(source, old.name), relocation.location_after(source))
        if Referent(source, old.name) in relocation.names and target == self.location:
            self._use_own_name(alias)
            return None
        return old._replace(module=self.speller.respelled(old.module, source, target))

    def _import(self, alias: ast.alias, old: Clause, source: str) -> Clause:
        name = self.speller.absolute(self.relocation.location_after(source), old.module, source)
        if name == old.module or old.alias:
            return old._replace(module=name)
        top, new_top = bound_name(alias), name.partition(".")[0]
        fellows = self._fellows(alias)
        if all(
            (isinstance(each.node, ast.alias) and each.node.name == top) or not each.statement
            for each in fellows
        ):
            is_renamed = self._name_for(alias, name) == name
            return Clause(name, "", "" if is_renamed else top)
        if new_top != top:
            self._require_free(new_top)
            if not all(isinstance(each.statement, ast.Import) for each in fellows):
                raise Refusal(f"{self.file.path} gives `{top}` another meaning beside `{old.text}`.")
        package = self.locator.module(self.file.path, top) or source
        self._heads[alias] = self.speller.absolute(self.relocation.location_after(package), top, package)
        return Clause(name)

    def _fellows(self, alias: ast.alias) -> list[Binding]:
        """All the bindings of the variable that this clause binds."""
        binding = names_in(self.file).imports[alias]
        return binding.scope.owner_of(binding.name).bindings.get(binding.name, [binding])

    def _name_for(self, alias: ast.alias, wanted: str) -> str:
        """What to call a renamed module here: by its new name if that is safe, and else as before."""
        name = bound_name(alias)
        if wanted == name:
            return name
        fellows = self._fellows(alias)
        forms = {
            (type(each.statement), each.node.asname) if isinstance(each.node, ast.alias) else None
            for each in fellows
        }
        is_plain = len(forms) == 1 and len(self.locator.bound(self.file.path, fellows)) == 1
        # `del`, `global`, `{a=}` and doctests all depend on the name as it is written.
        is_spelled_out = re.search(
            rf"\b(?:del|global|nonlocal)\b.*\b{name}\b|\{{{name}\b[^{{}}\n]*=\s*[}}!:]|>>>.*\b{name}\b",
            self.file.text,
        )
        is_free = self._is_free(wanted.partition(".")[0], "." in wanted)
        if is_plain and is_free and not is_spelled_out and not self._is_offered(fellows[0]):
            self._heads[alias] = wanted
            return wanted
        return name

    def _use_own_name(self, alias: ast.alias) -> None:
        """The file imported a name that it is now to define."""
        if alias.asname and self._name_for(alias, alias.name) != alias.name:
            raise Refusal(
                f"{self.file.path} imports `{alias.name}` as `{alias.asname}`. Give it one name there first."
            )

    def _is_offered(self, binding: Binding) -> bool:
        """May code elsewhere take this name from the file?"""
        owner = binding.scope.owner_of(binding.name)
        if owner.parent:
            return isinstance(owner.node, ast.ClassDef)
        return is_taken_from(self.locator, self.file, binding.name)

    def _is_free(self, name: str, is_package: bool = False) -> bool:
        """Can the file bind this name? With `is_package`, it may have done so by `import name.a`."""
        names = names_in(self.file)
        if name not in names.identifiers:
            stars = self.locator.stars_in(self.file)
            is_starred = any(self.locator.bindings(source, name) for _, source in stars)
            is_submodule = self.locator.submodule(self.location, name) is not None
            return not is_starred and not is_submodule
        uses = (use for use in names.uses if use.name == name)
        others = [*(each for each in names.bindings if each.name == name)]
        return is_package and all(map(_is_whole_import, others)) and all(use.bindings for use in uses)

    def _require_free(self, package: str) -> None:
        if not self._is_free(package, is_package=True):
            raise Refusal(f"{self.file.path} would have to import `{package}`, but already uses that name.")

    # Names that no clause spells out

    def _import_what_came_unnamed(self) -> None:
        """A star import brings names, and a package gets each submodule as a name once that is loaded."""
        stars = self.locator.stars_in(self.file)
        for head in self.relocation.heads:
            holder, name = head if head.name else (parent(head.location), basename(head.location))
            if self.locator.member(holder, name) != head:
                continue
            if not head.name and self.locator.bindings(holder, name):
                continue  # The package imports it by name, and goes on doing so.
            if not head.name and holder == self.location:
                self._keep_submodule(head.location)
            for statement, source in stars:
                if source == holder and self.locator.star_gives(source, name) and self._needs(head, name):
                    self._import_again(statement, head, name)

    def _needs(self, head: Referent, name: str) -> bool:
        names = names_in(self.file)
        bindings = names.module.bindings.get(name, [])
        is_read = any(use.name == name and use.owner is names.module for use in names.uses)
        if not head.name:
            return is_read and not bindings and not hasattr(builtins, name)
        if self.relocation.names[head] == self.location or head in self.locator.bound(
            self.file.path, bindings
        ):
            return False
        return is_read or (not bindings and is_taken_from(self.locator, self.file, name))

    def _import_again(self, beside: ImportStatement, head: Referent, name: str) -> None:
        if head.name:
            clause = Clause(self.speller.fresh(self.relocation.names[head]), name)
        else:
            clause = self.speller.module_clause(self.relocation.location_after(head.location), name)
        self.editor.add(beside, self.speller.checked(clause))

    def _keep_submodule(self, location: str) -> None:
        """This file is the `__init__` of the package that a module leaves, or in which it is renamed."""
        name, target = basename(location), self.relocation.location_after(location)
        listed = [each for each in exported_names(self.file) or () if each.value == name]
        uses = [use for use in names_in(self.file).uses if use.name == name and not use.bindings]
        uses = [] if hasattr(builtins, name) else uses
        loading = next(self._imports_of(location, Kind.RUNTIME), None)
        if loading and (listed or uses):
            self._import_again(loading, Referent(location), name)
        elif uses:
            raise Refusal(f"{self.file.path} uses `{name}` without importing it. Import it there first.")
        else:
            is_renamed = parent(target) == self.relocation.location_after(self.location)
            self.edits += (self._relisted(each, basename(target) * is_renamed) for each in listed)

    def _relisted(self, string: ast.Constant, name: str) -> Edit:
        """Rename an entry of `__all__`, or with no name, remove it."""
        text, start, end = self.file.text, self.file.start(string), self.file.end(string)
        if name:
            return Edit(start, end, text[start:end].replace(str(string.value), name))
        holder = self.file.nodes_at(start)[-2]
        if not isinstance(holder, ast.List | ast.Tuple):
            raise Refusal(f"Take {text[start:end]} out of `__all__` in {self.file.path} first.")
        if re.fullmatch(
            r"\s*,?\s*(#.*)?\s*", text[line_start(text, start) : start] + text[end : line_end(text, end)]
        ):
            return Edit(line_start(text, start), line_end(text, end), "")
        comma = re.compile(r"[ \t]*,[ \t]*").match(text, end)
        if comma is None:
            # The comma before it goes too, unless that would make a tuple a string.
            keeps_comma = isinstance(holder, ast.Tuple) and len(holder.elts) == 2
            before = re.search(r"(?<=,)[ \t]*\Z" if keeps_comma else r",[ \t]*\Z", text[:start])
            return Edit(before.start() if before else start, end, "")
        if isinstance(holder, ast.Tuple) and len(holder.elts) == 2 and holder.elts[0] is string:
            other = holder.elts[1]
            if not text[self.file.end(other) :].lstrip().startswith(","):
                return Edit(start, self.file.end(other), self.file.source(other) + ",")
        return Edit(start, comma.end(), "")

    def _imports_of(self, location: str, weakest: Kind = Kind.TYPE) -> Iterator[ImportStatement]:
        """The statements that load this module, or one inside it."""
        links = self.locator.sources.codebase.links.get(self.file.path, ())
        lines = {
            link.site.line + 1
            for link in links
            if link.target and link.site.kind >= weakest and is_within(location_of(link.target), location)
        }
        return (statement for statement in self.file.imports if statement.lineno in lines)

    # Chains of attributes

    def _may_have_chains(self) -> bool:
        """A quick test, which spares most files the walk through their scopes."""
        file, words = self.file, "|".join(map(re.escape, self.relocation.words))
        spans = [range(file.start(statement), file.end(statement)) for statement in file.imports]
        found = re.finditer(rf"""[."']\s*(?:{words})\b""", file.text) if words else ()
        tops = {name.partition(".")[0] for name in self._unloaded}
        whole = (a for each in file.imports if isinstance(each, ast.Import) for a in each.names)
        return any(bound_name(alias) in tops for alias in whole) or any(
            not any(match.start() in span for span in spans) for match in found
        )

    def _repoint_use(self, use: Use) -> None:
        bindings = use.bindings
        head = next((self._heads[b.node] for b in bindings if b.node in self._heads), use.name)
        parts = (*use.parts, *self._attribute_by_name(use))
        base = None if self.relocation.words.isdisjoint(parts[1:]) else self._module_of(use)
        found = self.relocation.break_in(base, parts) if base is not None else None
        if found and (found.length > len(use.parts) or self._is_patch_in_doubt(use, found)):
            self.doubts.append(use.start)
            found = None
        if found and base is not None:
            self._replace(use, found.length, self._path_to(use, head, base, found))
        elif head != use.name:
            self._replace(use, 1, head)

    def _attribute_by_name(self, use: Use) -> tuple[str, ...]:
        """The `f` of `getattr(m, "f")` or `patch.object(m, "f")`."""
        following = re.compile(r"""\s*,\s*["'](\w+)["']""").match(self.file.text, use.ends[-1])
        if not following or following[1] not in self.relocation.words:
            return ()
        calls = [node for node in self.file.nodes_at(use.start) if isinstance(node, ast.Call)]
        is_named = calls and last_name(calls[-1].func) in _BY_NAME and calls[-1].args[:1] == [use.outermost]
        return (following[1],) if is_named else ()

    def _is_patch_in_doubt(self, use: Use, found: Break) -> bool:
        """When the old module keeps its own copy of a name, setting one copy no longer sets the other."""
        if found.old.name not in self.relocation.still_bound:
            return False
        if found.length == len(use.parts) - 1 and not isinstance(use.outermost.ctx, ast.Load):
            raise Refusal(
                f"{self.file.path} assigns `{'.'.join(use.parts)}`, which its old module would no longer see."
            )
        return found.length == len(use.parts)

    def _module_of(self, use: Use) -> str | None:
        locator = self.locator
        referents = locator.bound(self.file.path, use.bindings)
        if not referents:
            holders = (self.location, *(source for _, source in locator.stars_in(self.file)))
            referents = {locator.member(holder, use.name) for holder in holders}
        modules = {locator.as_module(referent) for referent in referents if referent} - {None}
        if len(modules) > 1:
            if any(each is not None and self.relocation.break_in(each, use.parts) for each in modules):
                raise Refusal(f"In {self.file.path}, `{'.'.join(use.parts)}` can mean several modules.")
            return None
        return modules.pop() if modules else None

    def _path_to(self, use: Use, head: str, base: str, found: Break) -> str:
        """Code that gives the module where the chain must now lead. It is empty for the file itself."""
        target, new_base = found.target, self.relocation.location_after(base)
        if found.old.name and target == self.location:
            if use.scope.owner_of(found.old.name).parent or found.length == len(use.parts):
                raise Refusal(
                    f"In {self.file.path}, `{'.'.join(use.parts)}` cannot become `{found.old.name}`."
                )
            self._diverted.add(use)
            return ""
        beside = self._statement_for(use)
        # A module that this file did not import itself was loaded by other code, and still is.
        must_load = bool(found.old.name) or self._is_loaded_on_demand(found.old.location)
        is_whole = any(map(_is_whole_import, use.bindings))
        if not self._may_be_unfinished(use, found):
            if is_whole:
                name = self.speller.absolute(target, use.name, base)
                top = name.partition(".")[0]
                if top != use.name:
                    self._require_free(top)
                if found.old.name:
                    self._diverted.add(use)
                self._import_whole(use, name if must_load else top)
                return name
            if not must_load and is_within(target, new_base):
                return head + target[len(new_base) :].replace("/", ".")
        self._diverted.add(use)
        is_imported = any(
            self._imports_of(found.old.location, Kind.DEFERRED if use.function else Kind.RUNTIME)
        )
        if must_load or is_imported or "." not in self.relocation.name_after(target):
            return self._bind_module(use, beside, target)
        return f"{self._bind_module(use, beside, parent(target))}.{basename(target)}"

    def _is_loaded_on_demand(self, location: str) -> bool:
        return bool(self.locator.bindings(parent(location), "__getattr__"))

    def _may_be_unfinished(self, use: Use, found: Break) -> bool:
        """A package is no attribute of its parent until it has loaded, and it may load this file."""
        if use.in_string:
            return False
        entered = [
            init
            for package in (found.target, *ancestors(found.target))
            if not is_within(found.old.location, package) and "." in self.relocation.name_after(package)
            if (init := self.locator.file_at(package))
        ]
        runs_on_loading = use.function is None
        return runs_on_loading and self.file.path in loaded_by(self.locator.sources.codebase, entered)

    def _statement_for(self, use: Use) -> ImportStatement:
        """An import beside which another one is in force for this use."""
        statements = [each.statement for each in use.bindings if each.statement]
        if not use.bindings:
            statements = [statement for statement, _ in self.locator.stars_in(self.file)]
        if not statements:
            raise Refusal(f"{self.file.path} uses `{use.name}` without importing it. Import it there first.")
        if len(statements) < len(use.bindings):
            self.doubts.append(use.start)
        before = [each for each in statements if self.file.start(each) < use.start] or statements
        unconditional = [each for each in before if self.file.blocks[each][0] is use.owner.node]
        return (unconditional or before[::-1])[0]

    def _clauses_in_force(self, use: Use) -> Iterator[Clause]:
        """Those that have surely run when the use does, given that its own import has."""
        file, own = self.file, self._statement_for(use)
        blocks = [file.blocks[node][1] for node in file.nodes_at(use.start) if node in file.blocks]
        blocks.append(file.blocks[own][1])
        for statement in file.imports:
            holder, block = file.blocks[statement]
            has_run = file.start(statement) < use.start or (use.function and holder is file.tree)
            if (has_run or statement is own) and any(block is each for each in blocks):
                yield from self.editor.clauses(statement)

    def _import_whole(self, use: Use, name: str) -> None:
        whole = (clause for clause in self._clauses_in_force(use) if not clause.name and not clause.alias)
        if not any(f"{clause.module}.".startswith(f"{name}.") for clause in whole):
            self.editor.add(self._statement_for(use), self.speller.checked(Clause(name)))

    def _bind_module(self, use: Use, beside: ImportStatement, target: str) -> str:
        """The name of a module here, for which an import is added if need be."""
        plain = self.speller.module_clause(target)
        if isinstance(beside, ast.ImportFrom):
            written = clause_of(beside, beside.names[0]).module
            source = self.locator.module_or_missing(self.file.path, written)
            plain = plain if source is None else self.speller.module_clause(target, "", written, source)
        leaf = basename(target)
        for clause in self._clauses_in_force(use):
            name = clause.alias or leaf
            variable = use.scope.owner_of(name).bindings.get(name, [])
            if clause[:2] == plain[:2] and all(each.statement for each in variable):
                return name
        names = (leaf, f"{basename(parent(target))}_{leaf}", f"{leaf}_module")
        name = next((each for each in names if each.isidentifier() and self._is_free(each)), "")
        if not name:
            raise Refusal(f"{self.file.path} would have to import `{leaf}`, but already uses that name.")
        self.editor.add(beside, self.speller.checked(plain._replace(alias="" if name == leaf else name)))
        return name

    def _replace(self, use: Use, length: int, code: str) -> None:
        end = use.ends[length - 1]
        if "".join(self.file.text[use.start : end].replace("\\", "").split()) != ".".join(use.parts[:length]):
            line = self.file.text.count("\n", 0, use.start) + 1
            raise Refusal(f"Write `{'.'.join(use.parts)}` in one piece at {self.file.path}:{line} first.")
        if not code:
            end = use.ends[length] - len(use.parts[length])
        self.edits.append(Edit(use.start, end, code))
        self._chains[use] = ".".join(filter(None, (code, *use.parts[length:])))

    # What is left of the old imports

    def _drop_unused_imports(self) -> None:
        uses = names_in(self.file).uses
        for binding in dict.fromkeys(each for use in uses if use in self._diverted for each in use.bindings):
            alias, statement = binding.node, binding.statement
            if not (statement and isinstance(alias, ast.alias)):
                continue
            prefix = alias.name.split(".") if _is_whole_import(binding) else [binding.name]
            own = [
                use for use in uses if list(use.parts[: len(prefix)]) == prefix and binding in use.bindings
            ]
            is_needed = not own or not self._diverted.issuperset(own)
            # A new import that was found to be there already may be this one.
            is_reused = any(
                self._chains[use].startswith(f"{'.'.join(prefix)}.") for use in own if not is_needed
            )
            if not is_needed and not is_reused and (len(prefix) > 1 or not self._is_offered(binding)):
                self.editor.replace(alias)
                self._unloaded.add(f"{alias.name}.")

    def _keep_packages_loaded(self) -> None:
        """`import a.b.c` also serves `a.b.f` and `a.g`, which its replacement may not."""
        own_name = self.relocation.name_after(location_of(self.speller.new_path))
        for use in names_in(self.file).uses:
            if use in self._diverted or not any(map(_is_whole_import, use.bindings)):
                continue
            parts = self._chains.get(use, ".".join(use.parts)).split(".")
            packages = (".".join(parts[:count]) for count in range(len(parts), 0, -1))
            lost = next((p for p in packages if any(old.startswith(f"{p}.") for old in self._unloaded)), None)
            if lost:
                loaded = (f"{clause.module}.{clause.name}." for clause in self._clauses_in_force(use))
                is_loaded = any(name.startswith(f"{lost}.") for name in (f"{own_name}.", *loaded))
                self._import_whole(use, parts[0] if is_loaded else lost)


def _is_whole_import(binding: Binding) -> bool:
    """Is it `import a` or `import a.b`, which binds the top-level package?"""
    return isinstance(binding.statement, ast.Import) and not getattr(binding.node, "asname", None)
