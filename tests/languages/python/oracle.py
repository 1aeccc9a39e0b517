"""The imports of a text according to `ast`."""

import ast

from archline.graph.imports import Import, Kind

FLAGS = {"TYPE_CHECKING": False, "MYPY": False}


def imports_by_ast(text):
    lines = text.split("\n")

    def place(node):
        def column(line, offset):
            return len(lines[line - 1].encode()[:offset].decode())

        start, end = column(node.lineno, node.col_offset), column(node.end_lineno, node.end_col_offset)
        return node.lineno - 1, start, node.end_lineno - 1, end

    def walk(node, kind):
        if isinstance(node, ast.Import):
            yield from (Import(alias.name, (), kind, *place(node)) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield Import(module, tuple(alias.name for alias in node.names), kind, *place(node))
        elif isinstance(node, ast.If):
            outcomes = {truth(node.test, unknown) for unknown in (False, True)}
            is_main = ast.unparse(node.test) == "__name__ == '__main__'"
            for branch, is_taken in (node.body, True), (node.orelse, False):
                inner = min(kind, Kind.DEFERRED) if is_main and is_taken else kind
                for child in branch:
                    yield from walk(child, inner if is_taken in outcomes else Kind.TYPE)
        else:
            is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, ast.expr):
                    yield from walk(child, min(kind, Kind.DEFERRED) if is_function else kind)

    return list(walk(ast.parse(text), Kind.RUNTIME))


def truth(test, unknown):
    if isinstance(test, ast.BoolOp):
        return (any if isinstance(test.op, ast.Or) else all)(truth(value, unknown) for value in test.values)
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return not truth(test.operand, not unknown)
    if isinstance(test, ast.Constant) and test.value is False:
        return False
    return FLAGS.get(getattr(test, "id", None) or getattr(test, "attr", None), unknown)
