"""A declared rule in a sentence or two of Markdown."""

from textwrap import shorten
from typing import assert_never

from archline.report.markdown_text import code_span, code_spans
from archline.report.terminal_text import counted
from archline.settings import rule_kinds as keys
from archline.settings.loaded import DeclaredRule

_MOST_LAYERS = 12
_LONGEST_REASON = 200


def rule_bullet(declared: DeclaredRule) -> str:
    rule, folder = declared.rule, declared.scope.folder
    where = f", in {code_span(f'{folder}/')}" if folder else ""
    reason = f" Reason: {code_span(shorten(rule.reason, _LONGEST_REASON))}" if rule.reason.strip() else ""
    return f"{code_span(rule.name)}{where}: {_demand(rule)}.{reason}"


def _demand(rule: keys.Rule) -> str:
    match rule:
        case keys.Layers():
            layers = [each if isinstance(each, str) else _joined(each) for each in rule.layers]
            inside = f"inside {code_spans(rule.containers)}, " if rule.containers else ""
            return f"{inside}no layer imports one before it in {code_spans(layers, _MOST_LAYERS, ' > ')}"
        case keys.Forbidden():
            return f"{code_spans(rule.sources)} may not import {code_spans(rule.to + rule.external)}"
        case keys.Independent():
            return f"none of {code_spans(rule.modules)} imports another"
        case keys.Protected():
            importers = f"only {code_spans(rule.importers)}" if rule.importers else "nothing else"
            return f"{importers} may import {code_spans(rule.modules + rule.external)}"
        case keys.Private():
            return (
                f"in {code_spans(rule.within)}, a module named `_*` is imported only from within its parent"
            )
        case keys.Acyclic():
            return f"the parts of {code_spans(rule.within)} form no cycle"
        case keys.Dependencies():
            modules = counted(sum(len(each.paths) for each in rule.modules), "module")
            return f"the settings list what {modules} may import"
        case _:
            assert_never(rule)


def _joined(layer: keys.Layer) -> str:
    """As a layer with no name is written."""
    return (" | " if layer.independent else " : ").join(layer.modules)
