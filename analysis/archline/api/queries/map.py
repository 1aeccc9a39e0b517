"""The subsystems on their levels, and where each file stands."""

from archline.api.analysis.architecture import Architecture, FilePosition
from archline.api.analysis.stack import set_aside, stack_of
from archline.api.results import ArchitectureMap, FileSummary, Gaps, SubsystemSummary


def architecture_map(architecture: Architecture, name: str, gaps: Gaps) -> ArchitectureMap:
    stack = stack_of(architecture)
    subsystems = [
        SubsystemSummary(
            name=architecture.subsystems[part.nodes[0]],
            layer=architecture.layer_of(part.middle)[0],
            level=stack.rows[part.row].level,
            files=len(part.nodes),
            used_by=part.users,
        )
        for part in sorted(stack.parts, key=lambda part: part.row)
    ]
    files = [file_summary(architecture.position(node)) for node in range(len(architecture.graph.nodes))]
    aside = {role: sizes.total() for role, sizes in set_aside(architecture).items()}
    return ArchitectureMap(
        name, architecture.centrality.sampled, subsystems, files, gaps.unread, len(gaps.unresolved), aside
    )


def file_summary(position: FilePosition) -> FileSummary:
    return FileSummary(
        path=position.path,
        cluster=position.subsystem,
        group=position.group,
        special=position.special,
        torn=position.isomorphic,
        role=position.role.name.lower(),
        layer=position.layer,
        level=position.level,
        height=position.height,
        centrality=position.centrality,
    )
