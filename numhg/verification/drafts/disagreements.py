"""Finding sources that give another figure for something that one source supports."""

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
from numhg.verification.drafts.source_checks import SourceCheck, SourceEvidence, overlap
from numhg.verification.findings import Finding
from numhg.verification.ruling import Sentence
from numhg.verification.settings import SETTINGS
from numhg.verification.vetting import as_guesses, readings_of

_AN_UPDATE = re.compile(
    r"(?i)\b(?:now|revised|updated|corrected|replaces|latest|(?:ha(?:s|ve)|since) (?:risen|climbed"
    r"|grown|fallen|reached)|(?:toll|tally|count|total) (?:rose|rises|climbed))\b"
)


@dataclass(frozen=True)
class Disagreement:
    """Another source's figure for the same thing as one of a draft's numerals."""

    numeral: str
    source: str
    reason: str
    evidence: tuple[SourceEvidence, ...]
    is_newer: bool = False
    """Whether the other source is the later one, so that its figure may replace the draft's."""


class Dispute(NamedTuple):
    """A disagreement, with the index of its numeral and the support for the other figure."""

    at: int
    disagreement: Disagreement
    support: float


def disputes(
    supported: Mapping[int, SourceCheck], by_source: Mapping[str, Sequence[SourceCheck]]
) -> Iterator[Dispute]:
    """Yield each source that would support the same sentence with another figure."""
    for at, backing in supported.items():
        others = [
            their_check
            for name, source_checks in by_source.items()
            if name != backing.source
            for their_check in [checked for checked in source_checks if overlap(checked, backing)][
                :1
            ]
            if _is_on_the_subject(their_check)
        ]
        unread = SETTINGS.disagreeing_sources
        for other in others:
            if contrary := _with_a_part_wrong(other, backing):
                yield _dispute(at, backing, other, contrary, 1.0)
            elif unread and (rivals := _rivals(other, backing)):
                unread -= 1
                rival, support = _likeliest(rivals, other, backing, by_source[other.source])
                if support >= other.judge.threshold:
                    yield _dispute(at, backing, other, rival, support)


def _is_on_the_subject(other: SourceCheck) -> bool:
    claim = other.finding.claim
    shared = terms_in(f"{claim.before} {claim.after}") & terms_in(other.article.text)
    return len(shared) >= SETTINGS.min_shared_terms


def _with_a_part_wrong(other: SourceCheck, backing: SourceCheck) -> Derivation | None:
    """Return the other source's very same figure, if it has another direction, unit or currency."""
    missed, source = other.finding.source, backing.finding.source
    if other.is_given or not (missed and source and missed.is_stated):
        return None
    is_the_same = missed.origin.value == source.origin.value or not other.finding.claim.is_figure
    return (
        missed
        if is_the_same and other.word_overlap >= SETTINGS.min_overlap_ratio * backing.word_overlap
        else None
    )


def _rivals(other: SourceCheck, backing: SourceCheck) -> list[Derivation]:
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
    return rivals[: SETTINGS.disagreeing_figures]


def _likeliest(
    rivals: Sequence[Derivation],
    other: SourceCheck,
    backing: SourceCheck,
    source_checks: Sequence[SourceCheck],
) -> tuple[Derivation, float]:
    """Return the rival that best fits the sentence, and its support."""
    claim, reader = other.finding.claim, other.judge.reader
    if not reader:
        fit, first = other.word_overlap_of(rivals[0]), backing.word_overlap
        return rivals[0], float(fit >= SETTINGS.min_overlap_ratio * first > 0)
    # The other source need not give the sentence's other figures.
    absent = [o.finding.claim.numeral for o in source_checks if o is not other and not o.is_given]
    text = without(claim.headline, *((numeral.start, numeral.end) for numeral in absent))
    # That source is known to be on the subject, though it may use other words.
    sentence = Sentence(text, 0, other.article, [other.checked], context=terms_in(text))
    guesses = as_guesses([Finding(claim, "supported", rival, probability=1) for rival in rivals])
    best = readings_of(sentence, 0, guesses, reader)[0]
    assert best.finding.source, "each guess has one"
    return best.finding.source, probability(best.log_odds)


def _dispute(
    at: int, backing: SourceCheck, other: SourceCheck, instead: Derivation, support: float
) -> Dispute:
    evidence = other.named(evidence_of(other.article, instead))
    quotes = " ".join(f"“{span.quote}”" for span in evidence)
    is_newer = _is_newer(other, instead, backing)
    reason = f"{other.source}{', which is newer,' * is_newer} says {quotes}"
    disagreement = Disagreement(backing.check.text, other.source, reason, evidence, is_newer)
    return Dispute(at, disagreement, support)


def _is_newer(other: SourceCheck, figure: Derivation, backing: SourceCheck) -> bool:
    """Return whether the other source is later, by its date or by words such as `has risen to`."""
    later, earlier = other.article.date, backing.article.date
    if later and earlier and later != earlier:
        return later > earlier

    def is_an_update(checked: SourceCheck, value: Derivation | None) -> bool:
        article = checked.article
        span = article.sentences[article.sentence_of(value.origin)] if value else (0, 0)
        return bool(_AN_UPDATE.search(article.text, *span))

    return is_an_update(other, figure) and not is_an_update(backing, backing.finding.source)
