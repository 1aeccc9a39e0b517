"""Adds names to a file's `__all__`, and takes names out of it."""

import ast
from collections.abc import Collection, Iterator

from archline.languages.python.rewriting.editing import import_text
from archline.languages.python.rewriting.reading.parsing import PythonFile
from archline.languages.python.rewriting.reading.top_level import Assignment, builds_all
from archline.languages.text_edits import Edit

# A list of strings is laid out as an import's list of names is, so it is edited as one.
_AS_IMPORT = "import ("


def export_lists(file: PythonFile) -> list[ast.List | ast.Tuple]:
    """The lists of plain strings that are assigned or added to `__all__` at the top level."""
    values = (
        each.value for each in file.tree.body if isinstance(each, Assignment) and builds_all(file, each)
    )
    return [
        value
        for value in values
        if isinstance(value, ast.List | ast.Tuple) and file.source(value)[0] in "[("
        if all(isinstance(item, ast.Constant) and str(item.value).isidentifier() for item in value.elts)
    ]


def names_listed(listing: ast.List | ast.Tuple) -> list[str]:
    return [str(item.value) for item in listing.elts if isinstance(item, ast.Constant)]


def unlisting(file: PythonFile, names: Collection[str]) -> Iterator[Edit]:
    for listing in export_lists(file):
        listed, text = names_listed(listing), _as_import(file, listing)
        left = [name for name in listed if name not in names]
        if left != listed:
            for index in reversed(range(len(listed)) if left else ()):
                text = import_text.without_item(text, index)[0] if listed[index] in names else text
            yield _as_list(file, listing, text if left else f"{_AS_IMPORT})", len(left))


def listing_edit(file: PythonFile, listing: ast.List | ast.Tuple, names: Collection[str]) -> Edit:
    """Add names, in sorted place if the list is sorted."""
    text, listed = _as_import(file, listing), names_listed(listing)
    quote = file.source(listing.elts[0])[-1] if listed else '"'
    order = import_text.item_order(text.replace(quote, "")) if listed else None
    added = [f"{quote}{name}{quote}" for name in names if name not in listed]
    for item in added if listed else ():
        text = import_text.with_item(text, item, order and (lambda each: order(each.strip("\"'"))))
    text = text if listed else f"{_AS_IMPORT}{', '.join(added)})"
    return _as_list(file, listing, text, len(listed) + len(added))


def new_export_list(model: PythonFile, names: Collection[str], width: int, indent: str) -> str:
    """A statement in the style of another file's."""
    first = next((each for each in export_lists(model) if each.elts), None)
    quote = model.source(first.elts[0])[-1] if first else '"'
    opening, closing = "()" if isinstance(first, ast.Tuple) else "[]"
    items = [f"{quote}{name}{quote}" for name in names]
    line = f"__all__ = {opening}{', '.join(items)}{',' * (opening == '(' and len(items) == 1)}{closing}"
    if len(line) <= width:
        return f"{line}\n"
    return f"__all__ = {opening}\n" + "".join(f"{indent}{item},\n" for item in items) + f"{closing}\n"


def _as_import(file: PythonFile, listing: ast.expr) -> str:
    return f"{_AS_IMPORT}{file.source(listing)[1:-1]})"


def _as_list(file: PythonFile, listing: ast.List | ast.Tuple, text: str, count: int) -> Edit:
    inside = text[len(_AS_IMPORT) : -1]
    if isinstance(listing, ast.Tuple) and count == 1 and isinstance(ast.literal_eval(f"({inside})"), str):
        name = ast.literal_eval(f"({inside})")
        inside = inside.replace(f'{name}"', f'{name}",', 1).replace(f"{name}'", f"{name}',", 1)
    elif "\n" not in inside and count > 1 and len(listing.elts) == 1:
        inside = inside.rstrip(", ")
    return Edit(file.start(listing) + 1, file.end(listing) - 1, inside)
