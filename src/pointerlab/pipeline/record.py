"""The record stage: a run's committed files, from its seeds' results and a trace of today's code."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import write_atomically, write_json
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile
from pointerlab.pipeline.trace import differences, trace_of
from pointerlab.reporting.curves import read_curve, write_curve
from pointerlab.reporting.details import Details, read_details, write_details
from pointerlab.reporting.records import RunFiles, RunRecord, SeedResult, read_record

Seeds = dict[int, tuple[SeedResult, RunFiles]]
"""Each seed's result, and the files that have its details and curves."""


def record(profile: Profile, name: str) -> None:
    """Seeds that are not done yet are left out, so that the others can be committed."""
    planned, files = profile.params.entries[name].seeds, profile.plan().files(name)
    jobs = [Job.of(profile, name, seed) for seed in planned]
    seeds, run = evaluated(jobs), record_without_seeds(jobs[0])
    if not seeds:
        raise PointerlabError(f"no seed of {name} was evaluated with today's parameters and code")
    earlier, code = _same_run(files, run), jobs[0].sources.hash(jobs[0].sources.record(name))
    if earlier and (trace := earlier.trace):
        run.trace = trace if trace.code == code else None
        # Seeds that were made elsewhere stay, as long as today's code still does what theirs did.
        others = {result.seed: (result, files) for result in earlier.seeds if result.seed not in seeds}
        if others and (run.trace or not any(differences(trace, trace_of(profile, name, trace)))):
            seeds |= others
    run.trace = run.trace or trace_of(profile, name).model_copy(update={"code": code})
    if not (replaced := profile.unchecked / name).exists():
        replaced.mkdir(parents=True)
        for file in filter(Path.exists, (files.record, files.details)):
            write_atomically(replaced / file.name, file.read_bytes())
    write_run(files, run, {seed: seeds[seed] for seed in planned if seed in seeds})


def evaluated(jobs: Sequence[Job]) -> Seeds:
    return {job.seed: (result, job.results) for job in jobs if (result := job.result())}


def record_without_seeds(job: Job) -> RunRecord:
    profile, name = job.profile, job.run
    table, trained = profile.data_of(name).table, profile.params.runs.get(name)
    # Results on made-up data never stand under a paper's task.
    simulated = profile.params.published == "none"
    return RunRecord(
        run=name,
        task=f"sim-{table.task.removeprefix('sim-')}" if simulated else table.task,
        title=table.title,
        scorer=table.scorer,
        model=(trained.label or trained.model.label) if trained else profile.params.solvers[name].algorithm,
        trained_on=table.trained_on if trained else "",
        config=profile.config(name),
        data=profile.data_hashes(name),
        seeds=[],
    )


def write_run(files: RunFiles, run: RunRecord, seeds: Seeds) -> None:
    parts = {seed: read_details(own.details) for seed, (_, own) in seeds.items()}
    first = next(iter(parts.values()))
    tallies = {split: {seed: parts[seed].tallies[split][seed] for seed in seeds} for split in first.tallies}
    for kind in "loss", "dev":
        curves = [read_curve(getattr(own, kind)).query(f"seed == {seed}") for seed, (_, own) in seeds.items()]
        write_curve(getattr(files, kind), pd.concat(curves))
    write_details(files.details, Details(tallies, first.pictures))
    run.seeds = [result for result, _ in seeds.values()]
    write_json(files.record, run.model_dump())


def _same_run(files: RunFiles, run: RunRecord) -> RunRecord | None:
    """The committed record, if it is whole and has the same parameters and data."""
    try:
        earlier, _ = read_record(files.record), read_details(files.details)
    except PointerlabError:
        return None
    return earlier if (earlier.config, earlier.data) == (run.config, run.data) else None
