"""Where one source supports a numeral, and another gives something else for the same thing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from calc.article import Article
from calc.derivations.comparison import could_replace
from calc.derivations.derivation import Derivation
from calc.derivations.matching import is_near
from numhg.evidence import evidence_of
from numhg.verification.drafts.opinions import Opinion, SourceEvidence, overlap
from numhg.verification.drafts.sources import share_of, topic_words, words_round
from numhg.verification.rules.closeness import Closeness
from numhg.verification.verdicts import Verification

# How well the words beside the other figure must fit, and those of its whole sentence, against the
# supporting figure's. Chosen on `tune` articles, each beside a copy with a figure changed or cut.
_LEAST_CLOSENESS, _LEAST_NEARNESS = 0.6, 0.4
_FEWEST_SHARED = 2  # Words of the sentence, anywhere in the other source.


@dataclass(frozen=True)
class Disagreement:
    numeral: str
    source: str
    reason: str
    evidence: tuple[SourceEvidence, ...]


def disagreements(
    result: Verification, chosen: Sequence[Opinion], by_source: Mapping[str, Sequence[Opinion]]
) -> Iterator[Disagreement]:
    for check, backing in zip(result.numerals, chosen, strict=True):
        if check.verdict != "supported":
            continue
        for name, opinions in by_source.items():
            views = [opinion for opinion in opinions if overlap(opinion, backing)]
            if name == backing.source or not views or views[0].finding.verdict == "supported":
                continue
            if instead := _instead(views[0], backing):
                evidence = views[0].named(evidence_of(views[0].article, instead))
                quotes = " ".join(f"“{span.quote}”" for span in evidence)
                yield Disagreement(check.text, name, f"{name} says {quotes}", evidence)


def _instead(other: Opinion, backing: Opinion) -> Derivation | None:
    """The figure that the other source has in the numeral's place, if it has one."""
    claim, article, source = backing.finding.claim, other.article, backing.finding.source
    assert source, "a supported numeral has one"
    words = topic_words(claim.headline)
    if len(words & topic_words(article.text)) < _FEWEST_SHARED:
        return None
    least_shared = _LEAST_NEARNESS * backing.nearness
    rivals = [
        rival
        for rival in _rivals(other, backing.article, source)
        if share_of(words, words_round(article, article.sentence_of(rival.origin))) >= least_shared
    ]
    if not rivals:
        return None
    closeness = Closeness(claim, article)
    best = max(rivals, key=closeness.of)
    is_close = closeness.of(best) >= _LEAST_CLOSENESS * Closeness(claim, backing.article).of(source)
    return best if is_close else None


def _rivals(other: Opinion, supporting: Article, source: Derivation) -> Iterator[Derivation]:
    """Figures of the same kind, and the very figure with a part wrong, such as its direction.

    One that the supporting source also gives is of something else, on which the two agree.
    """
    claimed, article = other.finding.claim.quantity, other.article
    if (missed := other.finding.source) and not other.is_given and missed.is_stated:
        if missed.origin.value == source.origin.value or not other.finding.claim.is_figure:
            yield missed
    agreed = {(numeral.value, numeral.unit) for numeral in supporting.numerals}
    for value, _ in other.judge.checker.values.about(other.finding.claim.headline):
        is_new = (value.origin.value, value.origin.unit) not in agreed
        is_alike = value.is_stated and value.origin.kind == source.origin.kind
        if is_new and is_alike and not is_near(claimed, value):
            if could_replace(claimed, value, article):
                yield value
