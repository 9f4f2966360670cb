"""The verdict on each numeral of a headline.

Rules say which derivations agree with a numeral. But enough arithmetic derives any number, so
the numeral is also blanked out, and the ranker says how much of its belief those derivations get.
"""

from dataclasses import dataclass, replace
from typing import Literal

from calc.article import Article
from calc.derivation import Derivation
from calc.errors import InputError
from calc.listing import forms, quantities
from calc.sentences import plain_spaces
from calc.units import same_unit
from numhg.evidence import Evidence, evidence_of
from numhg.ranking.ranker import Option, Ranker, shortlist
from numhg.ranking.scorer import Question
from numhg.ranking.slot import check_length
from numhg.verification.agreement import Claim
from numhg.verification.attribution import is_explicit, misattribution
from numhg.verification.claims import claims
from numhg.verification.corrections import as_stated, corrected, in_another_scale, likeliest
from numhg.verification.labels import source_of_label

Verdict = Literal["supported", "doubtful", "unsupported"]
# Outside these, T5's opinion seldom changes the verdict.
_UNDECIDED = (0.004, 0.6)


@dataclass(frozen=True)
class NumeralCheck:
    """`headline[start:end]` is `text`.

    An unsupported numeral has no `formula`, and its `evidence` is what the article gives instead.
    """

    text: str
    start: int
    end: int
    verdict: Verdict
    probability: float
    """How likely the article makes this numeral, in this place."""
    formula: str | None = None
    evidence: tuple[Evidence, ...] = ()
    reason: str | None = None
    suggestion: str | None = None
    corrected_headline: str | None = None


class Checker:
    """Checks any number of headlines against one article."""

    def __init__(self, article: Article, ranker: Ranker, threshold: float) -> None:
        self.article, self.ranker, self.threshold = article, ranker, threshold
        self.forms = [(quantity, list(forms(quantity))) for quantity in quantities(article)]

    def check(self, headline: str) -> tuple[NumeralCheck, ...]:
        if not headline.strip():
            raise InputError("the headline is empty")
        check_length(headline)
        headline = plain_spaces(headline)
        return tuple(self._check(Claim(headline, numeral)) for numeral in claims(headline))

    def _check(self, claim: Claim) -> NumeralCheck:
        if claim.numeral.is_label:
            if source := source_of_label(claim.numeral, self.article):
                return self._result(claim, "supported", 1.0, source)
            reason = f"{claim.numeral.text} does not occur in the article"
            return self._result(claim, "unsupported", 0.0, None, reason)

        # Each form of an agreeing quantity counts for the claim: 9.7 and 10 alike for `$10M`.
        listed: list[Derivation] = []
        backing: dict[int, Derivation] = {}
        objections: list[tuple[Derivation, str]] = []
        for quantity, written in self.forms:
            listed += written
            if not claim.is_near(quantity):
                continue
            if objection := claim.objection(quantity, self.article):
                if quantity.is_stated or quantity.unit == "percentage point":
                    objections.append((quantity, objection))
                continue
            own = claim.restate(quantity) or quantity
            if is_explicit(claim, quantity, self.article):
                return self._result(claim, "supported", 1.0, own)
            if not any((form.figure, form.scale) == (own.figure, own.scale) for form in written):
                listed.append(own)
            backing |= {id(form): own for form in (*written, own)}
        question = Question(self.article, claim.slot, listed)
        options = self.ranker.rank(question)
        if not backing:
            return self._unsupported(claim, options, objections)
        result = self._weighed(claim, question, options, backing)
        is_far_fetched = not any(source.is_stated for source in backing.values())
        if result.verdict == "doubtful" and is_far_fetched and objections:
            return self._unsupported(claim, options, objections)  # The plainer fault.
        return result

    def _weighed(
        self,
        claim: Claim,
        question: Question,
        options: list[Option],
        backing: dict[int, Derivation],
    ) -> NumeralCheck:
        def backs(derivation: Derivation) -> bool:
            return id(derivation) in backing

        is_stated = any(source.is_stated for source in backing.values())

        def probability() -> float:
            # A stated figure need only beat its rivals; a computed one must beat "none" as well.
            total = sum(option.probability for option in options) if is_stated else 1
            return min(1.0, sum(option.probability_of(backs) for option in options) / total)

        own = max(options, key=lambda option: option.probability_of(backs))
        if _UNDECIDED[0] < probability() < _UNDECIDED[1]:
            contenders = [o for o in shortlist(options) or options[:1] if o is not own] + [own]
            options = self.ranker.blend(question, options, contenders)
        source = backing[id(next(d for d, _ in own.shares if backs(d)))]
        stated = [d for d in backing.values() if d.is_stated] or [source]
        if mistake := misattribution(claim, stated, self.article):
            result = self._result(claim, "doubtful", 0.0, source, mistake.reason)
            return self._suggesting(result, claim, as_stated(mistake.rival, claim, self.forms))
        if probability() >= self.threshold:
            return self._result(claim, "supported", probability(), source)
        rival = likeliest(claim, [o for o in options if not o.probability_of(backs)], self.article)
        but = f"the article points to {rival.text}" if rival else "nothing ties it to the headline"
        reason = f"it can be derived, but {but}"
        result = self._result(claim, "doubtful", probability(), source, reason)
        return self._suggesting(result, claim, rival)

    def _unsupported(
        self, claim: Claim, options: list[Option], objections: list[tuple[Derivation, str]]
    ) -> NumeralCheck:
        right, drop_hedge = likeliest(claim, options, self.article), False
        reason = f"the article gives no {claim.numeral.text}"
        if rescaled := in_another_scale(claim, self.forms):
            right = rescaled
            reason = f"the scale is wrong: the article gives {rescaled.origin.text}"
        if objections:
            source, reason = min(
                objections, key=lambda o: (abs(abs(o[0].quantity) - claim.amount), not o[0].unit)
            )
            if source.is_amount and not source.origin.is_rank:
                right, drop_hedge = source, same_unit(source.unit, claim.numeral.unit)
        result = self._result(claim, "unsupported", 0.0, right, reason)
        return self._suggesting(result, claim, right, drop_hedge)

    def _suggesting(
        self, result: NumeralCheck, claim: Claim, right: Derivation | None, drop_hedge: bool = False
    ) -> NumeralCheck:
        if right is None:
            return result
        suggestion, headline = corrected(claim, right, drop_hedge)
        if headline == claim.headline:
            return result
        return replace(result, suggestion=suggestion, corrected_headline=headline)

    def _result(
        self,
        claim: Claim,
        verdict: Verdict,
        probability: float,
        source: Derivation | None,
        reason: str | None = None,
    ) -> NumeralCheck:
        numeral = claim.numeral
        formula = str(source.formula) if source and verdict != "unsupported" else None
        evidence = evidence_of(self.article, source) if source else ()
        span = (numeral.text, numeral.start, numeral.end)
        return NumeralCheck(*span, verdict, probability, formula, evidence, reason)
