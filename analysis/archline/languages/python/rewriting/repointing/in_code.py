"""Repoints one file's code: its imports, and the chains of attributes that go through them."""

import ast
import re

from archline.graph.imports import Kind
from archline.graph.paths import ancestors, basename, is_within, parent
from archline.languages.python.rewriting.reading.module_locations import location_of
from archline.languages.python.rewriting.reading.parsing import PythonFile
from archline.languages.python.rewriting.reading.scopes import Use, bound_name, last_name, names_in
from archline.languages.python.rewriting.reading.side_effects import loaded_by
from archline.languages.python.rewriting.repointing.implicit_names import keep_unnamed
from archline.languages.python.rewriting.repointing.imports_in_force import FileImports, is_whole_import
from archline.languages.python.rewriting.repointing.in_imports import ClauseRepointer
from archline.languages.python.rewriting.repointing.relocation import Break, Relocation
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit

# These take an object, and then the name of one of its attributes.
_BY_NAME = frozenset({"getattr", "hasattr", "setattr", "delattr", "object"})


class CodeRepointer:
    def __init__(self, relocation: Relocation, file: PythonFile) -> None:
        self.relocation, self.locator, self.file = relocation, relocation.locator, file
        self.imports = FileImports(relocation, file)
        self.edits: list[Edit] = []
        self.doubts: list[int] = []  # The offsets of what a person should look at.
        self._clauses = ClauseRepointer(self.imports)
        self._unloaded: set[str] = set()  # The old names whose packages the file may no longer load.
        self._diverted: set[Use] = set()  # These no longer go through their binding.
        self._chains: dict[Use, str] = {}  # What each use that has changed now says.

    def repoint(self) -> None:
        for statement in self.file.imports:
            for alias in statement.names:
                self._clauses.repoint(statement, alias)
        self.edits += keep_unnamed(self.imports)
        self._unloaded |= self._clauses.changed
        if self.file.path in self.relocation.files:
            self._unloaded.add(self.locator.name_of(self.imports.location))
        if self._clauses.renamed or self._may_have_chains():
            for use in names_in(self.file).uses:
                self._repoint_use(use)
            self._drop_unused_imports()
            self._keep_packages_loaded()
        self.edits += self.imports.editor.edits()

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
        head = next(
            (self._clauses.renamed[b.node] for b in bindings if b.node in self._clauses.renamed), use.name
        )
        parts = (*use.parts, *self._attribute_by_name(use))
        base = None if self.relocation.words.isdisjoint(parts[1:]) else self._module_of(use)
        found = self.relocation.break_in(base, parts, self._imported_parts(use)) if base is not None else None
        if found and (found.length > len(use.parts) or self._is_patch_in_doubt(use, found)):
            self.doubts.append(use.start)
            found = None
        if found and base is not None:
            self._replace(use, found.length, self._path_to(use, head, base, found))
        elif head != use.name:
            self._replace(use, 1, head)

    def _imported_parts(self, use: Use) -> int:
        """3, if `a.b.c.f` is a name of the module that an `import a.b.c` loads."""
        aliases = (each.node for each in use.bindings if is_whole_import(each))
        counts = [0]
        for name in (alias.name for alias in aliases if isinstance(alias, ast.alias)):
            count, location = name.count(".") + 1, self.locator.module(self.file.path, name)
            if location and ".".join(use.parts).startswith(f"{name}."):
                counts.append(count if self.locator.has(location, use.parts[count]) else 0)
        return max(counts)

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
            holders = (self.imports.location, *(source for _, source in locator.stars_in(self.file)))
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
        if found.old.name and target == self.imports.location:
            if use.scope.owner_of(found.old.name).parent or found.length == len(use.parts):
                raise Refusal(
                    f"In {self.file.path}, `{'.'.join(use.parts)}` cannot become `{found.old.name}`."
                )
            self._diverted.add(use)
            return ""
        if not all(each.statement for each in use.bindings):
            self.doubts.append(use.start)
        # A module that this file did not import itself was loaded by other code, and still is.
        must_load = bool(found.old.name) or self._is_loaded_on_demand(found.old.location)
        is_whole = self._starts_at_top(use)
        if not self._may_be_unfinished(use, found):
            if is_whole:
                name = self.imports.speller.absolute(target, use.name, base)
                top = name.partition(".")[0]
                if top != use.name:
                    self.imports.require_package(top, use.owner)
                if found.old.name:
                    self._diverted.add(use)
                self.imports.import_whole(use, name if must_load else top)
                return name
            if not must_load and is_within(target, new_base):
                return head + target[len(new_base) :].replace("/", ".")
        self._diverted.add(use)
        is_imported = self.imports.loading(
            found.old.location, Kind.DEFERRED if use.function else Kind.RUNTIME
        )
        if must_load or is_imported or "." not in self.relocation.name_after(target):
            return self.imports.name_of_module(use, target)
        return f"{self.imports.name_of_module(use, parent(target))}.{basename(target)}"

    def _starts_at_top(self, use: Use) -> bool:
        """Is it, and will it be, an absolute name that comes from an `import a` or `import a.b`?"""
        return any(is_whole_import(each) and each.node not in self._clauses.aliased for each in use.bindings)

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

    def _replace(self, use: Use, length: int, code: str) -> None:
        end = use.ends[length - 1]
        if "".join(self.file.text[use.start : end].replace("\\", "").split()) != ".".join(use.parts[:length]):
            line = self.file.text.count("\n", 0, use.start) + 1
            raise Refusal(f"Write `{'.'.join(use.parts)}` in one piece at {self.file.path}:{line} first.")
        if not code:
            end = use.ends[length] - len(use.parts[length])
        self.edits.append(Edit(use.start, end, code))
        self._chains[use] = ".".join(filter(None, (code, *use.parts[length:])))

    def _drop_unused_imports(self) -> None:
        uses = names_in(self.file).uses
        for binding in dict.fromkeys(each for use in uses if use in self._diverted for each in use.bindings):
            alias, statement = binding.node, binding.statement
            if not (statement and isinstance(alias, ast.alias)):
                continue
            prefix = alias.name.split(".") if is_whole_import(binding) else [binding.name]
            own = [
                use for use in uses if list(use.parts[: len(prefix)]) == prefix and binding in use.bindings
            ]
            is_needed = not own or not self._diverted.issuperset(own)
            # A new import that was found to be there already may be this one.
            is_reused = any(
                self._chains[use].startswith(f"{'.'.join(prefix)}.") for use in own if not is_needed
            )
            if not is_needed and not is_reused and (len(prefix) > 1 or not self.imports.is_offered(binding)):
                self.imports.editor.replace(alias)
                self._unloaded.add(f"{alias.name}.")

    def _keep_packages_loaded(self) -> None:
        """`import a.b.c` also serves `a.b.f` and `a.g`, which its replacement may not."""
        own_name = self.relocation.name_after(location_of(self.imports.speller.new_path))
        for use in names_in(self.file).uses:
            if use in self._diverted or not self._starts_at_top(use):
                continue
            parts = self._chains.get(use, ".".join(use.parts)).split(".")
            packages = (".".join(parts[:count]) for count in range(len(parts), 0, -1))
            lost = next((p for p in packages if any(old.startswith(f"{p}.") for old in self._unloaded)), None)
            if lost:
                loaded = (f"{clause.module}.{clause.name}." for clause in self.imports.clauses_in_force(use))
                is_loaded = any(name.startswith(f"{lost}.") for name in (f"{own_name}.", *loaded))
                self.imports.import_whole(use, parts[0] if is_loaded else lost)
