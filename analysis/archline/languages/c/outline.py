"""Walks the statements of a file's namespaces and classes, to learn what it declares, defines and uses."""

import re
from typing import NamedTuple

from archline.languages.c.declarators import NAME, Declarator, nested, read_declaration, without_noise
from archline.languages.c.mentions import read_mentions

_STATEMENT = re.compile(r"\s*+([^;{}]*+)([;{}]|\Z)")
_BLOCK = re.compile(nested("{", "}", 40))
# After the braces of a default argument or of a member's initialiser, the statement goes on.
_GOES_ON = re.compile(r"\s*+[,){]")
_NAMESPACE = re.compile(r"\b(inline\s++)?namespace\b\s*+([\w:]*+)[^=]*+$|\b(?:extern|export)\s*+$")
_CLASS = re.compile(
    r"\b(enum\s++)?(?:class|struct|union|enum)\b((?:\s*+(?:\w++(?:::\w++)*+|(?<=[A-Z])\([^()]*+\))){0,8}+)"
    r"\s*+(?::([^()=]*+))?$"
)
_USING = re.compile(
    rf"\b(?:using\s++namespace\s++(?:::)?({NAME})"
    rf"|(?:using|namespace)\s++(?:(\w++)\s*+=\s*+)?(?:::)?({NAME}))\s*+$"
)
# Old C declares its parameters between a function's parentheses and its body.
_OLD_PARAMETERS = re.compile(
    r"[^;{}()]*+\(\s*+(?:\w++\s*+,\s*+)*+(\w++)\s*+\)(?=[^{}]{0,2000}?\b\1\b)\s*+(?:\w[^;{}=]*+;\s*+){1,40}+\{"
)
_NOT_LINKED = frozenset({"typedef", "using", "friend", "concept"})
_OF_MODULES = re.compile(r"(?:export\s++)?(?:module|import)\b[\w.:\s]*+$")
# `Log log("shop")` defines a variable. Its literal has been blanked.
_LITERAL_ARGUMENT = re.compile(r"[^(]*+\((?:\d|  ++[,)])")
_BEFORE_BASES = ("public", "protected", "private", "virtual")
_DEEPEST = 64
_LONGEST_HEAD = 500  # A statement with thousands of braces is not read anew at each.


class Scope(NamedTuple):
    name: str = ""  # Such as `shop::Cart::`, with its closing colons.
    is_class: bool = False
    is_private: bool = False  # It lies in a namespace without a name.
    before: str = ""  # The words before a class, which apply to the variables after it.


class Outline:
    """Names are qualified. A use is a scope and a name in the form that `Mentions` gives it."""

    def __init__(self, code: str, has_classes: bool, is_header: bool) -> None:
        self.declared: set[str] = set()  # Functions and variables that some file may define.
        self.classes: set[str] = set()
        self.members: set[str] = set()  # The member functions among those declared.
        self.defined: set[str] = set()  # What other files can link to.
        self.qualified: set[str] = set()  # Those of them that are written with a class or a namespace.
        self.private: set[str] = set()
        self.namespaces_used: set[str] = set()
        self.aliases: dict[str, str] = {}
        self.uses: dict[tuple[str, str], int] = {}  # Each with its first offset.
        self.inlines: dict[str, dict[str, None]] = {}  # What each function of a header mentions.
        self._code, self._has_classes, self._is_header = code, has_classes, is_header
        self._is_balanced = code.count("{") == code.count("}")
        self._scopes = [Scope()]
        self._walk()

    def _walk(self) -> None:
        code, offset, before = self._code, 0, ""
        while offset < len(code):
            statement = _STATEMENT.match(code, offset)
            assert statement
            (head, mark), start, offset = statement.groups(), statement.start(1), statement.end()
            if mark == ";" and not self._has_classes and (old := _OLD_PARAMETERS.match(code, start)):
                head, mark, offset = head.partition(")")[0] + ")", "{", old.end()
            if mark == "{":
                offset, words = self._block(before + head, start, offset - 1)
                before = before if before and len(words) > _LONGEST_HEAD else words
                continue
            if head or before:
                self._statement(before + head, start, offset)
            before = self._scopes.pop().before if mark == "}" and len(self._scopes) > 1 else ""

    def _block(self, head: str, start: int, opening: int) -> tuple[int, str]:
        """Enter or pass what a brace opens. Returns where to go on, and the statement's words so far."""
        scope, plain = self._scopes[-1], without_noise(head)
        may_enter = len(self._scopes) < _DEEPEST
        if may_enter and (namespace := _NAMESPACE.search(plain)):
            name = f"{namespace[2]}::" if namespace[2] and not namespace[1] else ""
            self._scopes.append(Scope(scope.name + name, False, scope.is_private or namespace[2] == ""))
            return opening + 1, ""
        end = self._end_of_block(start, opening)
        if found := _CLASS.search(plain):
            before = f"{plain[: found.start()].rpartition(')')[2]} int "
            names = [word for word in found[2].split() if word != "final"]
            if not (may_enter and self._has_classes and names) or found[0].startswith("enum"):
                return end, before
            self.classes.add(name := scope.name + names[-1])
            for base in re.findall(NAME, found[3] or "") if not self._is_header else ():
                if base not in _BEFORE_BASES:  # Its constructor is used.
                    self.uses.setdefault((scope.name, f"{base}("), max(start, self._code.find(base, start)))
            self._scopes.append(Scope(f"{name}::", True, scope.is_private, before))
            return opening + 1, ""
        specifiers, declarators = read_declaration(head)
        has_value = any(each.has_value for each in declarators)
        is_function = bool(declarators) and declarators[-1].is_function and not has_value
        is_body = is_function or (plain.rstrip().endswith(")") and not has_value)  # As in `TEST(a, b) {`.
        if not is_body or _GOES_ON.match(self._code, end):
            self._use(self._scope_of(declarators), start, start, end)
            return end, head + ("" if is_function or "=" in head else "=") + " "
        if is_function:
            self._introduce(declarators[-1], specifiers, is_definition=True)
        inline = declarators[-1].name if is_function and not scope.is_class else ""
        parameters = max(start, self._code.find("(", start, opening))
        self._use(self._scope_of(declarators), parameters, opening, end, inline)
        return end, ""

    def _end_of_block(self, start: int, opening: int) -> int:
        """While a brace is missing, a block ends at the first line that is indented as its head is."""
        code = self._code
        if self._is_balanced and (block := _BLOCK.match(code, opening)):
            return block.end()
        if block := _BLOCK.match(code, opening, max(code.find("\n", opening), opening)):
            return block.end()
        margin = min(start - code.rfind("\n", 0, start) - 1, 80)
        end = re.compile(rf"\n[ \t]{{0,{margin}}}(?:\}}|(?=[A-Za-z_]\w*+(?!\s*:\s)))").search(code, opening)
        return end.end() if end else len(code)

    def _statement(self, head: str, start: int, end: int) -> None:
        if ("using" in head or "namespace" in head) and (using := _USING.search(without_noise(head))):
            self._note_using(using)
            return
        specifiers, declarators = read_declaration(head)
        if not specifiers.isdisjoint(_NOT_LINKED) or _OF_MODULES.match(head):
            return
        is_member, is_extern = self._scopes[-1].is_class, "extern" in specifiers
        is_constructed = self._has_classes and bool(_LITERAL_ARGUMENT.match(head))
        for each in declarators:
            if each.is_function or not is_member or "static" in specifiers:
                is_prototype = is_extern or (each.is_function and not is_constructed)
                # Only a definition can name a member from outside its class: `Cart Cart::none(0);`.
                is_definition = each.has_value or "::" in each.name or not is_prototype
                # A header's variable is `extern`, though a macro may hide the word.
                self._introduce(each, specifiers, is_definition and not self._is_header)
        if "=" in head or (declarators and not declarators[0].is_typed and not is_member):
            value = max(start, self._code.find("=", start, end))
            self._use(self._scope_of(declarators), value, value, end)

    def _note_using(self, using: re.Match[str]) -> None:
        if (using[1] or using[3]).partition("::")[0] == "std":
            return
        if using[1]:
            self.namespaces_used.update((using[1], self._scopes[-1].name + using[1]))
        else:
            self.aliases[using[2] or using[3].rpartition("::")[2]] = using[3]

    def _introduce(self, declarator: Declarator, specifiers: frozenset[str], is_definition: bool) -> None:
        scope = self._scopes[-1]
        name = scope.name + declarator.name
        owner, _, last = name.rpartition("::")
        if last == "operator" or not (declarator.is_typed or "::" in declarator.name):
            return
        if scope.is_class:
            self.declared.add(name)
            self.members.update([name] if declarator.is_function else ())
        elif scope.is_private or "static" in specifiers:
            self.private.add(name)
        elif not is_definition:
            self.declared.add(name)
        elif "::" in declarator.name:
            # A constructor or a destructor stands for its class.
            name = owner if last.lstrip("~") == owner.rpartition("::")[2] else name
            self.defined.add(name)
            self.qualified.add(name)
        else:
            self.defined.add(name)

    def _scope_of(self, declarators: tuple[Declarator, ...]) -> str:
        """In the body of `Cart::add`, names are looked for in `Cart` first."""
        owner, colons, _ = declarators[-1].name.rpartition("::") if declarators else ("", "", "")
        return self._scopes[-1].name + owner + colons

    def _use(self, scope: str, start: int, body: int, end: int, inline: str = "") -> None:
        """A header's code runs as part of the files that use it, so its uses count as theirs."""
        if self._is_header and not inline:
            return
        code = self._code[start:end]
        offsets, declared = read_mentions(code, body - start, self._has_classes)
        for statement in declared:
            self.declared.update(each.name for each in read_declaration(statement).declarators)
        if self._is_header:
            self.inlines.setdefault(self._scopes[-1].name + inline, {}).update(dict.fromkeys(offsets))
            return
        for name, offset in offsets.items():
            self.uses.setdefault((scope, name), start + offset)
        for statement in code.split(";") if "using " in code else ():
            if using := _USING.search(without_noise(statement)):
                self._note_using(using)
