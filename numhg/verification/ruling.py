"""Judging one sentence: its support, its reason, and the words in doubt.

The rules give each numeral a `Finding`, which is internal, and a `NumeralCheck`, which is what the
user sees of it. Here the reader judges the whole sentence, and may revise those checks.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from calc.article import Article
from calc.rewriting import Span
from numhg.reader.passages import Grounding, Statement, closest_sentence
from numhg.reader.reader import Reader, probability
from numhg.verification import calibration
from numhg.verification.arithmetic.worksheet import Worksheet
from numhg.verification.doubts import candidate_spans, most_doubted, without
from numhg.verification.findings import Finding, Verdict
from numhg.verification.overlap import unrelated_penalty
from numhg.verification.statements import statement_of
from numhg.verification.verdicts import NumeralCheck

_NOT_SAID_OF_IT = "the article gives this figure, but does not seem to say this of it"


class CheckedNumeral(NamedTuple):
    """A numeral after the rules have checked it, with the article that it was checked in."""

    article: Article
    finding: Finding
    check: NumeralCheck
    worksheet: Worksheet
    """Other calculations and cells that could give the numeral."""


@dataclass(frozen=True)
class Sentence:
    """A headline, or one sentence of a summary or a draft. `start` is its offset in the whole."""

    text: str
    start: int
    article: Article
    """The article that a sentence with no numeral is read against."""
    numerals: Sequence[CheckedNumeral]
    context: Set[str] = frozenset()
    """Terms that count as on the subject, besides the article's own."""

    @property
    def findings(self) -> list[Finding]:
        """The rules' finding on each numeral."""
        return [numeral.finding for numeral in self.numerals]

    @cached_property
    def statements(self) -> list[Statement]:
        """The reader's input for each article that the sentence's numerals were checked in."""
        articles = {id(n.article): n.article for n in self.numerals}.values() or [self.article]
        return [
            statement_of(one, self.text, [n.finding for n in self.numerals if n.article is one])
            for one in articles
        ]

    def support(self, reader: Reader) -> float:
        """Return the probability that the sentence is true, by the reader and the ranker."""
        return probability(self.calibrated(reader.read(*self.statements), reader))

    def calibrated(self, score: float, reader: Reader, omitted: Sequence[Span] = ()) -> float:
        """Return the log odds that the sentence is true, given the reader's own log odds.

        The `omitted` spans were left out of that reading, so nothing is held against them.
        """
        findings = [
            replace(finding, probability=1.0) if self.span_of(finding) in omitted else finding
            for finding in self.findings
        ]
        words = without(self.text, *omitted, *map(self.span_of, self.findings))
        articles = [statement.article for statement in self.statements]
        penalty = unrelated_penalty(words, articles, self.context)
        return calibration.log_odds(score, findings, reader.weights) - penalty

    def span_of(self, finding: Finding) -> Span:
        """Return a numeral's offsets within the sentence."""
        return finding.claim.numeral.start - self.start, finding.claim.numeral.end - self.start


@dataclass(frozen=True)
class Ruling:
    """The verdict on one sentence."""

    support: float
    is_flagged: bool
    reason: str
    checks: list[NumeralCheck]
    doubted: Sequence[Span] = ()
    """The words in doubt, by their offsets in the whole text."""


def rule_on(sentence: Sentence, reader: Reader, threshold: float, in_full: bool = True) -> Ruling:
    """Judge one sentence. With `in_full`, also find which of its words and numerals are wrong."""
    checks = [numeral.check for numeral in sentence.numerals]
    if wrong := [n for n in sentence.numerals if n.finding.verdict == "unsupported"]:
        if in_full and len(wrong) < len(checks):
            checks = _check_the_rest(sentence, reader, threshold)
        return Ruling(0.0, True, _reason_against(sentence, wrong[0]), checks)
    support = sentence.support(reader)
    if support >= threshold:
        reason = _quoting(
            "the article says", sentence.statements, unquoted="the article bears this out"
        )
        return Ruling(support, False, reason, list(map(_passed, checks)))
    if in_full:
        checks, doubted = _locate_doubts(sentence, reader, threshold)
    else:
        checks, doubted = list(map(_doubted, checks)), []
    rules_reason = next((c.reason for c in checks if c.reason not in (None, _NOT_SAID_OF_IT)), None)
    words = " and ".join(f"“{sentence.text[start:end]}”" for start, end in doubted)
    reason = rules_reason or f"the article does not seem to say {words or 'this'}"
    spans = [(sentence.start + start, sentence.start + end) for start, end in doubted]
    return Ruling(support, True, _quoting(reason, sentence.statements), checks, spans)


def _locate_doubts(
    sentence: Sentence, reader: Reader, threshold: float, absent: Sequence[Span] = ()
) -> tuple[list[NumeralCheck], list[Span]]:
    """Return each numeral's own verdict, and the words in doubt.

    A numeral is supported if the sentence passes once some other words in doubt are left out.
    The spans in `absent` are left out of every reading.
    """
    numerals = {sentence.span_of(n.finding): n for n in sentence.numerals}

    def read(omissions: Sequence[Sequence[Span]]) -> list[float]:
        texts = [without(sentence.text, *omitted) for omitted in omissions]
        scores = reader.read_rewordings(texts, sentence.statements)
        return list(map(sentence.calibrated, scores, repeat(reader), omissions))

    def without_each(spans: Sequence[Span]) -> dict[Span, float]:
        return dict(zip(spans, read([[*absent, span] for span in spans]), strict=True))

    (whole,) = read([absent])
    if absent and probability(whole) >= threshold:
        return [_passed(n.check) for n in numerals.values()], []
    spans = [s for s in candidate_spans(sentence.text, list(numerals)) if s not in absent]
    # Where the rules doubt a numeral and the rest passes without it, no word need be tried.
    suspects = [span for span, n in numerals.items() if n.finding.verdict == "doubtful"]
    left_out = without_each(suspects)
    if not any(probability(log_odds) >= threshold for log_odds in left_out.values()):
        left_out = without_each(spans)
    doubted = most_doubted(whole, left_out)
    passes = any(probability(left_out[span]) >= threshold for span in doubted)
    checks = [
        _passed(n.check) if passes and span not in doubted else _doubted(n.check)
        for span, n in numerals.items()
    ]
    return checks, doubted


def _check_the_rest(sentence: Sentence, reader: Reader, threshold: float) -> list[NumeralCheck]:
    """Have the reader judge the other numerals, in the sentence without the unsupported ones."""
    absent = [sentence.span_of(f) for f in sentence.findings if f.verdict == "unsupported"]
    checks, _ = _locate_doubts(sentence, reader, threshold, absent)
    return [
        numeral.check if numeral.finding.verdict == "unsupported" else check
        for numeral, check in zip(sentence.numerals, checks, strict=True)
    ]


def _reason_against(sentence: Sentence, wrong: CheckedNumeral) -> str:
    """Return why a numeral is unsupported, with the sentence that gives something else."""
    instead = wrong.finding.source or (wrong.check.suggestion and wrong.finding.right)
    statement = Statement(wrong.article, sentence.text, [Grounding(instead)] if instead else [])
    return _quoting(wrong.finding.reason or "", [statement])


def _quoting(reason: str, statements: Sequence[Statement], unquoted: str = "") -> str:
    """Add the relevant sentences to a reason. Where there are none, use `unquoted` if given."""
    quotes = [f"“{quote}”" for quote in map(closest_sentence, statements) if quote]
    return f"{reason}: {' '.join(quotes)}" if quotes else unquoted or reason


def _passed(check: NumeralCheck) -> NumeralCheck:
    uncorrected = replace(check, reason=None, suggestion=None, corrected_headline=None)
    return _by_the_reader(uncorrected, "supported")


def _doubted(check: NumeralCheck) -> NumeralCheck:
    return _by_the_reader(replace(check, reason=check.reason or _NOT_SAID_OF_IT), "doubtful")


def _by_the_reader(check: NumeralCheck, verdict: Verdict) -> NumeralCheck:
    return check if check.verdict == verdict else replace(check, verdict=verdict, rule="reader")
