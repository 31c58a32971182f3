"""The `bench` command."""

import json

import click

from pointerlab.cli.options import json_option


@click.command()
@click.argument("cases", nargs=-1)
@click.option("--threads", type=click.IntRange(min=1), default=1, show_default=True, help="Torch threads.")
@click.option(
    "--seconds", type=click.FloatRange(min=0), default=5, show_default=True, help="Time to spend on a case."
)
@click.option("--list", "listing", is_flag=True, help="List the cases and exit.")
@json_option
def bench(cases: tuple[str, ...], threads: int, seconds: float, listing: bool, as_json: bool) -> None:
    """Time the pipeline's own code. CASES are names or patterns such as 'glmp-*'; the default is all."""
    from pointerlab.bench.run import cases_matching, run_cases, table

    names = cases_matching(cases)
    if listing:
        click.echo(json.dumps(names) if as_json else "\n".join(names))
    else:
        results = run_cases(names, threads, seconds)
        click.echo(json.dumps(results) if as_json else table(results))
