"""What each source makes of each numeral in a sentence, by the rules alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

from calc.article import Article
from calc.quantities.units import same_unit
from calc.text.spacing import spaced
from numhg.evidence import Evidence
from numhg.verification.drafts.sources import share_of, topic_words, words_round
from numhg.verification.findings import Finding
from numhg.verification.judge import Judge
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
    nearness: float
    """The share of the sentence's words that stand in the sentences of the evidence."""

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


def opinions_on(sentence: str, judges: Mapping[str, Judge]) -> dict[str, list[Opinion]]:
    text = spaced(sentence).text
    words = topic_words(text)
    by_source = {}
    for name, judge in judges.items():
        checker = judge.checker
        article, checks = checker.article, checker.check(sentence)
        by_source[name] = [
            Opinion(name, judge, finding, check, share_of(words, _evidence_words(finding, article)))
            for finding, check in zip(checker.findings(text), checks, strict=True)
        ]
    return by_source


def _evidence_words(finding: Finding, article: Article) -> set[str]:
    source = finding.source or finding.right
    numerals = source.evidence if source else ()
    return set().union(*(words_round(article, article.sentence_of(n)) for n in numerals))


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
