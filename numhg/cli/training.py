"""The `train` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import numhg
from mhnhg.training.options import TrainOptions
from numhg.cli.flags import expand
from numhg.cli.messages import say
from numhg.options import TrainedTask
from numhg.records.fields import ReadOptions


@expand(
    TrainOptions,
    base="A hub id, a folder, or shipped:base to continue from the shipped model.",
    epochs="The budget in passes. With no budget, 1.",
    minutes="The budget in minutes of training.",
    lora_rank="0 trains all weights.",
    encoder_layers="How many top encoder layers get LoRA.",
    article_tokens="A longer article keeps its lead and the sentences most like it.",
    batch_size="Examples a step, over all processes.",
    learning_rate="By default 1e-3 for LoRA, 1e-4 for all weights.",
    dropout="T5's dropout. Worth having after several passes.",
    int8="On a CPU, run the frozen lower layers in int8.",
    bfloat16="For a CPU that has AVX512-BF16 or AMX.",
    split="Hold out a fifth of the articles, by hash.",
    setting="For mhnhg: shared trains the voting network, and paper the paper's network.",
    all_nodes="With --setting paper, decode every node at each step.",
    joint_layers="With --setting paper, how many top encoder layers see both texts, if not all.",
    gated="With --setting paper, add the fused states to the article's, through a gate.",
    prompt="The model's input, in place of the task's own: 'headline: {article}'.",
    formula_model="For a ranker: the formula model, if not the shipped one.",
    checkpoint_minutes="How often to save.",
    validate_every="How often to validate, in epochs.",
    pause_after="Write the model and stop after so many minutes. The same command goes on.",
    rivals="For a headline model: also learn each row's blank, against the ranker's next best.",
    rank="For a headline model: also learn to prefer the better of each row's hypotheses.",
    figures="For a headline model: also learn to write around a given figure.",
)
@expand(ReadOptions, without="lines")
def train(
    *,
    task: Annotated[TrainedTask, Argument(help="What the model is for.")],
    data: Annotated[str, Argument(help="Labelled rows.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    targets: Annotated[
        str | None,
        Option(metavar="FILE", help="Headlines, one a line. DATA then has an article a line."),
    ] = None,
    validation: Annotated[
        str | None,
        Option(metavar="FILE", help="Labelled rows. The weights that do best on them are kept."),
    ] = None,
    plain_voice: Annotated[
        str | None,
        Option(
            metavar="FILE", help="Rows that teach a headline model or a planner --style sentence."
        ),
    ] = None,
    options: TrainOptions,
    read: ReadOptions,
) -> None:
    """Train a model. After a kill, the same command resumes."""
    trained = numhg.train(
        task,
        data,
        output,
        options,
        targets=targets,
        validation=validation,
        plain_voice=plain_voice,
        read=read,
    )
    if not trained.is_finished:
        say("Paused. The same command continues this run.")
    say(f"Trained on {trained.examples_seen} examples. Use it with --model {trained.folder}")
