"""The verify job."""

from dataclasses import dataclass
from typing import Literal

from calc.errors import expect
from calc.intake import Day, take_article
from numhg.models import choose_models, neural_models
from numhg.options import VerifyOptions, options_of
from numhg.ranking.ranker import Ranker
from numhg.verification.checker import Checker, NumeralCheck


@dataclass(frozen=True)
class Verification:
    verdict: Literal["supported", "doubtful", "unsupported", "no-numerals"]
    numerals: tuple[NumeralCheck, ...]
    warnings: tuple[str, ...] = ()

    @property
    def flagged(self) -> bool:
        return self.verdict in ("doubtful", "unsupported")


class Verifier:
    """Checks headlines against their articles. Make one and keep it: it holds the models."""

    def __init__(self, options: VerifyOptions | None = None) -> None:
        self.options = options = options_of(VerifyOptions, options)
        is_ranked = options.method == "ranked"
        self.folders = choose_models(options, ("headline", "ranker") if is_ranked else ("ranker",))
        headline = neural_models(self.folders, options).get("headline")
        self._ranker = Ranker.load(self.folders["ranker"], headline)

    def verify(self, article: str, headline: str, date: Day = None) -> Verification:
        """`date` is the day of publication, for an article that has no dateline."""
        expect("the headline", headline, str)
        read, warnings = take_article(article, date, self.options.date, title=headline)
        checks = Checker(read, self._ranker, self.options.threshold).check(headline)
        verdicts = {check.verdict for check in checks}
        for verdict in ("unsupported", "doubtful", "supported"):
            if verdict in verdicts:
                return Verification(verdict, checks, warnings)
        return Verification("no-numerals", checks, warnings)
