"""Faithfulness: how many of a system's headlines and numerals pass `verify`. It needs no gold."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from calc.errors import InputError
from numhg.metrics.gold import Gold, GoldRow
from numhg.metrics.predictions import Predictions
from numhg.options import Device, VerifyOptions
from numhg.verification.verdicts import NumeralCheck, Verification
from numhg.verification.verifier import Verifier

_BATCH = 32


@dataclass(frozen=True)
class CheckedHeadline:
    """One prediction, and `verify`'s result for it. An empty prediction has no result."""

    text: str
    verification: Verification | None

    @property
    def passes(self) -> bool:
        """Whether the headline is not empty and not flagged."""
        return self.verification is not None and not self.verification.flagged

    @property
    def numerals(self) -> tuple[NumeralCheck, ...]:
        """The check of each numeral."""
        return self.verification.numerals if self.verification else ()

    @property
    def supported_numerals(self) -> int:
        """How many of the numerals are supported."""
        return sum(check.verdict == "supported" for check in self.numerals)


class Faithfulness:
    """Checks systems' headlines against one file of articles, with `verify`'s defaults."""

    def __init__(self, articles: Gold, device: Device) -> None:
        self.articles, self.verifier = articles, Verifier(VerifyOptions(device=device))

    def check(self, system: Predictions) -> list[CheckedHeadline]:
        """Return a result for each of the system's rows."""
        filled = [at for at, text in enumerate(system.texts) if text]
        results: dict[int, Verification] = {}
        with tqdm(total=len(filled), desc=system.name, unit="row", disable=None) as bar:
            for start in range(0, len(filled), _BATCH):
                batch = filled[start : start + _BATCH]
                results |= zip(batch, self._verify(system, batch), strict=True)
                bar.update(len(batch))
        return [CheckedHeadline(text, results.get(at)) for at, text in enumerate(system.texts)]

    def _verify(self, system: Predictions, places: Sequence[int]) -> list[Verification]:
        """Verify the rows at `places`. If one is refused, the error names that row."""
        rows: list[GoldRow] = [self.articles.rows[at] for at in places]
        articles, dates = [row.article for row in rows], [row.date for row in rows]
        try:
            return self.verifier.verify_many(articles, [system.texts[at] for at in places], dates)
        except InputError as error:
            if len(places) == 1:
                where = f"row {places[0] + 1} of {system.name} and {self.articles.name}"
                raise InputError(f"{where}: {error}") from None
            return [result for at in places for result in self._verify(system, [at])]

    def signature(self) -> str:
        """Return the reader's base model, a digest of its weights, and the threshold."""
        reader = self.verifier.folders["reader"]
        base = Path(reader.manifest.base_model or "").name if reader.manifest else ""
        weights, threshold = reader.fingerprint()[:12], self.verifier.options.threshold
        return f"faithfulness:{base},reader-{weights},threshold-{threshold}"
