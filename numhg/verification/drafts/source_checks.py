"""The rules' check of each numeral in each source."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.quantities.units import same_unit
from calc.text.normalizing import normalize
from calc.text.terms import terms_in
from numhg.evidence import Evidence
from numhg.verification.findings import Finding
from numhg.verification.judge import Judge
from numhg.verification.ruling import CheckedNumeral
from numhg.verification.verdicts import NumeralCheck


@dataclass(frozen=True)
class SourceEvidence(Evidence):
    """Evidence from one of a draft's sources."""

    source: str
    """The name of the source that the offsets are into."""


@dataclass(frozen=True, eq=False)
class SourceCheck:
    """One numeral, checked against one source."""

    source: str
    judge: Judge
    finding: Finding
    check: NumeralCheck

    @cached_property
    def word_overlap(self) -> float:
        """Return the share of the sentence's words that stand in the sentences of the evidence."""
        source = self.finding.source or self.finding.right
        return self.word_overlap_of(source) if source else 0.0

    def word_overlap_of(self, source: Derivation) -> float:
        """Return the share of the sentence's words that stand in a derivation's sentences."""
        article, claim = self.article, self.finding.claim
        spans = (article.sentences[article.sentence_of(numeral)] for numeral in source.evidence)
        given = terms_in(" ".join(article.text[start:end] for start, end in spans))
        words = set(filter(str.isalpha, terms_in(f"{claim.before} {claim.after}")))
        return len(words & given) / max(1, len(words))

    @property
    def checked(self) -> CheckedNumeral:
        """Return the numeral as the reader's ruling takes it."""
        worksheet = self.judge.checker.worksheet(self.finding.claim)
        return CheckedNumeral(self.article, self.finding, self.check, worksheet)

    @property
    def article(self) -> Article:
        """The source's text."""
        return self.judge.checker.article

    @property
    def is_given(self) -> bool:
        """Whether the source can give the numeral."""
        return self.finding.verdict != "unsupported"

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """A sort key, best highest: support first, then a like figure, then word overlap."""
        source, numeral = self.finding.source or self.finding.right, self.finding.claim.numeral
        is_alike = source and (
            same_unit(source.unit, numeral.unit) or source.origin.value == numeral.value
        )
        return self.finding.verdict == "supported", bool(is_alike), self.word_overlap

    def named(self, evidence: Iterable[Evidence]) -> tuple[SourceEvidence, ...]:
        """Add the source's name to evidence."""
        return tuple(SourceEvidence(**asdict(span), source=self.source) for span in evidence)


def checks_by_source(sentence: str, judges: Mapping[str, Judge]) -> dict[str, list[SourceCheck]]:
    """Check the sentence's numerals against each source."""
    text = normalize(sentence).text
    by_source = {}
    for name, judge in judges.items():
        checker = judge.checker
        checks = checker.check(sentence)
        by_source[name] = [
            SourceCheck(name, judge, finding, check)
            for finding, check in zip(checker.findings(text), checks, strict=True)
        ]
    return by_source


def best_for_each_numeral(by_source: Mapping[str, Sequence[SourceCheck]]) -> list[SourceCheck]:
    """Return each numeral's best check, in order.

    Sources may split the numerals differently: `3-1` is one score, or two numerals.
    """
    source_checks = [checked for source_checks in by_source.values() for checked in source_checks]
    chosen: list[SourceCheck] = []
    for checked in sorted(source_checks, key=lambda checked: checked.rank, reverse=True):
        if not any(overlap(checked, other) for other in chosen):
            chosen.append(checked)
    return sorted(chosen, key=lambda checked: checked.check.start)


def overlap(one: SourceCheck, other: SourceCheck) -> bool:
    """Return whether two checks cover any of the same characters."""
    return one.check.start < other.check.end and other.check.start < one.check.end
