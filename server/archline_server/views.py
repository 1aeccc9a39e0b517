"""What richer clients ask for: a file's summary, the outline and the map."""

from collections import defaultdict
from statistics import fmean

from archline_server.hovers import own_section, render
from archline_server.session import Session
from archline_server.sessions import Located


def file_summary(file: Located) -> dict[str, object] | None:
    architecture = file.session.architecture
    if architecture is None or (standing := architecture.standing_of(file.path)) is None:
        return None
    return {
        "path": file.path,
        "subsystem": standing.subsystem,
        "layer": standing.layer,
        "level": standing.level,
        "levels": standing.levels,
        "dependents": file.importers,
        "summary": render(own_section(file), as_markdown=False),
    }


def outline(session: Session) -> dict[str, object] | None:
    architecture, project = session.architecture, session.project
    if architecture is None or project is None:
        return None
    files: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    heights = defaultdict(list)
    for node, path in enumerate(architecture.graph.nodes):
        layer, level, levels = architecture.layer_of(node)
        files[layer or "tests"][architecture.subsystems[node]].append(path)
        heights[layer or "tests"].append((level or 0) / max(levels, 1))
    layers = [
        {
            "name": layer,
            "subsystems": [{"name": n, "files": paths} for n, paths in sorted(files[layer].items())],
        }
        for layer in sorted(files, key=lambda layer: -fmean(heights[layer]))
    ]
    return {"name": session.folder.name, "uri": session.uri_of(project.root), "layers": layers}


def map_view(session: Session, with_page: bool) -> dict[str, object] | None:
    from archline.report.page import map_data, page_html

    architecture, project = session.architecture, session.project
    if architecture is None or project is None:
        return None
    codebase, findings = session.snapshot()
    data = map_data(architecture, codebase, session.folder.name, findings=findings)
    return {"uri": session.uri_of(project.root), "map": data, "html": page_html(data) if with_page else None}
