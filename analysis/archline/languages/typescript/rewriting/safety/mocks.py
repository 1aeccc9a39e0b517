"""A test that mocks a file replaces names by that file's path, and so may notice when they come or go."""

import re
from collections.abc import Collection, Iterator

from archline.graph.imports import Role
from archline.languages.rewriting import Mention, Refusal, Sources
from archline.languages.typescript.rewriting.reading.scopes import WORD
from archline.languages.typescript.rewriting.reading.top_level import module_at
from archline.languages.typescript.rewriting.specifiers.targets import is_source, target_of

_MOCK = re.compile(
    r"""\.(?:mock|doMock|setMock|unstable_mockModule|module)(?:<[^\n;]{0,200}?>)?
        (?P<arguments>\()\s*+(?:import\(\s*+)?["'`](?P<specifier>[^"'`\n]++)""",
    re.VERBOSE,
)
_KEEPS_THE_REST = re.compile(r"\.\.\.|\bspy:\s*true")
_HAS_FACTORY = re.compile(r"=>|\bfunction\b")


def check_leaving(sources: Sources, path: str, names: Collection[str]) -> list[Mention]:
    """Code will no longer take these values from the file. Gives the mocks that should not notice."""
    mentions = []
    for mention, arguments in _mocks_of(sources, path) if names else ():
        replaced = (
            set(WORD.findall(arguments)).intersection(names) if _HAS_FACTORY.search(arguments) else names
        )
        if replaced:
            raise Refusal(
                f"{mention.path}:{mention.line + 1} mocks {path}, and would no longer replace {min(replaced)}"
            )
        mentions.append(mention)
    return mentions


def check_arriving(sources: Sources, path: str, names: Collection[str]) -> list[Mention]:
    """Code will start to take these values from the file."""
    mentions = []
    for mention, arguments in _mocks_of(sources, path) if names else ():
        if not _KEEPS_THE_REST.search(arguments) or set(WORD.findall(arguments)).intersection(names):
            raise Refusal(f"{mention.path}:{mention.line + 1} mocks {path}, and would hide {min(names)} too")
        mentions.append(mention)
    return mentions


def _mocks_of(sources: Sources, target: str) -> Iterator[tuple[Mention, str]]:
    """Each with the text of its arguments after the specifier."""
    for path, role in sorted(sources.codebase.roles.items()):
        for found in sources.parsed(_mocks_in, path) if role is not Role.SOURCE and is_source(path) else ():
            if target_of(sources.view, path, found["specifier"]) != target:
                continue
            code = module_at(sources, path).code
            bracket = code.root.descendant_for_byte_range(*found.span("arguments"))
            if bracket and bracket.type == "(" and bracket.parent:
                line = code.line_at(found.start())
                yield Mention(path, line, code.line(line)), code.text[found.end() : bracket.parent.end_byte]


def _mocks_in(path: str, text: str) -> list[re.Match[str]]:
    return list(_MOCK.finditer(text))
