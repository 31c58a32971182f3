"""`pointerlab solve`: a model's hull, triangulation or tour for the user's points."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pointerlab.cli.options import FILE, refuse_overwriting, rereadable
from pointerlab.console import say
from pointerlab.errors import InputError, PointerlabError
from pointerlab.files import write_lines

if TYPE_CHECKING:
    from pointerlab.geometry.instances import Instance

POINTS_AT_ONCE = 20_000
PICTURES = ".png", ".svg", ".pdf", ".jpg"


@click.command()
@click.argument(
    "problem", type=click.Choice(["hull", "delaunay", "tsp"], case_sensitive=False), metavar="PROBLEM"
)
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True), default="-")
@click.option("--model", metavar="M", help="A model's folder.  [default: the bundled one]")
@click.option(
    "--beam", type=click.IntRange(1, 1024), metavar="W", help="Hypotheses to keep. More are slower."
)
@click.option("--columns", metavar="X,Y", help="A table's coordinates, by header or by number from 1.")
@click.option("--compare", is_flag=True, help="Also find the exact or best known answer.")
@click.option("--reference", type=FILE, help="Compare with this .tour file.")
@click.option("--tour", type=FILE, help="Write the tour as a TSPLIB .tour file.")
@click.option("--plot", type=FILE, help="Draw the first instance: .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print only JSON, a line an instance.")
def solve(
    problem: str,
    file: Path,
    model: str | None,
    beam: int | None,
    columns: str | None,
    compare: bool,
    reference: Path | None,
    tour: Path | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Solve PROBLEM (hull, delaunay or tsp) for the points of FILE, with a model.

    FILE is CSV, JSON, .npy, TSPLIB or the Ptr-Net authors' format, or - for standard input. The answer is
    valid, but may not be exact.
    """
    axes = [name.strip() for name in (columns or "x,y").split(",")]
    if len(set(axes)) != 2 or len(axes) != 2:
        raise click.UsageError("--columns takes two different columns, as in --columns 2,3")
    if (tour or reference) and problem != "tsp":
        raise click.UsageError("--tour and --reference apply to tsp only")
    if plot and plot.suffix.lower() not in PICTURES:
        raise click.UsageError(f"--plot takes a name that ends in one of {', '.join(PICTURES)}")
    refuse_overwriting([tour, plot], [file, reference])

    from pointerlab.geometry.problems import PROBLEMS
    from pointerlab.geometry.tsplib import read_tour, tour_lines
    from pointerlab.geometry.user_files import stream_instances

    with rereadable(file) as path:

        def instances() -> Iterator["Instance"]:
            return stream_instances(path, PROBLEMS[problem], (axes[0], axes[1]) if columns else None)

        # A first pass finds any fault before there is any output.
        count, first = sum(1 for _ in instances()), next(instances())
        if (tour or reference) and count > 1:
            raise InputError(path, None, f"has {count} instances, but a .tour file belongs to one")
        beside = path.with_suffix(".opt.tour")
        if known := reference or (
            compare and problem == "tsp" and count == 1 and beside.is_file() and beside
        ):
            first = replace(first, label=read_tour(known, first))

        failures = 0
        answers = _answers(
            problem, model or problem, iter([first]) if known else instances(), beam, compare or bool(known)
        )
        for number, (instance, solution, truth, record) in enumerate(answers, 1):
            if solution:
                click.echo(json.dumps(record) if as_json else _as_text(record, count > 1))
            else:
                failures += 1
                say(f"Error: {f'instance {number}: ' * (count > 1)}{record['error']}")
                if count > 1:
                    click.echo(json.dumps(record) if as_json else "")
            if number == 1 and solution and tour:
                write_lines(tour, tour_lines(tour.name, instance, solution))
            if number == 1 and solution and plot:
                from pointerlab.geometry.plotting import plot as draw

                draw(plot, f"A model's {PROBLEMS[problem].answer}", problem, instance, solution, truth)
    if failures < count:
        say("This is a model's answer: it is valid, but may be inexact.")
    if failures:
        raise SystemExit(1)


def _answers(
    problem: str, model: str, instances: Iterator["Instance"], beam: int | None, compare: bool
) -> Iterator[tuple["Instance", list[int], list[int], dict[str, Any]]]:
    """Each instance with its solution, its reference and what to print. A missing solution is empty."""
    from pointerlab.geometry.solver import NoSolution
    from pointerlab.geometry.verdict import comparison, measures
    from pointerlab.loading import load_solver
    from pointerlab.training.machine import set_up

    solver = load_solver(model, set_up("cpu"))
    if solver.problem_name != problem:
        raise PointerlabError(f"{model} is a model of {solver.problem_name}, not of {problem}")
    warned = False
    for first in instances:
        batch = [first, *islice(instances, POINTS_AT_ONCE // len(first.points))]
        if (
            not warned
            and (largest := max(len(instance.points) for instance in batch)) > 2 * solver.trained_on[-1]
        ):
            say(f"The model learned on at most {solver.trained_on[-1]} points; it may do badly on {largest}.")
            warned = True
        for instance, solution in zip(batch, solver.solve_all([i.points for i in batch], beam), strict=True):
            if isinstance(solution, NoSolution):
                yield instance, [], [], {"solution": None, "error": str(solution)}
                continue
            record: dict[str, Any] = {"solution": _grouped(problem, solution)}
            if instance.names:
                record["ids"] = _grouped(problem, list(map(instance.name_of, solution)))
            try:
                truth, standing = comparison(problem, instance, solution) if compare else ([], {})
            except ValueError as error:
                raise PointerlabError(f"cannot compare: {error}") from error
            yield instance, solution, truth, record | measures(problem, instance, solution) | standing


def _grouped(problem: str, points: list[Any]) -> list[Any]:
    return (
        [points[start : start + 3] for start in range(0, len(points), 3)] if problem == "delaunay" else points
    )


def _as_text(record: dict[str, Any], one_line: bool) -> str:
    """With several instances, a line each that `score` can read, and the measures after a #."""
    parts = record.get("ids", record["solution"])
    rows = [
        " ".join(json.dumps(n, ensure_ascii=False) if " " in str(n) else str(n) for n in row)
        for row in (parts if isinstance(parts[0], list) else [parts])
    ]
    details = [
        f"{name.replace('_', ' ')}: {f'{value:.2f}%' if name in ('gap', 'coverage') else _figure(value)}"
        for name, value in record.items()
        if name not in ("solution", "ids")
    ]
    return (
        f"{', '.join(rows)} # {', '.join(details)}"
        if one_line
        else "\n".join([*rows, *(f"# {line}" for line in details)])
    )


def _figure(value: object) -> str:
    return (
        f"{value:.10g}"
        if isinstance(value, float)
        else {True: "yes", False: "no"}[value]
        if isinstance(value, bool)
        else str(value)
    )
