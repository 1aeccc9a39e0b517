"""Scans Kotlin's classes, objects and aliases, and the runs of declarations in them and in a file."""

from msgspec.structs import replace

from archline.languages.kotlin.member_scanner import MemberScanner, visibility
from archline.languages.kotlin.statement_scanner import DECLARES, Modifiers
from archline.languages.kotlin.steps import COMPANION
from archline.languages.kotlin.tokens import is_name
from archline.languages.kotlin.type_scanner import as_class
from archline.languages.name_lookup import summary

_KEY_LENGTH = 120  # A cached member is found by its first characters, as its end is not yet known.
_SEEN_PAST_TOKEN = 8  # How many characters after a token can decide what it is.


class ClassScanner(MemberScanner):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.top_types: list[Modifiers] = []  # Those of each top-level type.

    def declarations(self) -> None:
        """Up to a closing brace, or the end of the file."""
        # The members of a local class are cached as part of the member that holds the class.
        is_cached = self.caches_members and not any(part.isdigit() for part in self.scope.split("/"))
        surroundings = f"{self.scope} {self.holder} {self.facade} {self.bound}"
        while self.token not in ("}", "import", ""):
            start = self.start
            if is_cached:
                self._cached_declaration(surroundings)
            else:
                mark = self.mark()
                self._one_declaration()
                self.unbind(mark)
            if self.start == start:
                self.advance()

    def _cached_declaration(self, surroundings: str) -> None:
        start, text = self.start, self.text
        key = (surroundings, text[start : start + _KEY_LENGTH])
        scanned = self.scanned_earlier(key)
        if scanned and scanned.text and text.startswith(scanned.text, start):
            self.resume_at(start + scanned.length)
            self.furthest = max(self.furthest, start + len(scanned.text) - _SEEN_PAST_TOKEN)
        else:
            scanned = self.scan_member(start, self._one_declaration)
            end = max(self.furthest, self.end) + _SEEN_PAST_TOKEN
            # A class is not kept whole, so that its members are.
            is_kept = not self.is_unbalanced and self.last_end > start and not self._is_class(scanned.types)
            read = text[start:end].ljust(end - start, "\0") if is_kept else ""
            scanned = replace(scanned, length=self.last_end - start, text=read)
        self.add_member(key, scanned, start)

    @staticmethod
    def _is_class(types: list[summary.TypeRow]) -> bool:
        return any(not any(part.isdigit() for part in name.split("/")) for name, *_ in types)

    def _one_declaration(self) -> None:
        if self.token == "context" and self.peek() == "(":
            self.advance()
            self._context()
        modifiers = self.modifiers()
        if self.token in DECLARES:
            self.declaration(modifiers, is_local=False)
        elif self.token == "constructor":
            self._constructor()
        elif self.skip("init") or self.token == "{":
            self.body()
        elif not modifiers:
            self.expression()  # Broken code still has its uses.

    def _context(self) -> None:
        """Context parameters, or the receivers that came before them in the language."""
        place = self.place()
        self.advance()
        has_names = self.peek() == ":"
        self.go_back(place)
        if has_names:
            self.parameters()
        else:
            self.parameter_types()

    def declaration(self, modifiers: Modifiers, *, is_local: bool) -> None:
        self.descend()
        if self.token == "fun" and self.peek() == "interface":
            self.advance()
        if self.token == "fun":
            self.function(modifiers, is_local=is_local)
        elif self.token in ("val", "var"):
            self.property(modifiers, is_local=is_local)
        else:
            self._type_declaration(modifiers, is_local)
        self.depth -= 1

    def object_literal(self) -> str:
        self.advance()
        inner = self.local_name()
        self._class(inner, "class", {"private": ""})
        return f"={inner}"

    def _type_declaration(self, modifiers: Modifiers, is_local: bool) -> None:
        keyword, is_companion = self.token, "companion" in modifiers
        self.advance()
        name = "" if is_companion and self.starts_line() else self.declared_name(modifiers)
        name = name or ("Companion" if is_companion else "")
        inner = self.local_name() if is_local or not name else f"{self.scope}/{name}" if self.scope else name
        if is_local:
            self.bind(f":{name}", f"={inner}")
            self.bind(f"{name}(", f"={inner}")
        elif not self.scope:
            self.top_types.append(modifiers)
        if is_companion:
            self.members.append((self.scope, COMPANION, summary.STATIC, f"={inner}", ()))
        if keyword != "typealias":
            self._class(inner, "companion" if is_companion else keyword, modifiers)
            return
        mark = self.mark()
        self.type_parameters()
        target = self.type() if self.skip("=") else ""
        target = "" if target.endswith("]") else target
        self.types.append((inner, summary.ALIAS | visibility(modifiers), (target,), ""))
        self.unbind(mark)

    def _class(self, inner: str, holder: str, modifiers: Modifiers) -> None:
        """From after the name."""
        self.descend()
        mark, outer = self.mark(), (self.scope, self.holder, self.has_own_receiver, self.enclosure)
        self.type_parameters()
        self.scope, self.holder, self.has_own_receiver, self.enclosure = inner, holder, False, ":"
        self._primary_constructor()
        supertypes = self._supertypes(outer[0]) if self.skip(":") else ()
        self.constraints()
        self.types.append((inner, summary.STATIC | visibility(modifiers), supertypes, ""))
        self._implicit_members(modifiers)
        self.enclosure = "{"
        if self.skip("{"):
            if "enum" in modifiers:
                self._enum_entries()
            self.declarations()
            self.close_brace()
        self.scope, self.holder, self.has_own_receiver, self.enclosure = outer
        self.unbind(mark)
        self.depth -= 1

    def _primary_constructor(self) -> None:
        if self.token != "(":
            place, uses = self.place(), self.uses
            self.uses = {}  # The annotations may belong to the next declaration.
            self.modifiers()
            has_constructor = self.token == "constructor"
            self.go_back(place)
            self.uses = uses
            if not has_constructor:
                return
            self.modifiers()
            self.advance()
        first = len(self.members)
        parameters, flags = self.parameters(declares_properties=True)
        for _, name, *_ in self.members[first:]:
            if name in self.bound and name[-1] != "(":
                self.bind(name, None)  # It is now found as a member, so an extension's receiver can hide it.
        self.members.append((self.scope, "new(", flags, "", parameters))

    def _supertypes(self, outer_scope: str) -> tuple[str, ...]:
        supertypes: list[str] = []
        while True:
            inner, self.scope = self.scope, outer_scope
            supertype = as_class(self.type())
            self.scope = inner
            is_superclass = self.token == "(" and not self.starts_line()
            supertypes.insert(0 if is_superclass else len(supertypes), supertype)
            if is_superclass:
                self.arguments()
            elif self.skip("by"):
                self.expression()
            if not self.skip(","):
                return tuple(supertypes)

    def _implicit_members(self, modifiers: Modifiers) -> None:
        scope, own = self.scope, f"={self.scope}"
        if "enum" in modifiers:
            self.members += (
                (scope, "entries", summary.STATIC, f"{own}.]", ()),
                (scope, "values(", summary.STATIC, f"{own}.]", ()),
                (scope, "valueOf(", summary.STATIC, own, ("",)),
            )
        elif self.holder == "object":
            self.members.append((scope, "INSTANCE", summary.STATIC, own, ()))
        elif "data" in modifiers:
            self.members.append((scope, "copy(", summary.DEFAULTS | summary.VARARGS, own, ()))

    def _enum_entries(self) -> None:
        while True:
            while self.token == "@":
                self.annotation()
            if not is_name(self.token):
                return
            self.members.append((self.scope, self.name(), summary.STATIC, f"={self.scope}", ()))
            if self.token == "(":
                self.arguments()
            if self.token == "{":
                self._class(self.local_name(), "class", {"private": ""})
            if not self.skip(","):
                return

    def _constructor(self) -> None:
        self.advance()
        parameters, flags = self.parameters()
        self.members.append((self.scope, "new(", flags, "", parameters))
        if self.skip(":"):
            self.advance()
            if self.token == "(":
                self.arguments()
        if self.token == "{":
            self.body()
