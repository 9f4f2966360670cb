"""The blank job."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from calc.article import Article
from calc.derivations.values import Values
from calc.intake import Day, check_articles, one_each, take_article
from numhg.blanks.methods import METHODS, Answer, Tools
from numhg.model_choice import blank_models
from numhg.models import ModelStore, store_of
from numhg.options import BlankOptions, options_of
from numhg.ranking.proposals import Proposer
from numhg.ranking.ranker import Ranker
from numhg.ranking.scorer import Question
from numhg.ranking.settings import SETTINGS
from numhg.ranking.slot import BLANK, Slot, split_at_blanks
from numhg.reader.reader import Reader


@dataclass(frozen=True)
class FilledHeadline:
    """A headline with its blanks filled. `answers` and `alternatives` have an entry for each."""

    headline: str
    answers: tuple[Answer, ...]
    alternatives: tuple[tuple[Answer, ...], ...]
    warnings: tuple[str, ...]


class BlankFiller:
    """Fills the numbers into masked headlines. Make one and keep it: it holds the models."""

    def __init__(
        self, options: BlankOptions | None = None, store: ModelStore | None = None
    ) -> None:
        self.options = options = options_of(BlankOptions, options)
        self._method, self.folders = METHODS[options.method], blank_models(options)
        store = store_of(store)
        models = store.networks(self.folders, options)
        proposer = Proposer(models["formula"]) if "formula" in models else None
        folder = self.folders["ranker"]
        ranker = Ranker.load(folder, models.get("headline"), store)
        joint = ranker.with_formulas(proposer, folder.settings.joint_blend) if proposer else ranker
        reader = Reader(models["reader"]) if "reader" in models else None
        self._tools = Tools(ranker, joint, models, proposer, reader)

    def fill(self, article: str, masked_headline: str, date: Day = None) -> FilledHeadline:
        """Fill each blank. `date` is the day of publication, for an article with no dateline."""
        return self.fill_many([article], [masked_headline], [date])[0]

    def fill_many(
        self,
        articles: Sequence[str],
        masked_headlines: Sequence[str],
        dates: Sequence[Day] | None = None,
    ) -> list[FilledHeadline]:
        """Fill many headlines in batches, which is faster than calling `fill` in a loop."""
        check_articles(articles)
        rows = zip(
            articles,
            one_each(masked_headlines, "masked headlines", articles),
            one_each(dates, "dates", articles),
            strict=True,
        )
        fillings = [
            _Filling(split_at_blanks(masked), *take_article(article, date, self.options.date))
            for article, masked, date in rows
        ]
        while asked := {
            filling: questions for filling in fillings if (questions := filling.questions())
        }:
            flat = [question for questions in asked.values() for question in questions.values()]
            answers = iter(self._method(self._tools, flat))
            for filling, questions in asked.items():
                filling.settle({at: next(answers) for at in questions})
        return [filling.result() for filling in fillings]


class _Filling:
    """One headline's blanks. The most confident is filled first, and the others see its number."""

    def __init__(self, parts: list[str], article: Article, warnings: tuple[str, ...]) -> None:
        self._parts, self._article, self._warnings = parts, article, warnings
        self._blanks, self._listed = range(len(parts) - 1), Values(article).listed(" ".join(parts))
        self._settled: dict[int, list[Answer]] = {}

    def questions(self) -> dict[int, Question]:
        values = ["".join(a.value for a in self._settled.get(i, [])[:1]) for i in self._blanks]
        return {
            at: Question(self._article, _slot(self._parts, values, at), self._listed)
            for at in self._blanks
            if at not in self._settled
        }

    def settle(self, tried: dict[int, list[Answer]]) -> None:
        surest = max(tried, key=lambda at: sum(answer.confidence for answer in tried[at][:1]))
        self._settled[surest] = _without_repeating(tried[surest], self._settled.values())

    def result(self) -> FilledHeadline:
        by_blank = [self._settled[at] for at in self._blanks]
        best = [answers[0] if answers else Answer("", "", 0.0) for answers in by_blank]
        return FilledHeadline(
            _joined(self._parts, [answer.value or BLANK for answer in best]),
            tuple(best),
            tuple(tuple(answers[1:]) for answers in by_blank),
            (*self._warnings, *filter(None, map(_warning, best))),
        )


def _without_repeating(answers: list[Answer], settled: Iterable[list[Answer]]) -> list[Answer]:
    """Demote an answer whose mention another blank has used, since one mention seldom fills two."""
    taken = {(other[0].value, other[0].evidence) for other in settled if other}
    if len(answers) < 2 or (answers[0].value, answers[0].evidence) not in taken:
        return answers
    first, second, *rest = answers
    return (
        [second, first, *rest]
        if second.confidence > SETTINGS.repeat_penalty * first.confidence
        else answers
    )


def _slot(parts: Sequence[str], values: Sequence[str], at: int) -> Slot:
    return Slot(_joined(parts[: at + 1], values[:at]), _joined(parts[at + 1 :], values[at + 1 :]))


def _joined(parts: Sequence[str], values: Sequence[str]) -> str:
    return parts[0] + "".join(value + part for value, part in zip(values, parts[1:], strict=True))


def _warning(answer: Answer) -> str | None:
    from calc.formulas.evaluation import gives

    if not answer.value:
        return "the article supports no answer"
    if not gives(answer.formula, answer.value):
        return f"no formula gives {answer.value} from the article"
    if answer.confidence < SETTINGS.low_confidence:
        share = f"{answer.confidence:.0%}"
        return f"low confidence in {answer.value} ({share}): the article may not support it"
    return None
