"""Reranking a blank's best options with the reader."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from numhg.ranking.ranker import Option, Ranker
from numhg.ranking.scorer import Question
from numhg.ranking.settings import SETTINGS
from numhg.reader.passages import Grounding, Statement
from numhg.reader.reader import Reader, probability
from numhg.verification.checker import Checker
from numhg.verification.judge import Judge


def rerank_with_reader(
    ranker: Ranker, reader: Reader, question: Question, options: Sequence[Option]
) -> list[Option]:
    """Reweight the close options by the reader, and put first one that passes `verify`."""
    least = SETTINGS.min_reader_share * sum(option.probability for option in options)
    contenders = [
        option for option in options[: SETTINGS.reader_options] if option.probability >= least
    ]
    if len(contenders) < 2 or _is_total_of(contenders[0], contenders[1:]):
        return list(options)
    contest = _Contest(reader, question, contenders)
    judge = Judge(Checker(question.article, replace(ranker, neural_scorers={})), reader)
    first = next((o.text for o in contest.best_first() if _passes(judge, question, o)), None)
    reweighted = sorted(contest.reweighted(), key=lambda o: (o.text != first, -o.probability))
    return [*reweighted, *options[len(contenders) :]]


class _Contest:
    """Weights each contender's probability by the reader's probability for its headline."""

    def __init__(self, reader: Reader, question: Question, contenders: Sequence[Option]) -> None:
        """Start with no contender read. `contenders` has the likeliest first."""
        self._reader, self._question, self._contenders = reader, question, contenders
        self._supports: dict[str, float] = {}
        """The reader's probability for each contender that it has read, by the contender's text."""

    def best_first(self) -> Iterator[Option]:
        """Yield the contenders by weight, and read each only when it could be the next.

        Reading can only lower a weight, so a contender that leads after it is read is the best.
        """
        waiting = list(self._contenders)
        while waiting:
            best = max(waiting, key=lambda option: self._weight(option, unread_support=1))
            if best.text in self._supports:
                waiting.remove(best)
                yield best
            else:
                self._supports[best.text] = self._read(best)

    def reweighted(self) -> list[Option]:
        """Return the contenders, with their total probability shared out by weight."""
        weights = [self._weight(option, SETTINGS.unread_support) for option in self._contenders]
        scale = sum(option.probability for option in self._contenders) / (sum(weights) or 1)
        by_option = zip(self._contenders, weights, strict=True)
        return [replace(option, probability=weight * scale) for option, weight in by_option]

    def _weight(self, option: Option, unread_support: float) -> float:
        return option.probability * self._supports.get(option.text, unread_support)

    def _read(self, option: Option) -> float:
        slot = self._question.slot
        sources = [Grounding(option.derivation, slot.written(option.text))]
        statement = Statement(self._question.article, slot.filled(option.text), sources)
        return probability(self._reader.read_short(statement))


def _is_total_of(leader: Option, rivals: Sequence[Option]) -> bool:
    """Return whether the best option is a sum that includes one of its rivals.

    What is true of 14 people is true of 11 of them, so the reader cannot choose between those.
    """
    total = leader.derivation
    parts = (rival.derivation for rival in rivals if rival.derivation.is_stated)
    return total.rule.is_total and any(part.origin in total.evidence for part in parts)


def _passes(judge: Judge, question: Question, option: Option) -> bool:
    return not judge.verify(question.slot.filled(option.text), in_full=False).flagged
