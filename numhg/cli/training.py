"""train."""

from pathlib import Path
from typing import Annotated

import typer

import numhg
from mhnhg.t5.manifest import Setting
from mhnhg.training.options import TrainOptions
from numhg.cli import flags
from numhg.cli.messages import say
from numhg.options import TrainedTask
from numhg.records.fields import ReadOptions

_DEFAULT = TrainOptions()


def train(
    task: Annotated[TrainedTask, typer.Argument(help="What the model is for.")],
    data: Annotated[str, typer.Argument(help="Labelled rows.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    targets: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Headlines, one a line. DATA then has an article a line."
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(
            help="A hub id, a folder, or shipped:base to continue from the shipped model."
        ),
    ] = None,
    epochs: Annotated[
        float | None, typer.Option(help="The budget in passes. With no budget, 1.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="The budget in minutes of training.")
    ] = None,
    lora_rank: Annotated[int, typer.Option(help="0 trains all weights.")] = _DEFAULT.lora_rank,
    encoder_layers: Annotated[
        int, typer.Option(help="How many top encoder layers get LoRA.")
    ] = _DEFAULT.encoder_layers,
    article_tokens: Annotated[
        int, typer.Option(help="Longer articles keep their relevant sentences.")
    ] = _DEFAULT.article_tokens,
    batch_size: Annotated[
        int, typer.Option(help="Examples a step, over all processes.")
    ] = _DEFAULT.batch_size,
    learning_rate: Annotated[
        float | None, typer.Option(help="By default 1e-3 for LoRA, 1e-4 for all weights.")
    ] = None,
    dropout: Annotated[
        float, typer.Option(help="T5's dropout. Worth having after several passes.")
    ] = _DEFAULT.dropout,
    int8: Annotated[
        bool, typer.Option("--int8", help="On a CPU, run the frozen lower layers in int8.")
    ] = _DEFAULT.int8,
    bfloat16: Annotated[
        bool, typer.Option("--bfloat16", help="For a CPU that has AVX512-BF16 or AMX.")
    ] = _DEFAULT.bfloat16,
    split: Annotated[
        bool, typer.Option(help="Hold out a fifth of the articles, by hash.")
    ] = _DEFAULT.split,
    setting: Annotated[Setting, typer.Option(help="MH-NHG's form.")] = _DEFAULT.setting,
    searches: flags.Searches = _DEFAULT.searches,
    all_nodes: Annotated[
        bool, typer.Option("--all-nodes", help="Decode all of MH-NHG's nodes at each step.")
    ] = _DEFAULT.all_nodes,
    formula_model: Annotated[
        str | None, typer.Option(help="For a ranker: the formula model, if not the shipped one.")
    ] = None,
    checkpoint_minutes: Annotated[
        float, typer.Option(help="How often to save.")
    ] = _DEFAULT.checkpoint_minutes,
    device: flags.Device = "auto",
    seed: flags.Seed = _DEFAULT.seed,
    encoding: flags.Encoding = ReadOptions.encoding,
    column: flags.Columns = None,
) -> None:
    """Train a model. After a kill, the same command resumes."""
    options = TrainOptions(
        base=base,
        epochs=epochs,
        minutes=minutes,
        lora_rank=lora_rank,
        encoder_layers=encoder_layers,
        article_tokens=article_tokens,
        batch_size=batch_size,
        learning_rate=learning_rate,
        dropout=dropout,
        int8=int8,
        bfloat16=bfloat16,
        split=split,
        setting=setting,
        searches=searches,
        all_nodes=all_nodes,
        formula_model=formula_model,
        checkpoint_minutes=checkpoint_minutes,
        device=device,
        seed=seed,
    )
    read = flags.reading(encoding, column)
    trained = numhg.train(task, data, output, options, targets=targets, read=read)
    say(f"Trained on {trained.examples_seen} examples. Use it with --model {trained.folder}")
