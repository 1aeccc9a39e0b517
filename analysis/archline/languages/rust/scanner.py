"""Turns the text of a Rust file into its facts: its imports and modules, and the paths in its code."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from archline.graph.imports import Import, Kind
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.protocol import COMPUTED, Facts
from archline.languages.rust import summary
from archline.languages.rust.conditions import bounds_of_tests
from archline.languages.rust.items import Context, Items
from archline.languages.rust.lexing import Source

# The `extra` of an `Import` is one of these forms, its scope, and for a `use`, the name that it binds.
USE = 0
MODULE = 1  # `mod a;`
INCLUDE = 2
PATH = 3  # A path in code.
TEMPLATE = 4  # The same in the body of a macro.
CALL = 5  # A macro that is called by a bare name.
METHOD = 6  # `self.a()`, written as a path through the type.
WORDS = 7  # The bare names in a scope, any of which a glob may have brought.

# In an attribute, these start a word to a tool, and no path.
_TOOLS = ("clippy::", "diagnostic::", "miri::", "rust_analyzer::", "rustdoc::", "rustfmt::")
# These are `\w` and `\W`. A character that is spelt out is found without a look at Unicode's tables.
_IN_WORD, _BETWEEN_WORDS = r"[a-zA-Z_\w]", r"[\n -/:-@[\]{-~\W]"
_STEP = r"(?:::| :: )(?:<[\w\s,&']*+>::)?\s*+\w"
_BANG = r"![ ]?[(\[{]"
# The first part leaps over other words, which is quicker than a search that starts afresh at each letter.
_PATH = re.compile(
    rf"{_BETWEEN_WORDS}*+(?:(?!self\.\w++\(){_IN_WORD}++(?!{_STEP}|{_BANG}){_BETWEEN_WORDS}*+)*+"
    rf"(self\.\w++|{_IN_WORD}++(?:(?:{_STEP}{_IN_WORD}*+)++|!)|\Z)"
)
# A path that starts with `::` can follow these.
_KEYWORDS = frozenset(
    "as break const dyn else for if impl in let match mut return where while".split()  # noqa: SIM905
)
_NOISE = re.compile(r"::<[^>]*+>|\s")
# A name in lower case is mostly a variable, unless it is called.
_WORD = re.compile(r" ([A-Z]\w*+(?=[ (.]|:: )|[a-z_]\w*+(?=\(|:: ))")
_TO_SPACES = str.maketrans(dict.fromkeys("!#%&)*+,-/;<=>?@[]^{|}~", " "))


def scan(path: str, text: str) -> Facts:
    source = Source(text)
    test_bounds = bounds_of_tests(source)
    items = Items(source, test_bounds)
    imports = [*_statements(source, items), *_mentions(source, items, test_bounds)]
    bound = [name for names in items.names.values() for name in names]
    bound += [each.use[0] for each in items.uses] + [row[1] for row, _, _ in items.modules]
    keys = [*map(summary.name_key, bound), *(summary.macro_key(name) for _, name, _ in items.macros)]
    keys += [
        summary.member_key(self_type[-1], member)
        for scope, self_type, members, _ in items.impls
        if self_type[-1] not in items.names[scope]  # Those beside their type are found without a key.
        for member in members
    ]
    return Facts(
        tuple(imports),
        source.directives(),
        tuple(dict.fromkeys(keys)),
        _summary(items),
        has_banner(text, C_LIKE_OPENING),
        has_syntax_error=source.code.count("{") != source.code.count("}"),
    )


def _summary(items: Items) -> summary.Summary:
    uses = defaultdict(list)
    for statement in items.uses:
        uses[statement.scope].append(statement.use)
    scopes = tuple(
        (scope, tuple(names.items()), tuple(uses[scope]), scope in items.open_scopes)
        for scope, names in items.names.items()
    )
    return scopes, tuple(row for row, _, _ in items.modules), tuple(items.macros), tuple(items.impls)


def _site(
    source: Source, written: str, kind: Kind, start: int, end: int, extra: tuple[object, ...]
) -> Import:
    return Import(written, (), kind, *source.lines.span(start, end), False, extra)


def _kind(is_for_tests: int) -> Kind:
    return Kind.TEST if is_for_tests else Kind.RUNTIME


def _statements(source: Source, items: Items) -> Iterator[Import]:
    for scope, (name, path, bits), start, end in items.uses:
        yield _site(source, "::".join(path), _kind(bits & summary.FOR_TESTS), start, end, (USE, scope, name))
    # A module can have a path for each platform.
    for (scope, name, paths, bits), start, end in {each[1]: each for each in items.modules}.values():
        written = name or (paths[0] if paths else COMPUTED)
        yield _site(
            source,
            written,
            _kind(bits & summary.FOR_TESTS),
            start,
            end,
            (MODULE if name else INCLUDE, scope, ""),
        )


def _stretches(items: Items, test_bounds: list[int], size: int) -> Iterator[tuple[int, int, Context, Kind]]:
    """The code outside `use` statements, in parts that each have one context and one kind."""
    ends = [*(start for start, _ in items.marks[1:]), size]
    for (start, context), end in zip(items.marks, ends, strict=True):
        while context and end - start > 2:
            passed = bisect_right(test_bounds, start)
            stop = min(end, test_bounds[passed]) if passed < len(test_bounds) else end
            yield start, stop, context, _kind(passed % 2)
            start = stop


def _mentions(source: Source, items: Items, test_bounds: list[int]) -> Iterator[Import]:
    """The first mention of each path in each scope."""
    code = source.code
    has_globs = any(
        name == summary.GLOB and not (scope and path == ("super",))
        for scope, (name, path, _), _, _ in items.uses
    )
    own_members = {(self_type, member) for _, self_type, members, _ in items.impls for member in members}
    firsts: dict[tuple[str, Kind, tuple[object, ...]], tuple[int, int]] = {}
    texts: defaultdict[tuple[str, Kind], list[str]] = defaultdict(list)
    for start, end, context, kind in _stretches(items, test_bounds, len(code)):
        seen = {""}
        for found in _PATH.finditer(code, start, end):
            if (written := found[1]) in seen:
                continue
            at = found.start(1)
            before = code[max(at - 3, 0) : at]
            if " :: " in written:
                before, written = _closed_up(code[max(at - 6, 0) : at], written)
            if before.endswith(("$", "::")):
                written = _after(before, written)
            elif written.startswith(_TOOLS) and code.rfind("#", 0, at) > code.rfind("]", 0, at):
                continue
            else:
                seen.add(written)
            if written and (mention := _mention(written, context, own_members)):
                firsts.setdefault((mention[1], kind, (mention[0], context.scope, "")), found.span(1))
        if has_globs and not context.is_template:
            texts[context.scope, kind].append(code[start:end])
    for (written, kind, extra), span in firsts.items():
        yield _site(source, written, kind, *span, extra)
    for (scope, kind), parts in texts.items():
        # What a scope declares or imports by name hides whatever a glob brings.
        imported = (each.use[0] for each in items.uses if each.scope == scope)
        if words := tuple(sorted(_bare_names(" ".join(parts)).difference(items.names[scope], imported))):
            yield Import("", words, kind, 0, 0, 0, 0, False, (WORDS, scope, ""))


def _bare_names(code: str) -> set[str]:
    """Most tokens recur, so the pattern is run only over the distinct ones."""
    tokens = code.translate(_TO_SPACES).replace("(", "( ").replace("..", " ").replace("fn ", "fn.").split()
    return set(_WORD.findall(f" {' '.join(set(tokens))} "))


def _closed_up(before: str, written: str) -> tuple[str, str]:
    """A path such as `crate :: a`, as generators print one, and what precedes it, both without spaces."""
    head, _, rest = written.partition(" :: ")
    if head in _KEYWORDS or before.endswith("'"):  # The second is a lifetime.
        return "::", rest.replace(" ", "")
    return before.replace("->", "").replace(" ", "")[-3:], written.replace(" ", "")


def _after(before: str, written: str) -> str:
    """A path that follows `$` or `::`. It is "" if it starts at a macro's argument, or at a type."""
    if before.endswith("$"):
        return written if written.startswith("crate::") else ""
    return "" if before == ">::" else f"::{written}"


def _mention(
    written: str, context: Context, own_members: set[tuple[summary.Path, str]]
) -> tuple[int, str] | None:
    """Its form and its path, unless it surely stays in the file."""
    if written[-1] == "!":
        return CALL, written[:-1]
    if "<" in written or " " in written or "\n" in written:
        written = _NOISE.sub("", written)
    if context.is_template:
        starts = "crate::" if context.is_in_template_module else ("crate::", "super::")
        return (TEMPLATE, written) if written.startswith(starts) else None
    if not written.startswith(("Self::", "self.")):
        return PATH, written
    member = written[5:].lstrip(":").partition(":")[0]
    if not context.self_type or (context.self_type, member) in own_members:
        return None
    return METHOD if written[0] == "s" else PATH, "::".join((*context.self_type, member))
