"""Build constraints: what a file's name and its `//go:build` line say of the builds that compile it."""

import re
from functools import lru_cache, reduce

from archline.graph.paths import basename
from archline.languages.conditions import ALWAYS, NEVER, Condition, both, either, on_platforms, with_tags

_UNIX = "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris"
_SYSTEMS = f"{_UNIX} js nacl plan9 wasip1 windows zos".split()
_PROCESSORS = """386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32
mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm""".split()  # noqa: SIM905
# The other systems on which a tag is set.
_ALSO_ON = {"linux": "android", "darwin": "ios", "solaris": "illumos", "unix": _UNIX}

_PAIRS = [(system, processor) for system in _SYSTEMS for processor in _PROCESSORS]
_EVERY_PLATFORM = (1 << len(_PAIRS)) - 1
_PLATFORM_TAGS = frozenset({*_SYSTEMS, *_PROCESSORS, "unix"})

_TOKEN = re.compile(r"[\w.]+|&&|\|\||[!()]")
_RELEASE = re.compile(r"go1\.(\d{1,3})")
_MOST_TOKENS = 300
_NEVER_SET = "ignore"


def constraint_of(path: str, lines: list[str], uses_cgo: bool) -> str:
    """One expression for all that constrains a file. Empty if every build compiles it."""
    name = basename(path)
    # The first word constrains nothing, so `linux.go` is built everywhere.
    suffixes = name.partition(".")[0].removesuffix("_test").split("_")[1:]
    before_last, last = ["", "", *suffixes][-2:]
    parts = [f"({line})" for line in lines]
    if last in _SYSTEMS or last in _PROCESSORS:
        parts += [before_last, last] if before_last in _SYSTEMS and last in _PROCESSORS else [last]
    return " && ".join(parts + ["cgo"] * uses_cgo + [_NEVER_SET] * name.startswith(("_", ".")))


def from_plus_build(line: str) -> str:
    """The expression for an old `// +build` line, in which a space is "or" and a comma is "and"."""
    return " || ".join(option.replace(",", " && ") for option in line.split())


@lru_cache(1024)
def condition_of(constraint: str) -> Condition:
    """A half-typed expression means as much as can be read of it."""
    tokens = _TOKEN.findall(constraint)
    return _expression(tokens[::-1], False) if 0 < len(tokens) <= _MOST_TOKENS else ALWAYS


def _expression(stack: list[str], is_negated: bool) -> Condition:
    """Takes its tokens off the stack. Negation is passed down to the tags, and swaps the two operators."""
    join_options, join_factors = (both, either) if is_negated else (either, both)
    options = [[_factor(stack, is_negated)]]
    while stack and (operator := stack.pop()) != ")":
        if operator == "||":
            options.append([])
        options[-1].append(_factor(stack, is_negated))
    return reduce(join_options, (reduce(join_factors, factors) for factors in options))


def _factor(stack: list[str], is_negated: bool) -> Condition:
    if not stack or stack[-1] in (")", "&&", "||"):
        return ALWAYS
    token = stack.pop()
    if token == "!":
        return _factor(stack, not is_negated)
    return _expression(stack, is_negated) if token == "(" else _tag(token, is_negated)


@lru_cache(256)
def _tag(tag: str, is_negated: bool) -> Condition:
    if tag == _NEVER_SET:
        return ALWAYS if is_negated else NEVER
    if tag in _PLATFORM_TAGS:
        names = {tag, *_ALSO_ON.get(tag, "").split()}
        bits = sum(1 << number for number, pair in enumerate(_PAIRS) if not names.isdisjoint(pair))
        return on_platforms(_EVERY_PLATFORM & ~bits if is_negated else bits)
    if is_negated:
        return with_tags(absent=[tag])
    # A release sets the tags of all earlier ones too.
    release = _RELEASE.fullmatch(tag)
    return with_tags([f"go1.{minor}" for minor in range(int(release[1]) + 1)] if release else [tag])
