"""Files that release 0.1.0 wrote: two runs of its `offline` profile."""

import csv
import shutil
from pathlib import Path

from pointerlab.reporting.baseline import read_baseline, record_baseline
from pointerlab.reporting.check import check
from pointerlab.reporting.plan import Plan, PlannedRun
from pointerlab.reporting.records import read_record
from pointerlab.reporting.report import write_report


def rows(folder):
    return list(csv.DictReader((folder / "results.csv").read_text().splitlines()))


def test_format_1_gives_the_same_results_and_passes_the_check(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "offline")
    records, earlier = list(map(read_record, folder.glob("runs/*.json"))), rows(folder)
    runs = {record.run: PlannedRun(record.config, [seed.seed for seed in record.seeds]) for record in records}
    plan = Plan("offline", folder, "none", runs)
    write_report(plan)
    assert rows(folder) == [row | {"scored_commit": "unknown", "outdated": ""} for row in earlier]
    assert len(earlier) == 6 and not check(plan).failures

    baseline = read_baseline(folder)
    record_baseline(folder, [], runs)
    assert read_baseline(folder) == baseline and baseline["restaurants"].seeds == [1, 2, 3]
