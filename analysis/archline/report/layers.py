"""What `archline layers` prints."""

from collections.abc import Iterator

from archline.api.results import LayerAssignment
from archline.report.listing import WIDTH, filled, largest_parts
from archline.report.terminal_text import aligned, counted, printable
from archline.structure.layers.evaluation import Evaluation
from archline.structure.layers.layering import LAYERS
from archline.structure.layers.learned.examples import Training

_LINES_PER_LEVEL = 3


def layers_text(found: LayerAssignment) -> str:
    """The levels from the top down, each with its largest parts."""
    product = [file for file in found.files if file.path not in found.set_aside]
    level_of = {file.path: file.level for file in product if file.level is not None}
    layer_of = {file.level: file.layer for file in product}
    parts = largest_parts(level_of)
    levels = sorted(parts, reverse=True)
    heads = aligned(
        [["layer", "level", "files"], *([f"{layer_of[n]}", f"{n}", f"{parts[n].total():,}"] for n in levels)],
        right=(1, 2),
    )
    lines = [
        f"{counted(len(level_of), 'file')} in {counted(len(levels), 'level')}, by {found.method}",
        "",
        heads[0],
    ]
    for head, level in zip(heads[1:], levels, strict=True):
        for at, names in enumerate(filled(parts[level], WIDTH - len(head) - 2, _LINES_PER_LEVEL)):
            lines.append(f"{' ' * len(head) if at else head}  {names}")
    if found.set_aside:
        lines += ["", f"Set aside: {counted(len(found.set_aside), 'vendored or auxiliary file')}."]
    return "\n".join(lines)


def evaluation_text(evaluation: Evaluation, labels: Training | None) -> str:
    """The confusion matrix, with each layer's scores beside its row. None stands for the rules' labels."""
    files = counted(sum(scores.files for scores in evaluation.layers.values()), "labelled file")
    source = "the output of the rules" if labels is None else printable(labels.source)
    how = f", by {evaluation.folds}-fold cross-validation" if evaluation.folds else ""
    rows = [["label \\ answer", *LAYERS, "precision", "recall", "F1"]]
    for (name, scores), counts in zip(evaluation.layers.items(), evaluation.confusion, strict=True):
        shares = (scores.precision, scores.recall, scores.f1)
        rows.append(
            [name, *(f"{n:,}" for n in counts), *(f"{s:.2f}" if scores.files else "-" for s in shares)]
        )
    lines = [f"Accuracy {evaluation.accuracy:.2f} on {files}{how}", f"Labels: {source}"]
    if labels and labels.tiers:
        lines.append(f"Read as: {'; '.join(_readings(labels))}")
    return "\n".join([*lines, "", *aligned(rows, right=range(1, len(rows[0])))])


def _readings(labels: Training) -> Iterator[str]:
    for tier, layer in enumerate(LAYERS):
        if names := [printable(name) for name, its_tier in labels.tiers.items() if its_tier == tier]:
            yield f"{layer} = {', '.join(names)}"
