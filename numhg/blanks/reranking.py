"""Reranking a blank's best options with the reader."""

from collections.abc import Sequence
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
    reweighted = _reweighted(reader, question, contenders)
    judge = Judge(Checker(question.article, replace(ranker, neural_scorers={})), reader)
    first = next(
        (option for option in reweighted if _passes(judge, question, option)), reweighted[0]
    )
    return [
        first,
        *(option for option in reweighted if option is not first),
        *options[len(contenders) :],
    ]


def _is_total_of(leader: Option, rivals: Sequence[Option]) -> bool:
    """Return whether the best option is a sum that includes one of its rivals.

    What is true of 14 people is true of 11 of them, so the reader cannot choose between those.
    """
    total = leader.derivation
    parts = (rival.derivation for rival in rivals if rival.derivation.is_stated)
    return total.rule.is_total and any(part.origin in total.evidence for part in parts)


def _reweighted(reader: Reader, question: Question, contenders: Sequence[Option]) -> list[Option]:
    def statement(option: Option) -> Statement:
        headline, written = question.slot.filled(option.text), question.slot.written(option.text)
        return Statement(question.article, headline, [Grounding(option.derivation, written)])

    reader.read_ahead(statements := list(map(statement, contenders)))
    weights = [
        option.probability * probability(reader.read_short(filled))
        for option, filled in zip(contenders, statements, strict=True)
    ]
    scale = sum(option.probability for option in contenders) / (sum(weights) or 1)
    shared = [replace(o, probability=w * scale) for o, w in zip(contenders, weights, strict=True)]
    return sorted(shared, key=lambda option: -option.probability)


def _passes(judge: Judge, question: Question, option: Option) -> bool:
    return not judge.verify(question.slot.filled(option.text), in_full=False).flagged
