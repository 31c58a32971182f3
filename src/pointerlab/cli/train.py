"""`pointerlab train` and `pointerlab init`."""

from contextlib import nullcontext
from pathlib import Path

import click

from pointerlab.cli.options import FILE, entities_option, rereadable
from pointerlab.common.console import say


@click.command()
@click.argument("model")
@click.argument("train_data", metavar="TRAIN")
@click.option("--dev", type=FILE, help="Data for selecting the checkpoint.  [default: a tenth of TRAIN]")
@click.option("--out", type=FILE, required=True, metavar="DIR", help="The model's folder.")
@entities_option
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Such as epochs=5. Repeatable.")
@click.option("--force", is_flag=True, help="Replace the model in DIR.")
def train(
    model: str,
    train_data: str,
    dev: Path | None,
    out: Path,
    entities: Path | None,
    settings: tuple[str, ...],
    force: bool,
) -> None:
    """Train MODEL on your own data.

    For dialogue, MODEL is glmp-plus, glmp, s2s, s2s-attn, ptr-unk, mem2seq, mn, gmn or qrn,
    and TRAIN is a corpus.

    For geometry, MODEL is ptrnet-plus, ptrnet, lstm or lstm-attn. TRAIN is a file in the Ptr-Net authors'
    format, or a problem and sizes to generate, such as hull:5-20 or tsp:10.
    """
    from pointerlab.experiments.recipe import parse_settings
    from pointerlab.experiments.train import train_model

    values = parse_settings(settings)
    with rereadable(Path(train_data)) as data, rereadable(dev) if dev else nullcontext() as dev_data:
        train_model(model, data, out, dev=dev_data, entities=entities, settings=values, overwrite=force)
    click.echo(out)


@click.command()
@click.argument("folder", type=FILE, metavar="DIR")
def init(folder: Path) -> None:
    """Write a small project to DIR, in which `dvc repro` runs."""
    from pointerlab.runner.project import write_project

    write_project(folder)
    say("Edit params.yaml there, and run `dvc repro` or `pointerlab repro`.")
    click.echo(folder)
