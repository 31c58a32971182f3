"""Which cells each table holds, and along which axes, as the papers print them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pointerlab.reporting.cells import (
    ABLATIONS,
    BABI_TASKS,
    FURTHER_SPLITS,
    LISTED_FIRST,
    Cell,
    is_our_ablation,
)


@dataclass(frozen=True, kw_only=True)
class Layout:
    title: str
    caption: str
    holds: Callable[[Cell], bool]
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    """Both axes name fields of `Cell`."""
    bracketed: str | None = None
    """A metric that follows the main one in brackets."""
    reference: str | None = None
    """A model that the others are measured against. Alone, it makes no table."""
    left_out: tuple[str, ...] = ()
    """Metrics that it holds, but leaves to `results.csv`."""


def _as_in_the_papers(cell: Cell) -> bool:
    is_their_test = cell.split in ("test", "oov") or cell.size is not None
    return is_their_test and not is_our_ablation(cell.model) and cell.metric != "ungrounded_rate"


def _restaurants(title: str, *tasks: str) -> Layout:
    return Layout(
        title=title,
        caption="Response accuracy (dialogue accuracy), in percent. OOV dialogues have unseen entities.",
        holds=lambda cell: (
            cell.task in tasks
            and cell.metric in ("response_accuracy", "dialogue_accuracy")
            and cell.model not in ABLATIONS
            and _as_in_the_papers(cell)
        ),
        rows=("split", "task"),
        columns=("model", "trained_on"),
        bracketed="dialogue_accuracy",
    )


def _shapes(title: str, task: str, caption: str) -> Layout:
    return Layout(
        title=title,
        caption=caption,
        holds=lambda cell: cell.task == task and _as_in_the_papers(cell),
        rows=("split", "model", "trained_on"),
        columns=("metric",),
    )


def _tours(title: str, task: str, solvers: str = "") -> Layout:
    return Layout(
        title=title,
        caption=(
            "Mean tour length; lower is better. In brackets: the gap to the shortest tour, in percent. "
            "`a1` is greedy edges with 2-opt on the open path, `a2` the best nearest-neighbour tour with "
            f"2-opt, and `a3` Christofides with a greedy matching and 2-opt.{solvers}"
        ),
        holds=lambda cell: (
            cell.task == task and cell.metric in ("tour_length", "gap") and _as_in_the_papers(cell)
        ),
        rows=("split", "trained_on"),
        columns=("model",),
        bracketed="gap",
    )


def _our_pointer(title: str, task: str, caption: str, bracketed: str, *left_out: str) -> Layout:
    return Layout(
        title=f"Our {title}: other point sets and ablations",
        caption=(
            f"{caption} Clustered sets have five tight clusters, and stretched ones are 20 times as long as "
            "wide. `raw` has the network read raw coordinates, and `best` is the best single feature with no "
            "network."
        ),
        holds=lambda cell: cell.task == task and cell.model.startswith("ptrnet-plus"),
        rows=("split",),
        columns=("model", "trained_on"),
        bracketed=bracketed,
        left_out=left_out,
    )


def _is_further_dialogue_cell(cell: Cell) -> bool:
    return (
        cell.model.startswith("glmp-plus") or cell.split in FURTHER_SPLITS or cell.metric == "ungrounded_rate"
    )


def _is_ablation_cell(cell: Cell) -> bool:
    measures = {(task, "oov", "response_accuracy") for task in BABI_TASKS} | {("smd", "test", "entity_f1")}
    return cell.model in ("glmp-k1", *ABLATIONS) and (cell.task, cell.split, cell.metric) in measures


HULL_CAPTION = (
    "In percent. Accuracy counts exactly right polygons. Area is the share of the true hull covered, "
    "or FAIL when over 1% of a seed's polygons are not simple."
)
DELAUNAY_CAPTION = (
    "In percent. Accuracy counts exactly right triangulations. Coverage is the share of true triangles "
    "found, and precision the share of predicted triangles that are true."
)

FURTHER_CAPTION = (
    "An ungrounded reply names an entity that is in neither the KB nor the history. `shuffled` is the test "
    "with each KB's lines in random order. `no-` in a name says what that run leaves out."
)

LAYOUTS = (
    _restaurants("bAbI dialogue (Wu et al. 2019)", *BABI_TASKS),
    Layout(
        title="Stanford multi-domain dialogue, SMD (Wu et al. 2019)",
        caption=(
            "On the test set, from 0 to 100. Entity F1 is the mean over replies, as in the authors' program. "
            "Invented entities is the share of replies that name an entity among those that should name none."
        ),
        holds=lambda cell: (
            (cell.task, cell.split) == ("smd", "test")
            and not cell.metric.startswith("human_")
            and cell.model not in ABLATIONS
            and _as_in_the_papers(cell)
        ),
        rows=("metric",),
        columns=("model", "trained_on"),
    ),
    Layout(
        title="Human ratings on SMD (Wu et al. 2019)",
        caption="From 1 to 5.",
        holds=lambda cell: cell.metric.startswith("human_"),
        rows=("metric",),
        columns=("model",),
    ),
    Layout(
        title="GLMP ablations (Wu et al. 2019)",
        caption=(
            "`no-h` writes no encoder states to memory, and `no-g` does not scale memory by the global "
            "pointer. In brackets: the change from `glmp-k1`."
        ),
        holds=_is_ablation_cell,
        rows=("model", "trained_on"),
        columns=("task", "split", "metric"),
        reference="glmp-k1",
    ),
    _shapes("Convex hull (Vinyals et al. 2015)", "hull", HULL_CAPTION),
    _shapes("Delaunay triangulation (Vinyals et al. 2015)", "delaunay", DELAUNAY_CAPTION),
    _tours(
        "Travelling salesman (Vinyals et al. 2015)",
        "tsp",
        " They are our stand-ins for three programs that the paper found on the web. "
        "A model trained on `50-a1` learned from the tours of `a1`. "
        "At n = 100 the gap is to the best known tour.",
    ),
    _restaurants("Simulated restaurant dialogues", "sim-restaurants"),
    Layout(
        title="Restaurant dialogues: other KBs and ablations",
        caption=f"In percent. {FURTHER_CAPTION} `tenfold` has ten times as many restaurants in each KB.",
        holds=lambda cell: cell.task in (*BABI_TASKS, "sim-restaurants") and _is_further_dialogue_cell(cell),
        rows=("task", "model", "split"),
        columns=("metric",),
    ),
    Layout(
        title="Our model of SMD: greedy decoding, other KBs and ablations",
        caption=f"{FURTHER_CAPTION} A figure with no SD is from one seed.",
        holds=lambda cell: cell.task == "smd" and _is_further_dialogue_cell(cell),
        rows=("model", "split"),
        columns=("metric",),
        left_out=("schedule_f1", "weather_f1", "navigation_f1", "response_accuracy"),
    ),
    _our_pointer(
        "hulls",
        "hull",
        "Accuracy (area), in percent; decoding is greedy. `no-direct` has the network's score alone, and "
        "`no-spread` does not even the points' spread.",
        "area",
        "simple_polygons",
    ),
    _our_pointer(
        "triangulations",
        "delaunay",
        "Accuracy (triangle coverage), in percent; decoding is greedy. `no-direct` has the network's score "
        "alone.",
        "triangle_coverage",
        "triangle_precision",
    ),
    _our_pointer(
        "tours",
        "tsp",
        "Tour length (gap, in percent), by beam search unless greedy. The gap is to the shortest tour for "
        "TSPLIB and for uniform points up to n = 60, and otherwise to the best known. The ablations had a "
        "short training, so compare them with `ptrnet-plus-short`. All but `uniform` learned on clustered "
        "and stretched sets too.",
        "gap",
    ),
    _shapes("Convex hulls of generated points", "sim-hull", HULL_CAPTION),
    _shapes("Delaunay triangulations of generated points", "sim-delaunay", DELAUNAY_CAPTION),
    _tours("Tours of generated points", "sim-tsp"),
)

LAID_OUT = LISTED_FIRST["task"]


def own_layout(title: str) -> Layout:
    return replace(REMAINDER, title=title, caption="", rows=("split", "model", "trained_on"))


REMAINDER = Layout(
    title="Other results",
    caption="Figures that have no place in another table.",
    holds=lambda cell: True,
    rows=("task", "split", "model", "trained_on"),
    columns=("metric",),
)
