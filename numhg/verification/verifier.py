"""The verify job."""

from dataclasses import replace

from calc.errors import expect
from calc.intake import Day, take_article
from numhg.models import choose_models, neural_models
from numhg.options import VerifyOptions, options_of
from numhg.ranking.ranker import Ranker
from numhg.reader.reader import Reader
from numhg.verification.checker import Checker
from numhg.verification.judge import Judge
from numhg.verification.verdicts import Verification

_TASKS = {"ranked": ("headline", "ranker", "reader"), "symbolic": ("ranker",)}


class Verifier:
    """Checks headlines against their articles. Make one and keep it: it holds the models."""

    def __init__(self, options: VerifyOptions | None = None) -> None:
        self.options = options = options_of(VerifyOptions, options)
        self.folders = choose_models(options, _TASKS[options.method])
        models = neural_models(self.folders, options)
        self._ranker = Ranker.load(self.folders["ranker"], models.get("headline"))
        self._reader = Reader(models["reader"]) if "reader" in models else None

    def verify(self, article: str, headline: str, date: Day = None) -> Verification:
        """`date` is the day of publication, for an article that has no dateline."""
        expect("the headline", headline, str)
        read, warnings = take_article(article, date, self.options.date, title=headline)
        judge = Judge(Checker(read, self._ranker, self.options.threshold), self._reader)
        return replace(judge.verify(headline), warnings=warnings)
