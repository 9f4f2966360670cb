"""A run's log of losses, and its checkpoint with the lowest validation loss."""

import json
import logging
import math
from dataclasses import replace

from calc.errors import ModelError
from mhnhg.folders.folder import BEST_CHECKPOINT, LOSSES
from mhnhg.folders.manifest import Progress
from mhnhg.training.checkpoint import Checkpoint, stored_state

log = logging.getLogger(__name__)


class History:
    """Writes `losses.jsonl`, and keeps the best checkpoint."""

    def __init__(self, latest: Checkpoint, start: Progress, rows: int, keeps_best: bool) -> None:
        """Open the log, and drop what a killed run wrote after `start`.

        An epoch has `rows` rows.
        """
        self._path, self._rows, self._keeps_best = latest.path.with_name(LOSSES), rows, keeps_best
        self._best = replace(latest, path=latest.path.with_name(BEST_CHECKPOINT))
        if not (start.steps and keeps_best):
            self._best.path.unlink(missing_ok=True)
        kept = self._logged_until(start.steps)
        self._validated = {line["step"] for line in kept if "validation_loss" in line}
        self._path.write_bytes("".join(json.dumps(line) + "\n" for line in kept).encode())

    def learned(self, progress: Progress, loss: float, learning_rate: float) -> None:
        """Log a training step."""
        self._append(progress, loss=loss, learning_rate=learning_rate)

    def validated(self, progress: Progress, loss: float | None) -> None:
        """Log a validation loss, and save a checkpoint if the loss is the lowest so far."""
        if loss is None or progress.steps in self._validated:
            return
        self._append(progress, validation_loss=loss)
        if self._keeps_best and loss < self._lowest():
            self._best.save(progress, validation_loss=loss)

    def restore_best(self, latest_loss: float | None) -> float | None:
        """Load the best weights into the network, and return their loss."""
        if latest_loss is None or (lowest := self._lowest()) >= latest_loss:
            return latest_loss
        best = self._best.restore()
        assert best
        log.info("The weights after %d examples had the lowest loss, and are kept.", best.examples)
        return lowest

    def _logged_until(self, step: int) -> list[dict[str, float]]:
        """Read the log up to `step`, without a last line that a kill cut short."""
        lines = self._path.read_bytes().split(b"\n")[:-1] if self._path.exists() else []
        try:
            return [line for line in map(json.loads, lines) if line["step"] <= step]
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{self._path} is damaged ({error!r}): delete it") from error

    def _lowest(self) -> float:
        path = self._best.path
        return float(stored_state(path)["validation_loss"]) if path.exists() else math.inf

    def _append(self, progress: Progress, **measures: float) -> None:
        place = {"step": progress.steps, "examples": progress.examples}
        line = place | {"epoch": round(progress.examples / self._rows, 4)} | measures
        with self._path.open("a", encoding="utf-8", newline="") as file:
            file.write(json.dumps(line) + "\n")
