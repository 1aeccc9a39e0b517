"""What the findings say. Imports that share a cause get the same words, and so are listed together."""

from collections.abc import Sequence

from archline.rules.build.uses import Use


def test_imported(framework: str | None) -> str:
    return f"Product code imports a test, and so {f'needs {framework} to load' if framework else 'ships it'}."


def undeclared(use: Use, way_back: Sequence[str] | None) -> str:
    module, other = use.module, use.other
    if other.folder in module.dev_dependencies:
        said = f"{module.name} uses {other.name}, which {module.manifest} gives only to its tests and tools."
    else:
        said = f"{module.name} uses {other.name}, which {module.manifest} does not declare."
    return f"{said} Declaring it would make a cycle: {_circle(use, way_back)}." if way_back else said


def around_exports(use: Use) -> str:
    other = use.other
    if use.is_by_name:
        return f"{other.manifest} does not export {use.link.site.module}."
    return f"{use.module.name} reaches into {other.name} by a path, around what {other.manifest} exports."


def cycle(use: Use, way_back: Sequence[str]) -> str:
    return f"The modules of the build form a cycle: {_circle(use, way_back)}."


def _circle(use: Use, way_back: Sequence[str]) -> str:
    return " -> ".join([use.module.name, *way_back])
