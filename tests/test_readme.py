import csv
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
HEADLINE_ROW = re.compile(r"^\| `(\w+)` (\w+) \| `(.+)` \| `(\w+)` \| (.+) \|$", re.MULTILINE)


def test_the_headline_table_is_what_the_results_say():
    results = {
        (row["task"], row["split"], row["model"], row["metric"]): row
        for profile in ("core", "paper")
        for row in csv.DictReader((ROOT / "reports" / profile / "results.csv").read_text().splitlines())
        if row["run"]
    }
    rows = HEADLINE_ROW.findall((ROOT / "README.md").read_text())
    assert len(rows) >= 7
    for *cell, shown in rows:
        row = results[tuple(cell)]
        decimals = 3 if row["metric"] == "tour_length" else 1
        ours, seconds = f"{float(row['value']):.{decimals}f}", f"{float(row['train_seconds']):,.0f}"
        assert shown == f"{ours} | {row['published'] or 'none'} | {seconds}", cell
