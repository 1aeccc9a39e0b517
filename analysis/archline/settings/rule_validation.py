"""Finds the mistakes in a rule that its types do not show, and that need no look at the code."""

from collections.abc import Callable, Iterable, Iterator

from archline.errors import did_you_mean
from archline.settings import rule_kinds as declared
from archline.settings.loaded import Location
from archline.settings.patterns import interface_expression, parse_import_pattern, parse_layer, parse_pattern


def check_syntax(
    place: Location, texts: Iterable[str], parse: Callable[[str], object] = parse_pattern
) -> None:
    """Raise an error, on its line, for the first text that `parse` rejects."""
    for text in texts:
        try:
            parse(text)
        except ValueError as error:
            raise place.of(text).error(str(error)) from None


def check_rule(rule: declared.Rule, place: Location) -> None:
    check_syntax(place, rule.ignore, parse_import_pattern)
    if isinstance(rule, declared.Layers):
        check_syntax(place, (layer for layer in rule.layers if isinstance(layer, str)), parse_layer)
    check_syntax(place, _patterns(rule))
    if isinstance(rule, declared.Layers):
        _check_layers(rule, place)
    elif isinstance(rule, declared.Dependencies):
        _check_dependencies(rule, place)
    elif isinstance(rule, declared.Forbidden) and not (rule.to or rule.external):
        raise place.error(f"The rule {rule.name!r} forbids nothing. Give it 'to' or 'external'.")
    elif isinstance(rule, declared.Protected) and not (rule.modules or rule.external):
        raise place.error(f"The rule {rule.name!r} protects nothing. Give it 'modules' or 'external'.")


def check_options(rule: declared.Rule, place: Location) -> None:
    """Reject an option that has no effect. This is for our own rules only, as other tools allow those."""
    if isinstance(rule, declared.Layers) and rule.exempt and not rule.exhaustive:
        raise place.of("exempt").error("'exempt' does nothing without 'exhaustive = true'.")
    if (
        isinstance(rule, declared.Dependencies)
        and not rule.unclaimed
        and declared.UNCLAIMED in _patterns(rule)
    ):
        raise place.of(declared.UNCLAIMED).error("'<root>' is no module without 'unclaimed = true'.")


def _patterns(rule: declared.Rule) -> Iterator[str]:
    match rule:
        case declared.Layers():
            yield from (module for layer in rule.layers for module in parse_layer(layer).modules)
            yield from (*rule.containers, *rule.exempt)
        case declared.Forbidden():
            yield from (*rule.sources, *rule.to, *rule.external)
        case declared.Independent():
            yield from rule.modules
        case declared.Protected():
            yield from (*rule.modules, *rule.external, *rule.importers)
        case declared.Private():
            yield from rule.within
        case declared.Acyclic():
            yield from (*rule.within, *rule.skip)
        case declared.Dependencies():
            for module in rule.modules:
                yield from (*module.paths, *(module.depends_on or ()), *module.deprecated)
                yield from (*module.cannot_depend_on, *(module.visible_to or ()))


def _check_layers(rule: declared.Layers, place: Location) -> None:
    seen = set()
    for layer in map(parse_layer, rule.layers):
        for text in (parse_pattern(module).text for module in layer.modules):
            if text in seen:
                raise place.of(text).error(f"{text!r} is listed twice in the layers of {rule.name!r}.")
            seen.add(text)


def _check_dependencies(rule: declared.Dependencies, place: Location) -> None:
    for layer in (*rule.closed_layers, *(module.layer for module in rule.modules)):
        if layer is not None and layer not in rule.layers:
            raise place.of(layer).error(f"Unknown layer {layer!r}.{did_you_mean(layer, rule.layers)}")
    for interface in rule.interfaces:
        check_syntax(place, (*interface.expose, *interface.modules), interface_expression)
