"""Judges what a statement does as its file loads. Calls are judged by their names, and not followed."""

import re
from enum import IntEnum

from tree_sitter import Node

from archline.languages.typescript.rewriting.reading.syntax_trees import Code
from archline.languages.typescript.tree_queries import FIELDS, FUNCTIONS, TYPES, is_static


class Effect(IntEnum):
    NONE = 0
    READS = 1  # Its value may depend on what ran before it, as that of `process.env.MODE` does.
    ACTS = 2  # It may change something outside itself.


# The functions, of the language and of common frameworks, that make a value from their arguments alone.
_PURE = re.compile(
    r"""(?:Math\.(?!random)|Number\.|JSON\.|String\.|Array\.|Symbol\.|Promise\.resolve)\w*
      | Object\.(?:freeze|keys|values|entries|fromEntries|create|is|getPrototypeOf|getOwn\w+)
      | Symbol|String|Number|Boolean|BigInt|RegExp|parseInt|parseFloat|(?:Weak)?(?:Map|Set)|\w*(?:Error|Array)
      | URL|TextEncoder|TextDecoder|Intl\.\w+
      | (?:React\.)?(?:createContext|createRef|createElement|forwardRef|memo|lazy)
      | atom|ref|shallowRef|reactive|computed|writable|readable|defineComponent|styled\b.*|css|keyframes
      | .*\.(?:map|flatMap|flat|filter|reduce|concat|join|slice|split|includes|indexOf|has|bind|trim|repeat
          |replace|replaceAll|toString|toLowerCase|toUpperCase|startsWith|endsWith|test|some|every|find
          |keys|values|entries|charCodeAt)""",
    re.VERBOSE | re.DOTALL,
)
_MAKES_A_VALUE = re.compile(
    r"(?:^|\.)(?:(?:create|make|build|define|get|is|has|to|from|with|parse|resolve|normalize|memoize|throttle"
    r"|debounce|promisify|dirname|now|random|cwd)(?![a-z])\w*|fileURLToPath|require)\Z"
)
_MARKED_PURE = re.compile(r"[#@]__PURE__\s*\*/\s*\Z")
AMBIENT_STATE = frozenset({"process", "window", "document", "globalThis", "global", "self", "localStorage"})
_ACTS = frozenset(
    {
        *("assignment_expression", "augmented_assignment_expression", "update_expression"),
        *("await_expression", "class_static_block"),
    }
)
_CALLS = {"call_expression": "function", "new_expression": "constructor"}
_NO_CODE = FUNCTIONS | TYPES | {"string", "comment", "regex"}


def effect_of(code: Code, node: Node) -> Effect:
    effect, waiting = Effect.NONE, [node]
    while waiting and effect is not Effect.ACTS:
        node = waiting.pop()
        node_type = node.type
        if node_type in _NO_CODE or (node_type in FIELDS and not is_static(node)):
            continue
        if node_type in _CALLS:
            effect = max(effect, _of_call(code, node))
        elif node_type == "decorator":
            effect = max(effect, Effect.READS)
            continue
        elif node_type in _ACTS:
            effect = Effect.ACTS
        elif node_type == "identifier" and code.of(node) in AMBIENT_STATE:
            effect = Effect.READS
        waiting += node.named_children
    return effect


def _of_call(code: Code, call: Node) -> Effect:
    callee = code.of(call.child_by_field_name(_CALLS[call.type]))
    if _MARKED_PURE.search(code.text, max(0, call.start_byte - 40), call.start_byte):
        return Effect.READS
    if _PURE.fullmatch(callee):
        return Effect.NONE
    if callee == "Object.assign" and code.of(call.child_by_field_name("arguments"))[1:].lstrip()[:1] == "{":
        return Effect.NONE
    return Effect.READS if call.type == "new_expression" or _MAKES_A_VALUE.search(callee) else Effect.ACTS
