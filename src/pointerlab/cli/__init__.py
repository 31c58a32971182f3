"""The `pointerlab` command. Each subcommand imports its libraries only when it runs."""

from typing import Any

import click

from pointerlab.errors import PointerlabError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PointerlabError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="pointerlab")
def main() -> None:
    """Pointer Networks and GLMP, reproduced on a CPU."""
