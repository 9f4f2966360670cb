"""A training run, and the folder that it writes."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from calc.errors import InputError, NumhgError
from mhnhg.folders.folder import CHECKPOINT, LOSSES, ModelFolder, resolve
from mhnhg.folders.manifest import MANIFEST, Bookmark, Manifest, Progress, Settings
from mhnhg.training.options import TrainOptions
from numhg.records.writing import locking_output
from numhg.training.card import write_card
from numhg.training.tasks import Fields

if TYPE_CHECKING:
    from mhnhg.training.examples import Example
    from mhnhg.training.learners import Learner
    from mhnhg.training.trainer import Outcome

_LOCK = ".lock"
_VALIDATION_ROWS = 96
_ORDERING = ("split", "batch_size", "article_tokens", "seed")


@dataclass(frozen=True)
class Trained:
    """The result of `train`."""

    folder: Path
    examples_seen: int
    validation_loss: float | None
    is_finished: bool = True
    """False if the run was paused."""


@dataclass(frozen=True)
class Run:
    """One training run: its task, its data's digests, its options and its output folder."""

    task: str
    output: Path
    options: TrainOptions
    data_sha256: str
    command: str
    validation_sha256: str | None = None
    """The digest of the user's own validation rows, if any were given."""
    plain_rows: Sequence[Fields] = ()
    """The rows of `--plain-voice`."""

    def fit(
        self,
        base: ModelFolder,
        examples: Sequence[Example],
        held_out: Sequence[Example],
        make_learner: Callable[..., Learner[Example]],
    ) -> Outcome:
        """Run the trainer, from where this run or its base model left off."""
        from mhnhg.training.checkpoint import DataDigests
        from mhnhg.training.trainer import fit

        digests = DataDigests(f"{self.task} {self.data_sha256}", self.validation_sha256)
        output, start = self.output, self._start(base)
        return fit(base, examples, held_out, output, self.options, make_learner, digests, start)

    def bookmark(self, is_finished: bool, progress: Progress) -> Bookmark:
        """Return what the manifest must store for this run to be resumed."""
        order = self._digest([getattr(self.options, name) for name in _ORDERING])
        return Bookmark(self._digest(self._chosen()), order, is_finished, progress)

    def _digest(self, settings: object) -> str:
        text = json.dumps([self.task, self.data_sha256, settings], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def _chosen(self) -> dict[str, object]:
        """Return the options that are not defaults, so that a new option spoils no bookmark."""
        recipe, defaults = self.options.recipe(), TrainOptions().recipe()
        chosen = {name: value for name, value in recipe.items() if value != defaults[name]}
        chosen |= {"validation": self.validation_sha256} if self.validation_sha256 else {}
        return chosen | {"base": Path(self.options.base or "").name}  # A folder may move.

    def held_out(self, rows: list[Fields]) -> list[Fields]:
        """Return the rows to validate on: all the user's own, or else the first of `tune`."""
        return rows if self.validation_sha256 else rows[:_VALIDATION_ROWS]

    def so_far(self) -> ModelFolder | None:
        """Return the output folder, if it holds an earlier part of this run."""
        folder = resolve(self.output) if (self.output / MANIFEST).exists() else None
        mark = folder.manifest.bookmark if folder and folder.manifest else None
        if mark and mark.run == self._digest(self._chosen()):
            return folder
        if mark and not mark.is_finished:
            raise InputError(
                f"{self.output} holds a paused run with other data or settings: "
                "repeat that run's command, or choose another output folder"
            )
        has_other_data = (
            folder and folder.manifest and folder.manifest.data_sha256 != self.data_sha256
        )
        if has_other_data and (self.output / CHECKPOINT).exists():
            raise InputError(
                f"{self.output} belongs to a run with other data: choose another output folder"
            )
        return None

    def _start(self, base: ModelFolder) -> Progress:
        """Return the progress to start from, which skips the rows that `base` has seen."""
        planned, mark = self.bookmark(False, Progress()), base.manifest and base.manifest.bookmark
        if not mark or mark.order != planned.order:
            return Progress()
        if base.path == self.output:
            return mark.progress
        return Progress(skipped=mark.progress.skipped + mark.progress.steps)

    def check_output(self, base: ModelFolder) -> None:
        """Refuse an output folder that is the base model, or that holds other files."""
        output = self.output
        if output.samefile(base.path):
            raise InputError(f"the output {output} is the base model too: choose another folder")
        ours = (MANIFEST, LOSSES, CHECKPOINT, Path(CHECKPOINT).with_suffix(".partial").name)
        held = {path.name for path in output.iterdir()} - {_LOCK}
        if held and held.isdisjoint(ours):
            raise InputError(f"{output} holds other files: choose a new or empty folder")

    def record(
        self,
        base: ModelFolder,
        outcome: Outcome,
        settings: Settings,
        prompt: str,
    ) -> Trained:
        """Write a network's manifest, with how far it has come and what it continued."""
        seen, history = outcome.progress.examples, []
        if earlier := base.manifest:
            if earlier.task == self.task:
                seen += earlier.examples_seen - self._start(base).examples
            is_continued = base.path != self.output
            history = earlier.settings.continued_from + ([earlier.command] if is_continued else [])
        settings = replace(
            settings,
            minutes=round(outcome.progress.seconds / 60, 1),
            validation_loss=outcome.validation_loss,
            continued_from=history,
        )
        if outcome.is_main_process:
            bookmark = self.bookmark(outcome.is_finished, outcome.progress)
            self.write_manifest(base, seen, settings, prompt, bookmark)
        return Trained(self.output, seen, outcome.validation_loss, outcome.is_finished)

    def write_manifest(
        self,
        base: ModelFolder,
        seen: int,
        settings: Settings,
        prompt: str | None = None,
        bookmark: Bookmark | None = None,
    ) -> None:
        """Write the manifest and the model card. Trees have no prompt, and no base model."""
        full = base.base()
        model, revision = (full.absolute_name, full.revision) if prompt else (None, None)
        history = (self.data_sha256, seen, self.command, settings, bookmark)
        manifest = Manifest(self.task, model, revision, prompt, *history)
        write_card(self.output, manifest)
        manifest.write(self.output)


@contextmanager
def holding(output: Path) -> Iterator[None]:
    """Lock the output folder for this run. In a distributed run, the first process locks it."""
    if output.is_file():
        raise InputError(f"{output} is a file: choose a new or empty folder")
    is_new, is_first = not output.exists(), os.environ.get("RANK", "0") == "0"
    output.mkdir(parents=True, exist_ok=True)
    try:
        with locking_output(output, output / _LOCK) if is_first else nullcontext():
            yield
    except NumhgError:
        if is_new and not any(output.iterdir()):
            output.rmdir()
        raise


def command_of(
    task: str, data: str | Path, options: TrainOptions, **files: str | Path | None
) -> str:
    """Return the command that makes this model, without the folders in its paths."""
    words = ["numhg", "train", task, Path(data).name, "-o", "DIR"]
    for flag, file in files.items():
        words += [f"--{flag}", Path(file).name] if file else []
    defaults = asdict(TrainOptions())
    for name, value in asdict(options).items():
        if value != defaults[name] and name not in ("checkpoint_minutes", "pause_after"):
            if name in ("base", "formula_model") and Path(value).is_dir():
                value = Path(value).name
            flag = ("--no-" if value is False else "--") + name.replace("_", "-")
            words += [flag] if isinstance(value, bool) else [flag, str(value)]
    return shlex.join(words)
