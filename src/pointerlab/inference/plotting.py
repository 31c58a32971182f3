"""A picture of one instance's solution."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import replacing
from pointerlab.inference.answers import Answer

MAX_LABELLED = 100
MAX_COORDINATE = 1e300


@rc_context({"text.parse_math": False})
def plot(path: Path, answer: Answer) -> None:
    """The file extension selects the format."""
    problem, instance, points = answer.problem, answer.instance, answer.instance.points
    if abs(points).max() > MAX_COORDINATE:
        raise PointerlabError(f"cannot draw coordinates larger than {MAX_COORDINATE:g}")
    figure = Figure((7, 7), layout="constrained")
    axis = figure.add_subplot(title=f"A model's {problem.answer}")
    layers = ("reference", answer.reference, "#c9ced6", 5), ("model", answer.solution, "#1f5fbf", 1.3)
    for label, drawn, colour, width in layers:
        if segments := [points[[a - 1, b - 1]] for a, b in sorted(problem.edges(drawn))]:
            axis.add_collection(LineCollection(segments, colors=colour, linewidths=width, label=label))
    axis.plot(*points.T, ".", color="black", markersize=5 if len(points) <= MAX_LABELLED else 2)
    for number, point in enumerate(points if len(points) <= MAX_LABELLED else [], 1):
        axis.annotate(instance.name_of(number)[:30], point, (3, 3), textcoords="offset points", fontsize=7)
    axis.set_aspect(1, "datalim")
    if len(axis.collections) > 1:
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
    with replacing(path) as partial:
        figure.savefig(partial, format=path.suffix[1:].lower(), dpi=130)
