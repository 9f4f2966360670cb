"""Where one source supports a numeral, and another gives its own figure for the same thing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from calc.derivations.derivation import Derivation
from calc.derivations.matching import is_near
from calc.text.terms import terms_in
from numhg.evidence import evidence_of
from numhg.reader.reader import probability
from numhg.verification.doubts import without
from numhg.verification.drafts.opinions import Opinion, SourceEvidence, overlap
from numhg.verification.findings import Finding
from numhg.verification.ruling import Sentence
from numhg.verification.vetting import as_guesses, readings_of

_FEWEST_SHARED = 2  # Words of the sentence, anywhere in the other source.
_RIVALS_READ, _SOURCES_READ = 2, 2  # For each numeral.
_WITH_NO_READER = 0.6  # The other figure's share of the sentence's words, against the first's.
_AN_UPDATE = re.compile(
    r"(?i)\b(?:now|revised|updated|corrected|replaces|latest|(?:ha(?:s|ve)|since) (?:risen|climbed"
    r"|grown|fallen|reached)|(?:toll|tally|count|total) (?:rose|rises|climbed))\b"
)


@dataclass(frozen=True)
class Disagreement:
    numeral: str
    source: str
    reason: str
    evidence: tuple[SourceEvidence, ...]
    is_newer: bool = False
    """The other source is the later one, so its figure may replace the draft's."""


class Dispute(NamedTuple):
    """A disagreement, with the index of its numeral and the support for the other figure."""

    at: int
    disagreement: Disagreement
    support: float


def disputes(
    supported: Mapping[int, Opinion], by_source: Mapping[str, Sequence[Opinion]]
) -> Iterator[Dispute]:
    """Yield each source that would support the same sentence with another figure."""
    for at, backing in supported.items():
        others = [
            view
            for name, opinions in by_source.items()
            if name != backing.source
            for view in [opinion for opinion in opinions if overlap(opinion, backing)][:1]
            if _is_on_the_subject(view)
        ]
        unread = _SOURCES_READ
        for other in others:
            if contrary := _with_a_part_wrong(other, backing):
                yield _dispute(at, backing, other, contrary, 1.0)
            elif unread and (rivals := _rivals(other, backing)):
                unread -= 1
                rival, support = _likeliest(rivals, other, backing, by_source[other.source])
                if support >= other.judge.threshold:
                    yield _dispute(at, backing, other, rival, support)


def _is_on_the_subject(other: Opinion) -> bool:
    claim = other.finding.claim
    shared = terms_in(f"{claim.before} {claim.after}") & terms_in(other.article.text)
    return len(shared) >= _FEWEST_SHARED


def _with_a_part_wrong(other: Opinion, backing: Opinion) -> Derivation | None:
    """Return the other source's very same figure, if it has another direction, unit or currency."""
    missed, source = other.finding.source, backing.finding.source
    if other.is_given or not (missed and source and missed.is_stated):
        return None
    is_the_same = missed.origin.value == source.origin.value or not other.finding.claim.is_figure
    return missed if is_the_same and other.nearness >= _WITH_NO_READER * backing.nearness else None


def _rivals(other: Opinion, backing: Opinion) -> list[Derivation]:
    """Return the other source's likeliest figures for the numeral's place.

    One that the supporting source also gives is of something else, on which the two agree.
    """
    claim = other.finding.claim
    if not claim.numeral.is_amount or claim.numeral.is_rank:
        return []
    agreed = {(numeral.value, numeral.unit) for numeral in backing.article.numerals}
    rivals = [
        value
        for value in other.judge.checker.worksheet(claim).stated.of_its_kind()
        if (value.origin.value, value.unit) not in agreed and not is_near(claim.quantity, value)
    ]
    if other.finding.verdict == "supported":  # It may give the old figure beside the new one.
        rivals = [rival for rival in rivals if _is_newer(other, rival, backing)]
    return rivals[:_RIVALS_READ]


def _likeliest(
    rivals: Sequence[Derivation], other: Opinion, backing: Opinion, opinions: Sequence[Opinion]
) -> tuple[Derivation, float]:
    """Return the rival that best fits the sentence, and its support."""
    claim, reader = other.finding.claim, other.judge.reader
    if not reader:
        fit, first = other.nearness_of(rivals[0]), backing.nearness
        return rivals[0], float(fit >= _WITH_NO_READER * first > 0)
    # The other source need not give the sentence's other figures.
    absent = [o.finding.claim.numeral for o in opinions if o is not other and not o.is_given]
    text = without(claim.headline, *((numeral.start, numeral.end) for numeral in absent))
    sentence = Sentence(text, 0, other.article, [other.checked])
    guesses = as_guesses([Finding(claim, "supported", rival, probability=1) for rival in rivals])
    best = readings_of(sentence, 0, guesses, reader)[0]
    assert best.finding.source, "each guess has one"
    return best.finding.source, probability(best.log_odds)


def _dispute(
    at: int, backing: Opinion, other: Opinion, instead: Derivation, support: float
) -> Dispute:
    evidence = other.named(evidence_of(other.article, instead))
    quotes = " ".join(f"“{span.quote}”" for span in evidence)
    is_newer = _is_newer(other, instead, backing)
    reason = f"{other.source}{', which is newer,' * is_newer} says {quotes}"
    found = Disagreement(backing.check.text, other.source, reason, evidence, is_newer)
    return Dispute(at, found, support)


def _is_newer(other: Opinion, figure: Derivation, backing: Opinion) -> bool:
    """Go by the sources' dates. Where those do not tell, go by words such as `has risen to`."""
    later, earlier = other.article.date, backing.article.date
    if later and earlier and later != earlier:
        return later > earlier

    def is_an_update(opinion: Opinion, value: Derivation | None) -> bool:
        article = opinion.article
        span = article.sentences[article.sentence_of(value.origin)] if value else (0, 0)
        return bool(_AN_UPDATE.search(article.text, *span))

    return is_an_update(other, figure) and not is_an_update(backing, backing.finding.source)
