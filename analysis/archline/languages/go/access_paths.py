"""How Go's types are written as access paths (see `name_lookup`).

A pointer is written as what it points to. A slice, a map, a channel and a function are each written as an
array of what they yield, since code that compiles never mistakes one for another. Their other types are
*companions*: members that stand beside the variable or function, such as `parse#1` for a second result.

Since a function is a value like any other, there are two more steps:

    (         the result of calling what came before, or after the name of a type, a conversion to it
    {name     a key in a literal of the type before: its field, or else a variable if it has elements
"""

from archline.languages.name_lookup.summary import UNKNOWN

KEY = "#key"  # The companion that the first variable of a `range` has.
STANDARD = f"{UNKNOWN}standard"  # A package of the standard library, or one of its types.


class WithCompanions(str):
    """The access path of a type that is spelt out, such as `map[K]V`."""

    companions: dict[str, str]


def with_companions(access_path: str, companions: dict[str, str]) -> str:
    known = {suffix: each for suffix, each in companions.items() if is_followed(each)}
    if not known:
        return access_path
    result = WithCompanions(access_path)
    result.companions = known
    return result


def companions_of(access_path: str) -> dict[str, str]:
    return access_path.companions if isinstance(access_path, WithCompanions) else {}


def companion(access_path: str, suffix: str) -> str:
    if isinstance(access_path, WithCompanions):
        return access_path.companions.get(suffix, "")
    # A function has the key of its first result.
    member = access_path.removesuffix(".(") if suffix == KEY else access_path
    last_step = member.rpartition(".")[2]
    return member + suffix if last_step.removeprefix("?").isidentifier() else ""


def is_followed(access_path: str) -> bool:
    """Could it lead to a type of the workspace?"""
    return bool(access_path) and access_path[0] != UNKNOWN


def array_of(access_path: str) -> str:
    return f"{access_path or UNKNOWN}.]"


def function_giving(results: list[str]) -> str:
    if not results:
        return ""
    later = {f"#{number}": each for number, each in enumerate(results) if number}
    return with_companions(array_of(results[0]), later | {KEY: companions_of(results[0]).get(KEY, "")})


def yielded_by(access_path: str, step: str = "[") -> str:
    """An element, or with the step `(`, the result of a call."""
    if not access_path.endswith(".]"):
        return access_path and f"{access_path}.{step}"
    return "" if access_path[:-2] == UNKNOWN else access_path[:-2]
