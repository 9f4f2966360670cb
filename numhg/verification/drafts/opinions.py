"""What each source makes of each numeral in a sentence, by the rules alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.quantities.units import same_unit
from calc.text.spacing import spaced
from calc.text.terms import terms_in
from numhg.evidence import Evidence
from numhg.verification.findings import Finding
from numhg.verification.judge import Judge
from numhg.verification.ruling import CheckedNumeral
from numhg.verification.verdicts import NumeralCheck


@dataclass(frozen=True)
class SourceEvidence(Evidence):
    source: str
    """The name of the source that the offsets are into."""


@dataclass(frozen=True, eq=False)
class Opinion:
    source: str
    judge: Judge
    finding: Finding
    check: NumeralCheck

    @cached_property
    def nearness(self) -> float:
        """Return the share of the sentence's words that stand in the sentences of the evidence."""
        source = self.finding.source or self.finding.right
        return self.nearness_of(source) if source else 0.0

    def nearness_of(self, source: Derivation) -> float:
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
        return self.judge.checker.article

    @property
    def is_given(self) -> bool:
        return self.finding.verdict != "unsupported"

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """The higher, the better. Short of support, the source that is about the thing wins."""
        source, numeral = self.finding.source or self.finding.right, self.finding.claim.numeral
        is_alike = source and (
            same_unit(source.unit, numeral.unit) or source.origin.value == numeral.value
        )
        return self.finding.verdict == "supported", bool(is_alike), self.nearness

    def named(self, evidence: Iterable[Evidence]) -> tuple[SourceEvidence, ...]:
        return tuple(SourceEvidence(**asdict(span), source=self.source) for span in evidence)


def opinions_on(sentence: str, neural_scorers: Mapping[str, Judge]) -> dict[str, list[Opinion]]:
    text = spaced(sentence).text
    by_source = {}
    for name, judge in neural_scorers.items():
        checker = judge.checker
        checks = checker.check(sentence)
        by_source[name] = [
            Opinion(name, judge, finding, check)
            for finding, check in zip(checker.findings(text), checks, strict=True)
        ]
    return by_source


def best_for_each_numeral(by_source: Mapping[str, Sequence[Opinion]]) -> list[Opinion]:
    """In the sentence's order. Sources may part it otherwise: `3-1` is a score, or two numerals."""
    opinions = [opinion for opinions in by_source.values() for opinion in opinions]
    chosen: list[Opinion] = []
    for opinion in sorted(opinions, key=lambda opinion: opinion.rank, reverse=True):
        if not any(overlap(opinion, other) for other in chosen):
            chosen.append(opinion)
    return sorted(chosen, key=lambda opinion: opinion.check.start)


def overlap(one: Opinion, other: Opinion) -> bool:
    return one.check.start < other.check.end and other.check.start < one.check.end
