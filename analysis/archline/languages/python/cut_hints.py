"""Finds where a file uses the names that an import gives it, to suggest how to remove the import."""

import ast
import warnings
from collections.abc import Iterator, Sequence

from archline.graph.imports import Kind, Link

_ANNOTATION = "<annotation>"
_TOP = ""

_FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


def hint_for(text: str, links: Sequence[Link], exports: bool) -> str | None:
    """A remark on the imports behind one edge. `exports` if the file may import names to pass them on."""
    tree = _parse(text, "exec")
    names: set[str] = _bound_names(tree, links) if tree else set()
    if tree is None or not names or "*" in names:
        return None
    uses = {name: set[str]() for name in names}
    for dotted, place in set(_uses(tree)):
        for name in names:
            if dotted == name or dotted.startswith(f"{name}."):
                uses[name].add(place)
    if not all(uses.values()) and exports:
        return "re-exported"
    places = set[str]().union(*uses.values())
    if not places:
        return "not used in this file"
    kind = max(link.site.kind for link in links)
    if places == {_ANNOTATION}:
        return None if kind == Kind.TYPE else "used only in annotations"
    place, *others = places
    return None if others or place == _TOP else f"used only in {place}()"


def _parse(text: str, mode: str) -> ast.AST | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode=mode)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _bound_names(tree: ast.AST, links: Sequence[Link]) -> set[str]:
    names: set[str] = set()
    statements = [tree]
    for node in statements:
        statements += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
        if isinstance(node, ast.Import | ast.ImportFrom):
            for link in links:
                if node.lineno <= link.site.line + 1 <= (node.end_lineno or node.lineno):
                    wanted = {*link.names, link.module, link.module.rpartition(".")[2], "*"}
                    names.update(alias.asname or alias.name for alias in node.names if alias.name in wanted)
    return names


def _uses(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Each dotted name that is read, with its place: an annotation, the outermost function, or the top."""
    pending = [(tree, _TOP, "")]
    while pending:
        node, place, prefix = pending.pop()
        if dotted := _dotted(node):
            yield dotted, place
        elif place == _ANNOTATION and isinstance(node, ast.Constant) and isinstance(node.value, str):
            if quoted := _parse(node.value, "eval"):
                pending.append((quoted, place, prefix))
        elif isinstance(node, ast.Assign) and _dotted(node.targets[0]) == "__all__":
            listed = (item.value for item in ast.walk(node.value) if isinstance(item, ast.Constant))
            yield from ((name, _TOP) for name in listed if isinstance(name, str))
        else:
            inner = f"{prefix}{node.name}." if isinstance(node, ast.ClassDef) else prefix
            for field, value in ast.iter_fields(node):
                where = place
                if field in ("annotation", "returns"):
                    where = _ANNOTATION
                elif field == "body" and place == _TOP and isinstance(node, _FunctionNode):
                    where = prefix + node.name
                children = value if isinstance(value, list) else [value]
                pending += [(child, where, inner) for child in children if isinstance(child, ast.AST)]


def _dotted(node: ast.AST) -> str | None:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else None
