"""The `pointerlab` command. Each subcommand imports its libraries only when it runs."""

from typing import Any

import click

from pointerlab.cli.bench import bench
from pointerlab.cli.pipeline import baseline, check, load_runs, mirror, report, repro
from pointerlab.cli.score import score
from pointerlab.errors import PointerlabError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on this one.
        except (PointerlabError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, commands=[baseline, bench, check, load_runs, mirror, report, repro, score])
@click.version_option(package_name="pointerlab")
def main() -> None:
    """Pointer Networks and GLMP, reproduced on a CPU."""
