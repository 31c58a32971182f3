"""Which cells each table holds, and along which axes, as the papers print them."""

from dataclasses import dataclass, replace
from typing import Literal

from pointerlab.reporting.cells import ABLATIONS, BABI_TASKS, FURTHER_SPLITS

IN_THE_PAPERS = "(split in ('test', 'oov') or n > 0) and not our_ablation and metric != 'ungrounded_rate'"


@dataclass(frozen=True)
class Layout:
    title: str
    caption: str = ""
    tasks: tuple[str, ...] = ()
    where: str = IN_THE_PAPERS
    """A pandas query that selects among the results of `tasks`."""
    rows: tuple[str, ...] = ("split", "model", "trained_on")
    columns: tuple[str, ...] = ("metric",)
    """Both axes name fields of `Cell`."""
    bracketed: str | None = None
    """A metric that follows the main one in brackets."""
    reference: str | None = None
    """A model that the others are measured against. Alone, it makes no table."""
    left_out: tuple[str, ...] = ()
    """Metrics that it holds, but leaves to `results.csv`."""

    @property
    def cost_place(self) -> Literal["row", "column", "entry"]:
        """The cost is shown once for each run: after its row, under its column, or else in its entry."""
        if self.columns == ("metric",):
            return "row"
        return "column" if self.rows in (("metric",), ("split",)) else "entry"


FURTHER = f"model.str.startswith('glmp-plus') or split in {FURTHER_SPLITS} or metric == 'ungrounded_rate'"
FURTHER_CAPTION = (
    "An ungrounded reply names an entity that is in neither the KB nor the history. `shuffled` is the test "
    "with each KB's lines in random order. `no-` in a name says what that run leaves out."
)

BABI = Layout(
    "bAbI dialogue (Wu et al. 2019)",
    "Response accuracy (dialogue accuracy), in percent. OOV dialogues have unseen entities.",
    tasks=BABI_TASKS,
    where=f"{IN_THE_PAPERS} and metric in ('response_accuracy', 'dialogue_accuracy') "
    f"and model not in {ABLATIONS}",
    rows=("split", "task"),
    columns=("model", "trained_on"),
    bracketed="dialogue_accuracy",
)
HULL = Layout(
    "Convex hull (Vinyals et al. 2015)",
    "In percent. Accuracy counts exactly right polygons. Area is the share of the true hull covered, "
    "or FAIL when over 1% of a seed's polygons are not simple.",
    tasks=("hull",),
)
DELAUNAY = Layout(
    "Delaunay triangulation (Vinyals et al. 2015)",
    "In percent. Accuracy counts exactly right triangulations. Coverage is the share of true triangles "
    "found, and precision the share of predicted triangles that are true.",
    tasks=("delaunay",),
)
TOURS = Layout(
    "Tours of generated points",
    "Mean tour length; lower is better. In brackets: the gap to the shortest tour, in percent. "
    "`a1` is greedy edges with 2-opt on the open path, `a2` the best nearest-neighbour tour with "
    "2-opt, and `a3` Christofides with a greedy matching and 2-opt.",
    tasks=("sim-tsp",),
    where=f"{IN_THE_PAPERS} and metric in ('tour_length', 'gap')",
    rows=("split", "trained_on"),
    columns=("model",),
    bracketed="gap",
)


def _our_pointer(title: str, task: str, caption: str, bracketed: str, *left_out: str) -> Layout:
    return Layout(
        f"Our {title}: other point sets and ablations",
        f"{caption} Clustered sets have five tight clusters, and stretched ones are 20 times as long as "
        "wide. `raw` gives the network raw coordinates, and `best` is the best single feature with no "
        "network.",
        tasks=(task,),
        where="model.str.startswith('ptrnet-plus')",
        rows=("split",),
        columns=("model", "trained_on"),
        bracketed=bracketed,
        left_out=left_out,
    )


LAYOUTS = (
    BABI,
    Layout(
        "Stanford multi-domain dialogue, SMD (Wu et al. 2019)",
        "On the test set, from 0 to 100. Entity F1 is the mean over replies, as in the authors' program. "
        "Invented entities is the share of replies that name an entity among those that should name none.",
        tasks=("smd",),
        where=f"{IN_THE_PAPERS} and split == 'test' and not metric.str.startswith('human_') "
        f"and model not in {ABLATIONS}",
        rows=("metric",),
        columns=("model", "trained_on"),
    ),
    Layout(
        "Human ratings on SMD (Wu et al. 2019)",
        "From 1 to 5.",
        tasks=("smd",),
        where="metric.str.startswith('human_')",
        rows=("metric",),
        columns=("model",),
    ),
    Layout(
        "GLMP ablations (Wu et al. 2019)",
        "`no-h` writes no encoder states to memory, and `no-g` does not scale memory by the global "
        "pointer. In brackets: the change from `glmp-k1`.",
        tasks=(*BABI_TASKS, "smd"),
        where=f"model in {('glmp-k1', *ABLATIONS)} and ("
        "(task != 'smd' and split == 'oov' and metric == 'response_accuracy') or "
        "(task == 'smd' and split == 'test' and metric == 'entity_f1'))",
        rows=("model", "trained_on"),
        columns=("task", "split", "metric"),
        reference="glmp-k1",
    ),
    HULL,
    DELAUNAY,
    replace(
        TOURS,
        title="Travelling salesman (Vinyals et al. 2015)",
        caption=f"{TOURS.caption} They replace three programs that the paper found on the web. `50-a1` means "
        "training on the tours of `a1`. At n = 100 the gap is to the best known tour.",
        tasks=("tsp",),
    ),
    replace(BABI, title="Simulated restaurant dialogues", tasks=("sim-restaurants",)),
    Layout(
        "Restaurant dialogues: other KBs and ablations",
        f"In percent. {FURTHER_CAPTION} `tenfold` has ten times as many restaurants in each KB.",
        tasks=(*BABI_TASKS, "sim-restaurants"),
        where=FURTHER,
        rows=("task", "model", "split"),
    ),
    Layout(
        "Our model of SMD: greedy decoding, other KBs and ablations",
        f"{FURTHER_CAPTION} A figure with no SD is from one seed.",
        tasks=("smd",),
        where=FURTHER,
        rows=("model", "split"),
        left_out=("schedule_f1", "weather_f1", "navigation_f1", "response_accuracy"),
    ),
    _our_pointer(
        "hulls",
        "hull",
        "Accuracy (area), in percent; decoding is greedy. `no-direct` uses only the network's score, and "
        "`no-spread` does not normalise the points' spread.",
        "area",
        "simple_polygons",
    ),
    _our_pointer(
        "triangulations",
        "delaunay",
        "Accuracy (triangle coverage), in percent; decoding is greedy. `no-direct` uses only the network's "
        "score.",
        "triangle_coverage",
        "triangle_precision",
    ),
    _our_pointer(
        "tours",
        "tsp",
        "Tour length (gap, in percent), by beam search unless greedy. The gap is to the shortest tour for "
        "TSPLIB and for uniform points up to n = 60, and otherwise to the best known. The ablations had a "
        "short training, so compare them with `ptrnet-plus-short`. All but `uniform` trained on clustered "
        "and stretched sets too.",
        "gap",
    ),
    replace(HULL, title="Convex hulls of generated points", tasks=("sim-hull",)),
    replace(DELAUNAY, title="Delaunay triangulations of generated points", tasks=("sim-delaunay",)),
    TOURS,
)
REMAINDER = Layout(
    "Other results",
    "Results that are in no other table.",
    rows=("task", "split", "model", "trained_on"),
)
