"""The `pointerlab` command. Each subcommand imports its libraries only when it runs."""

from typing import Any

import click

from pointerlab.cli.bench import bench
from pointerlab.cli.dialogue import chat, convert, respond
from pointerlab.cli.experiments import compare, sweep
from pointerlab.cli.pipeline import baseline, check, load_runs, mirror, replay, report, repro
from pointerlab.cli.score import score
from pointerlab.cli.solve import solve
from pointerlab.cli.train import init, train
from pointerlab.common.errors import PointerlabError

USING = chat, respond, solve, train, convert, score, init
REPRODUCING = repro, sweep, compare, baseline, report, load_runs, check, replay, mirror, bench


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click exits quietly on a broken pipe.
        except (PointerlabError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, commands=[*USING, *REPRODUCING])
@click.version_option(package_name="pointerlab")
def main() -> None:
    """Pointer Networks and GLMP, reproduced on a CPU."""
