"""Finds code that may assign to a name of a module from outside, without parsing it.

A patch too many only turns a sure failure into a doubt. `leaf` is the last part of the module's name.
"""

import re

from archline.languages.python.load_calls import aliases_of

# Any variable but an instance's own, or the end of a call or a subscript.
_ANY_HOLDER = r"(?:\b(?!(?:self|cls)\b)\w++|[\])])"
_BY_STRING = ("modules[", "modules.get(", "import_module(", "__import__(")
_COMPUTED_FETCH = rf"""(?:{"|".join(map(re.escape, _BY_STRING))})(?!__name__[\])]|["'][\w.]*+["'][\])])"""
# In `x: a.T = 1`, it is `x` that is assigned.
_ANNOTATED_TARGET = re.compile(r"(?m)^[ \t]*+(?!(?:else|except|finally|try)\b)[\w.]++: *+[\w.]++ *+=")


def may_assign(text: str, is_own: bool, leaf: str, name: str) -> bool:
    """Where the code names the module, or fetches one by a computed name."""
    holders = [rf"\b{each}" for each in _aliases(text, leaf)]
    holders += [r"\bmodules\[__name__\]"] if is_own and "modules[" in text else []
    holders += _fetched_by_computed_name(text)
    return bool(holders) and _assigns(text, f"(?:{'|'.join(holders)})", name)


def may_hand_out(text: str, leaf: str) -> bool:
    """Does it use the module as a value, or fetch a module by its name?"""
    as_value = (
        rf"(?m)(?:[=(\[,:]|\breturn)\s*+[\w.]*\b{each} *+(?:[,)\]}}#;]|$)" for each in _aliases(text, leaf)
    )
    return any(sign in text for sign in _BY_STRING) or any(re.search(form, text) for form in as_value)


def may_assign_member(text: str, name: str) -> bool:
    """Helpers that set a computed name are everywhere, so a call must also be given this one."""
    if name not in text or not name.isidentifier():
        return False
    is_given = re.search(rf"""\([^,()\n]++,\s*+(?:["']{name}["']|{name}=)""", text)
    return _assigns(text, _ANY_HOLDER, name, is_computed_too=bool(is_given))


def _fetched_by_computed_name(text: str) -> list[str]:
    """Patterns for the expressions and variables that may hold any module."""
    if not any(sign in text for sign in _BY_STRING):
        return []
    variables = re.findall(rf"(\w++) *+= *+[\w.]*{_COMPUTED_FETCH}", text)
    return [rf"{_COMPUTED_FETCH}[^\n]*?[\])]", *(rf"\b{each}" for each in variables)]


def _aliases(text: str, leaf: str) -> list[str]:
    return aliases_of(text, leaf) if leaf.isidentifier() and leaf in text else []


def _assigns(text: str, module: str, name: str, is_computed_too: bool = True) -> bool:
    """By `module.name =`, `setattr`, a mock's `patch`, or the module's dictionary. `module` is a pattern."""
    if not name.isidentifier():
        return False
    key = rf"""(?:["']{name}["']|[\w.]++)""" if is_computed_too else rf"""["']{name}["']"""
    updated = r"\.update\(" if is_computed_too else rf"\.update\([^)]*\b{name}\b"
    stored = rf"(?:\[{key}\][ \t]*+=(?!=)|{updated})"
    assigned, in_dictionary = rf"\.{name}[ \t]*+=(?!=)", rf"\.__dict__{stored}"
    # Each form is tried only if its sign is found. That is quick, as a sign starts with fixed text.
    forms = {
        assigned: module + assigned,
        r"patch\(": rf"patch\(\s*+['\"][\w.]*{module}\.{name}\b",
        r"setattr\(": rf"setattr\(\s*+[^,\n]*?{module},\s*+{key}",
        r"patch\.object\(": rf"patch\.object\(\s*+[\w.]*{module},\s*+{key}",
        in_dictionary: module + in_dictionary,
        r"vars\(": rf"vars\([\w.]*{module}\){stored}",
    }
    found = [form for sign, form in forms.items() if re.search(sign, text) and re.search(form, text)]
    return any(re.search(form, _ANNOTATED_TARGET.sub("", text)) for form in found)
