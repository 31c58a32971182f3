"""`pointerlab solve`: a model's hull, triangulation or tour for the user's points."""

from dataclasses import replace
from pathlib import Path

import click

from pointerlab.cli.options import FILE, FILE_OR_STDIN, refuse_overwriting, rereadable
from pointerlab.common.console import say
from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.common.files import write_lines
from pointerlab.geometry.problems import PROBLEMS

PICTURES = ".png", ".svg", ".pdf", ".jpg"
MAX_COMPARED = 2000


@click.command()
@click.argument("problem", type=click.Choice(list(PROBLEMS), case_sensitive=False), metavar="PROBLEM")
@click.argument("file", type=FILE_OR_STDIN, default="-")
@click.option("--model", metavar="M", help="A model's folder.  [default: the bundled one]")
@click.option("--beam", type=click.IntRange(1, 1024), metavar="W", help="Beam width. Wider is slower.")
@click.option("--columns", metavar="X,Y", help="A table's coordinates, by header or by number from 1.")
@click.option("--compare", is_flag=True, help="Also find the exact or best known answer.")
@click.option("--reference", type=FILE, help="Compare with this .tour file.")
@click.option("--tour", type=FILE, help="Write the tour as a TSPLIB .tour file.")
@click.option("--plot", type=FILE, help="Draw the first instance: .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print only JSON, one line per instance.")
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
    axes, is_tour = _axes(columns) if columns else None, PROBLEMS[problem].is_tour
    if (tour or reference) and not is_tour:
        raise click.UsageError("--tour and --reference apply to tsp only")
    if plot and plot.suffix.lower() not in PICTURES:
        raise click.UsageError(f"--plot takes a name that ends in one of {', '.join(PICTURES)}")
    published = file.parent / f"{file.stem}.opt.tour"
    refuse_overwriting([tour, plot], [file, reference, published])

    from pointerlab.geometry.data.readers.formats import stream_instances
    from pointerlab.geometry.data.readers.tsplib import read_tour, tour_lines

    with rereadable(file) as path:
        # The first pass validates the whole file before anything is printed.
        instances = stream_instances(path, PROBLEMS[problem], axes)
        sizes_to_search = [0 if instance.label else len(instance.points) for instance in instances]
        count = len(sizes_to_search)
        if (tour or reference) and count > 1:
            raise InputError(path, None, f"has {count} instances, but a .tour file belongs to one")
        instances = stream_instances(path, PROBLEMS[problem], axes)
        if compare and is_tour and count == 1 and published.is_file():
            reference = reference or published
        if reference:
            instances = iter([replace(only, label=read_tour(reference, only)) for only in instances])
        elif compare and is_tour and max(sizes_to_search) > MAX_COMPARED:
            cause = f"--compare computes no tour for over {MAX_COMPARED:,} points"
            raise PointerlabError(f"{cause}; give --reference")

        from pointerlab.inference.answers import answers
        from pointerlab.inference.loading import load_solver
        from pointerlab.training.machine import set_up

        solver, failures = load_solver(model or problem, set_up("cpu")), 0
        if solver.problem_name != problem:
            raise PointerlabError(f"{model or problem} is a model of {solver.problem_name}, not of {problem}")
        for number, answer in enumerate(answers(solver, instances, beam, compare or bool(reference)), 1):
            if not answer.solution:
                failures += 1
                where = f"instance {number}: " if count > 1 else ""
                say(f"Error: {where}{answer.details['error']}")
            if answer.solution or count > 1:
                click.echo(answer.as_json() if as_json else answer.as_text(one_line=count > 1))
            if answer.solution and tour:
                write_lines(tour, tour_lines(tour.name, answer.instance, answer.solution))
            if answer.solution and plot and number == 1:
                from pointerlab.inference.plotting import plot as draw

                draw(plot, answer)
    if failures < count:
        say("This is a model's answer: it is valid, but may be inexact.")
    if failures:
        raise SystemExit(1)


def _axes(columns: str) -> tuple[str, str]:
    names = [name.strip() for name in columns.split(",")]
    if len(names) != 2 or names[0] == names[1]:
        raise click.UsageError("--columns takes two different columns, as in --columns 2,3")
    return names[0], names[1]
