"""Whether a change helped: a run's new result against the one that it replaced."""

from pathlib import Path

import numpy as np
import pandas as pd

from pointerlab.reporting.bootstrap import Interval, redraw
from pointerlab.reporting.cells import Cell
from pointerlab.reporting.details import read_details
from pointerlab.reporting.metrics import METRICS
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.records import read_record
from pointerlab.reporting.scorers import summariser

MOST_ROWS = 4


def changes(plan: Plan, run: str, headline: Cell, earlier: Path) -> str:
    """The headline figure, and the others that have most clearly moved. `earlier` has the replaced files."""
    files, title = plan.files(run), f"{run}, against the result that it replaced"
    old, new = read_record(earlier / files.record.name), read_record(files.record)
    before, after = (read_details(path).tallies for path in (earlier / files.details.name, files.details))
    rows = []
    for split in sorted(before.keys() & after.keys()):
        if old.data.get(f"{split}.txt", old.data) != new.data.get(f"{split}.txt", new.data):
            continue
        first, second = redraw([[*before[split].values()], [*after[split].values()]], summariser(new.scorer))
        for metric in first:
            change, low, high = Interval.of(second[metric] - first[metric])
            rows.append((split, metric, first[metric][0], second[metric][0], change, low, high))
    table = pd.DataFrame(rows, columns=["test", "metric", "before", "now", "change", "low", "high"])
    if table.empty:
        return f"{title}: not comparable, since the test examples differ"
    if not table.change.any():
        return f"{title}: the same figures"
    table["clarity"] = table.change.abs() / (table.high - table.low + 1e-9)
    table.loc[(table.test == headline.split) & (table.metric == headline.metric), "clarity"] = np.inf
    shown = table[(table.low > 0) | (table.high < 0) | (table.clarity == np.inf)]
    shown = shown.sort_values("clarity", ascending=False, kind="stable").head(MOST_ROWS)
    lines = [f"{title}:", *(_line(*row) for row in shown.drop(columns="clarity").itertuples(index=False))]
    if min(len(old.seeds), len(new.seeds)) == 1:
        lines.append("  With one seed, these 95% intervals leave out the variance between seeds.")
    return "\n".join(lines)


def _line(split: str, metric: str, before: float, now: float, change: float, low: float, high: float) -> str:
    verdict = "better" if (change < 0) == METRICS[metric].lower_is_better else "worse"
    form = f".{METRICS[metric].decimals}f"
    figures = f"{before:{form}} -> {now:{form}}, {change:+z{form}} [{low:+z{form}}, {high:+z{form}}]"
    return f"  {split} {metric}: {figures}, {'no clear change' if low <= 0 <= high else verdict}"
