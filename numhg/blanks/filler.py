"""The blank job."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from calc.article import Article
from calc.derivations.focus import Values
from calc.intake import Day, check_articles, one_each, take_article
from numhg.blanks.methods import METHODS, Answer, Tools
from numhg.models import ModelStore, choose_models, store_of, task_of
from numhg.options import BlankOptions, options_of
from numhg.ranking.proposals import Proposer
from numhg.ranking.ranker import Ranker
from numhg.ranking.scorer import Question
from numhg.ranking.slot import BLANK, Slot, split_at_blanks
from numhg.reader.reader import Reader

_LOW_CONFIDENCE = 0.5
_REPEATS = 0.2  # What is left of an answer's odds once another blank has taken it.


@dataclass(frozen=True)
class FilledHeadline:
    """`answers` and `alternatives` have one entry for each blank."""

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
        self._method, tasks = METHODS[options.method]
        self.folders = choose_models(options, (*tasks, "ranker"))
        if options.method == "ranked" and not self._weighs_formulas():
            self.folders.pop("formula")
        store = store_of(store)
        models = store.networks(self.folders, options)
        proposer = Proposer(models["formula"]) if "formula" in models else None
        ranker = partial(Ranker.load, self.folders["ranker"], models.get("headline"), store=store)
        reader = Reader(models["reader"]) if "reader" in models else None
        self._tools = Tools(ranker(proposer), ranker(), models, proposer, reader)

    def _weighs_formulas(self) -> bool:
        """A user's headline model needs no shipped formula model, whose base is a download."""
        named = {task_of(name, "headline") for name in self.options.models}
        has_learned_to = bool(self.folders["ranker"].settings.joint_blend)
        return has_learned_to and ("formula" in named or "headline" not in named)

    def fill(self, article: str, masked_headline: str, date: Day = None) -> FilledHeadline:
        """`date` is the day of publication, for an article that has no dateline."""
        return self.fill_many([article], [masked_headline], [date])[0]

    def fill_many(
        self,
        articles: Sequence[str],
        masked_headlines: Sequence[str],
        dates: Sequence[Day] | None = None,
    ) -> list[FilledHeadline]:
        """Faster than `fill` in a loop, because the models take the blanks in batches."""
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
    """One headline's blanks. The surest is settled first, and the others then see its number."""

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
    """One mention in the article seldom fills two blanks."""
    taken = {(other[0].value, other[0].evidence) for other in settled if other}
    if len(answers) < 2 or (answers[0].value, answers[0].evidence) not in taken:
        return answers
    first, second, *rest = answers
    return [second, first, *rest] if second.confidence > _REPEATS * first.confidence else answers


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
    if answer.confidence < _LOW_CONFIDENCE:
        share = f"{answer.confidence:.0%}"
        return f"low confidence in {answer.value} ({share}): the article may not support it"
    return None
