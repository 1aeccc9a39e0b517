"""Tries imports that are not written yet."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from archline.api.agents.new_findings import key_of
from archline.api.project import Project
from archline.api.results import CheckReport
from archline.errors import ArchlineError
from archline.graph.codebase import Codebase
from archline.graph.imports import Import
from archline.languages.protocol import Facts
from archline.languages.registry import language_of
from archline.workspace.file_scan import scan

_MOST_PLACES = 40


class Trial(Struct, frozen=True):
    report: CheckReport  # With only the findings that the proposal adds.
    targets: Mapping[str, Sequence[str]]  # By changed file, those that it would newly depend on.
    # Likewise, the new imports that lead to none of the project's files.
    outside: Mapping[str, Sequence[str]]


def tried(project: Project, imports: Mapping[str, str], texts: Mapping[str, str | None]) -> Trial:
    """`imports` are statements to add to files, and `texts` is an overlay. Paths start at the folder."""
    now = project.snapshot()
    scope, overlay, added = now.state.scope, dict(texts), {}
    for path, statements in imports.items():
        if language_of(path) is None:
            raise ArchlineError(f"{path} is not a source file")
        text = texts[path] if path in texts else now.state.workspace.text(scope.from_root(path))
        if text is None and path not in texts and not (project.folder / path).parent.is_dir():
            raise ArchlineError(f"no such file or folder: {path}")
        overlay[path] = changed = with_imports(path, text or "", statements)
        added[path] = _modules(_facts(path, changed).imports) - _modules(_facts(path, text or "").imports)
    imagined = project.with_overlay(overlay)
    report, standing = imagined.check_report(), set(map(key_of, now.check()))
    files = {
        path: scope.from_root(path) for path in overlay if overlay[path] is not None and language_of(path)
    }
    before, after = now.state.codebase, imagined.state.codebase
    for path in (path for path, file in files.items() if file not in after.edges):
        raise ArchlineError(f"{path} would not be analysed: it is ignored, excluded or unreadable")
    for path, modules in added.items():
        # An unused import has no link in Java or C#, and must not pass for a harmless one.
        if unused := modules - _modules(link.site for link in after.links[files[path]]):
            raise ArchlineError(
                f"{path} would depend on {min(unused)} only where it uses it; give its new text under `texts`"
            )

    def targets(file: str) -> list[str]:
        return sorted(map(scope.relative, after.edges[file].keys() - before.edges.get(file, {}).keys()))

    return Trial(
        replace(report, findings=[each for each in report.findings if key_of(each) not in standing]),
        {path: targets(file) for path, file in files.items()},
        {path: sorted(_outside(after, file) - _outside(before, file)) for path, file in files.items()},
    )


def _outside(codebase: Codebase, path: str) -> set[str]:
    return {link.module for link in codebase.links.get(path, ()) if link.target is None}


def with_imports(path: str, text: str, statements: str) -> str:
    """After the last import at the margin, or else at the nearest line where the scanner sees them."""
    lines, old = text.split("\n"), _facts(path, text)
    at_margin = (
        site for site in old.imports if site.line < len(lines) and not lines[site.line][:1].isspace()
    )
    best = max((site.end_line + 1 for site in at_margin), default=0)
    for at in sorted(range(len(lines) + 1), key=lambda at: abs(at - best))[:_MOST_PLACES]:
        changed = "\n".join([*lines[:at], statements.strip(), *lines[at:]])
        new = _facts(path, changed)
        # Above a `package` line, an import can cost the file its package.
        if _tally(new) > _tally(old) and set(new.provides) >= set(old.provides):
            return changed
    raise ArchlineError(f"{statements!r} adds no import to {path}; write it as the file's language does")


def _facts(path: str, text: str) -> Facts:
    result = scan(path, text)
    return (result and result.facts) or Facts()


def _tally(facts: Facts) -> Counter[object]:
    return Counter((site.module, site.names, site.kind) for site in facts.imports)


def _modules(imports: Iterable[Import]) -> set[str]:
    return {site.module for site in imports}
