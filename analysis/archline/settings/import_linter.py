"""Translates the contracts of import-linter into our rules."""

import configparser
import re
from collections.abc import Callable, Iterator
from itertools import islice
from os.path import exists, isdir
from typing import Any, TypedDict

from archline.errors import ArchlineError, did_you_mean
from archline.settings import rule_kinds as declared
from archline.settings.loaded import DeclaredRule, Location, Notice, RuleScope, Translation
from archline.settings.patterns import parse_import_pattern
from archline.settings.rule_validation import check_rule, check_syntax
from archline.settings.toml_validation import locate
from archline.settings.toml_walk import Keys

_MOST_UNKNOWN_OPTIONS = 50  # Finding the line of each takes a search through the file.
# Options that have two spellings, each with the one that is used here.
_OPTION_SPELLINGS = {
    "ignore_imports": "ignored_imports",
    "unmatched_ignore_imports_alerting": "unmatched_ignored_imports_alerting",
}


class _CommonRuleKeys(TypedDict):
    """The arguments that every type of rule takes."""

    name: str
    reason: str
    kinds: tuple[declared.KindName, ...]
    ignore: tuple[str, ...]


class _LinterSection:
    """The top section, or one contract. It notes the keys that are read, to report the rest as unknown."""

    def __init__(self, values: Any, place: Location) -> None:
        if not isinstance(values, dict):
            raise place.error("Expected a table of options.")
        self.values: dict[str, Any] = {
            _OPTION_SPELLINGS.get(key, str(key)): value for key, value in values.items()
        }
        self.place = place
        self.asked = {"id"}

    def lines(self, key: str, required: bool = False) -> tuple[str, ...]:
        self.asked.add(key)
        if required and key not in self.values:
            near = did_you_mean(key, self.values.keys() - self.asked).replace(
                "Did you mean", "Is it misspelt as"
            )
            raise self.place.error(f"The option {key!r} is missing.{near}")
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str | int) for item in items):
            raise self.place.of(key).error(f"{key!r} should be a string or a list of strings.")
        return tuple(line for item in items if (line := str(item).strip()))

    def text(self, key: str, required: bool = False) -> str:
        text = " ".join(" ".join(self.lines(key, required)).split())
        if required and not text:
            raise self.place.of(key).error(f"{key!r} cannot be empty.")
        return text

    def choice(self, key: str, *choices: str) -> str:
        """The first choice is the default."""
        value = self.text(key).lower() or choices[0]
        if value not in choices:
            raise self.place.of(key).error(f"{key!r} should be {' or '.join(choices)}, not {value!r}.")
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        return self.choice(key, *(("true", "false") if default else ("false", "true"))) == "true"

    def modules(self, key: str, required: bool = True, exact: bool = False) -> tuple[str, ...]:
        """A list of modules, as our patterns. As in import-linter, one with a wildcard may match nothing."""
        names = self.lines(key, required)
        check_syntax(self.place, names, _check_wildcards)
        marked = (f"={name}" if exact else name for name in names)
        return tuple(f"({name})" if "*" in name else name for name in marked)

    def unknown(self) -> Iterator[tuple[Location, str]]:
        for key in self.values:
            if key not in self.asked:
                yield self.place.of(key), f"Unknown option {key!r}.{did_you_mean(key, sorted(self.asked))}"


def _check_wildcards(name: str) -> None:
    if any("*" in part and part not in ("*", "**") for part in name.split(".")):
        raise ValueError(f"In '{name}', a wildcard can only stand for a whole part of the name.")


def translate(file: Location, prefix: Keys, table: Any) -> Translation:
    session, *contracts = _ini_sections(file) if table is None else _toml_sections(file, prefix, table)
    packages = session.lines("root_packages") or (session.text("root_package", required=True),)
    check_syntax(session.place, packages)
    kinds = declared.ALL_KINDS[:2] if session.flag("exclude_type_checking_imports") else declared.ALL_KINDS
    session.flag("include_external_packages")  # It changes nothing, as we always see external imports.
    custom = {line.partition(":")[0].strip() for line in session.lines("contract_types")}
    session.asked |= {"contracts", "root_package"}
    notices = [Notice(*unknown) for unknown in islice(session.unknown(), _MOST_UNKNOWN_OPTIONS)]
    notices += _misnamed_sections(file) if table is None else ()
    if not contracts:
        notices.append(Notice(session.place, "These import-linter settings hold no contract."))
    rules = []
    for contract in contracts:
        name, contract_type = contract.text("name", required=True), contract.text("type", required=True)
        if contract_type in custom:
            message = (
                f"The contract {name!r} is not checked: "
                f"its type {contract_type!r} is code, which Archline never runs."
            )
            notices.append(Notice(contract.place.of(contract_type), message))
        elif contract_type in _TRANSLATORS:
            rules.append(_translate_contract(contract, name, contract_type, kinds, packages))
        else:
            raise contract.place.of(contract_type).error(
                f"Unknown contract type {contract_type!r}.{did_you_mean(contract_type, _TRANSLATORS)}"
            )
    return Translation(tuple(rules), tuple(notices), _source_roots(file, packages))


def _translate_contract(
    contract: _LinterSection,
    name: str,
    contract_type: str,
    kinds: tuple[declared.KindName, ...],
    packages: tuple[str, ...],
) -> DeclaredRule:
    alerting = contract.choice("unmatched_ignored_imports_alerting", "error", "warn", "none")
    ignore = _import_patterns(contract, "ignored_imports", may_be_unmatched=alerting == "none")
    if contract_type == "forbidden":
        ignore += _import_patterns(contract, "allowed_imports", may_be_unmatched=True)
    common = _CommonRuleKeys(
        name=name, reason=contract.text("broken_contract_guidance"), kinds=kinds, ignore=ignore
    )
    rule = _TRANSLATORS[contract_type](contract, common, packages)
    for place, message in contract.unknown():
        raise place.error(message)
    check_rule(rule, contract.place)
    return DeclaredRule(
        rule, contract.place, RuleScope(packages=packages), tolerates_unused_ignores=alerting == "warn"
    )


def _import_patterns(contract: _LinterSection, key: str, may_be_unmatched: bool) -> tuple[str, ...]:
    """Entries for our `ignore`. In import-linter, each end names a module without its descendants."""
    lines = contract.lines(key)
    check_syntax(contract.place, lines, parse_import_pattern)
    exact = (
        f"={importer.text} -> ={imported.text}" for importer, imported, _ in map(parse_import_pattern, lines)
    )
    return tuple(f"({pattern})" if may_be_unmatched else pattern for pattern in exact)


def _internal_and_external(
    patterns: tuple[str, ...], packages: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The patterns that can match inside the root packages, and those that can match outside them."""
    inside, outside = [], []
    for pattern in patterns:
        name = pattern.strip("(=)")
        is_internal = any(f"{name}.".startswith(f"{package}.") for package in packages)
        if is_internal or "*" in name:
            inside.append(pattern)
        if not is_internal:
            outside.append(name)
    return tuple(inside), tuple(outside)


def _layers(contract: _LinterSection, common: _CommonRuleKeys, packages: tuple[str, ...]) -> declared.Rule:
    return declared.Layers(
        contract.lines("layers", required=True),
        contract.modules("containers", required=False),
        contract.flag("exhaustive"),
        tuple(f"({name})" for name in contract.lines("exhaustive_ignores")),
        **common,
    )


def _forbidden(contract: _LinterSection, common: _CommonRuleKeys, packages: tuple[str, ...]) -> declared.Rule:
    exact = not contract.flag("as_packages", default=True)
    return declared.Forbidden(
        contract.modules("source_modules", exact=exact),
        *_internal_and_external(contract.modules("forbidden_modules", exact=exact), packages),
        indirect=not contract.flag("allow_indirect_imports"),
        **common,
    )


def _independence(
    contract: _LinterSection, common: _CommonRuleKeys, packages: tuple[str, ...]
) -> declared.Rule:
    return declared.Independent(contract.modules("modules"), **common)


def _protected(contract: _LinterSection, common: _CommonRuleKeys, packages: tuple[str, ...]) -> declared.Rule:
    exact = not contract.flag("as_packages", default=True)
    return declared.Protected(
        *_internal_and_external(contract.modules("protected_modules", exact=exact), packages),
        importers=contract.modules("allowed_importers", exact=exact),
        **common,
    )


def _private(contract: _LinterSection, common: _CommonRuleKeys, packages: tuple[str, ...]) -> declared.Rule:
    return declared.Private(contract.lines("packages_with_private_modules") or packages, **common)


def _acyclic(contract: _LinterSection, common: _CommonRuleKeys, packages: tuple[str, ...]) -> declared.Rule:
    depth = contract.text("depth") or "10"
    if not re.fullmatch("[0-9]{1,9}", depth):
        raise contract.place.of("depth").error(f"'depth' should be a whole number, not {depth!r}.")
    within, skip = contract.lines("ancestors", required=True), contract.lines("skip_descendants")
    return declared.Acyclic(within, int(depth), skip, **common)


_TRANSLATORS: dict[str, Callable[[_LinterSection, _CommonRuleKeys, tuple[str, ...]], declared.Rule]] = {
    "layers": _layers,
    "forbidden": _forbidden,
    "independence": _independence,
    "protected": _protected,
    "private_modules": _private,
    "acyclic_siblings": _acyclic,
}


def _toml_sections(file: Location, prefix: Keys, table: Any) -> Iterator[_LinterSection]:
    yield _LinterSection(table, locate(file, prefix))
    contracts = table.get("contracts", [])
    for number, contract in enumerate(contracts if isinstance(contracts, list) else [None]):
        yield _LinterSection(contract, locate(file, (*prefix, "contracts", number)))


def _ini_sections(file: Location) -> Iterator[_LinterSection]:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        # The parser takes quadratic time over a run of blanks.
        parser.read_string(re.sub(r"(?<=\S)[^\S\n]{2,}", " ", file.text))
    except configparser.Error as error:
        raise _ini_error(file, error) from None
    if "importlinter" not in parser:
        raise file.of("[importlinter]").error("This header is indented, and so part of the value above.")
    starts = {match[1]: match.start() for match in re.finditer(r"(?m)^[ \t]*\[(.+)]", file.text)}
    for name in ("importlinter", *(name for name in parser if name.startswith("importlinter:"))):
        values = {key: value.replace("%%", "%").split("\n") for key, value in parser[name].items()}
        yield _LinterSection(values, file.at(starts.get(name, 0)))


def _misnamed_sections(file: Location) -> Iterator[Notice]:
    """Headers that look meant for import-linter, but that it would skip without a word."""
    for header in re.finditer(
        r"(?im)^\[(?!(?-i:importlinter[]:]))(?: ?import.?lint|.*\bcontract:)", file.text
    ):
        message = "This section is not read. A contract starts with [importlinter:contract:ID]."
        yield Notice(file.at(header.start()), message)


def _ini_error(file: Location, error: configparser.Error) -> ArchlineError:
    if isinstance(error, configparser.DuplicateOptionError):
        return ArchlineError(f"The option {error.option!r} is given twice.", str(file.path), error.lineno)
    if isinstance(error, configparser.DuplicateSectionError):
        return ArchlineError(f"The section {error.section!r} is given twice.", str(file.path), error.lineno)
    line = getattr(error, "lineno", None) or getattr(error, "errors", [(1, "")])[0][0]
    reason = "Expected a [section], or 'option = value' in one. The further lines of a value are indented."
    return ArchlineError(reason, str(file.path), line)


def _source_roots(file: Location, packages: tuple[str, ...]) -> tuple[str, ...]:
    """The source roots that cannot be told from where the `__init__.py` files are.

    Those hold a namespace package, or have an `__init__.py` of their own.
    """
    roots = {}
    for package in packages:
        top = package.partition(".")[0]
        for root in (".", "src"):
            folder = file.path.parent / root
            is_plain = exists(folder / top / "__init__.py") and not exists(folder / "__init__.py")
            if not is_plain and isdir(folder / package.replace(".", "/")):
                roots[root] = True
    return tuple(roots)
