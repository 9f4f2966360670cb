"""The verdict on each numeral of a headline.

Rules say which derivations agree with a numeral. But enough arithmetic derives any number, so
the numeral is also blanked out, and the ranker says how much of its belief those derivations get.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from calc.article import Article
from calc.derivation import Derivation
from calc.derive import forms, quantities
from calc.errors import InputError
from calc.numerals import Numeral
from calc.sentences import plain_spaces
from calc.units import same_unit
from numhg.blanks.blend import blend, shortlist
from numhg.blanks.ranker import Option, Ranker
from numhg.blanks.slot import check_length
from numhg.evidence import Evidence, evidence_of
from numhg.models import Model
from numhg.verification.agreement import Claim
from numhg.verification.attribution import is_explicit, misattribution
from numhg.verification.claims import claims
from numhg.verification.corrections import corrected
from numhg.verification.labels import LABELS, source_of_label

Verdict = Literal["supported", "doubtful", "unsupported"]
# Outside these, no opinion of T5's would change the verdict.
_UNDECIDED = (0.002, 0.7)
_WORTH_SUGGESTING = 0.3


@dataclass(frozen=True)
class NumeralCheck:
    """`headline[start:end]` is `text`.

    `formula` and `evidence` are the numeral's own. Where it has none, they are the suggestion's.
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

    def __init__(
        self, article: Article, ranker: Ranker, threshold: float, model: Model | None = None
    ) -> None:
        self.article, self.ranker, self.threshold, self.model = article, ranker, threshold, model
        self.forms = [(quantity, list(forms(quantity))) for quantity in quantities(article)]

    def check(self, headline: str) -> tuple[NumeralCheck, ...]:
        if not headline.strip():
            raise InputError("the headline is empty")
        check_length(headline)
        headline = plain_spaces(headline)
        return tuple(self._check(Claim(headline, numeral)) for numeral in claims(headline))

    def _check(self, claim: Claim) -> NumeralCheck:
        if claim.numeral.kind in LABELS:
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
        options = self.ranker.rank(self.article, claim.slot, listed)
        if not backing:
            return self._unsupported(claim, options, objections)
        result = self._weighed(claim, options, backing)
        is_far_fetched = not any(source.is_stated for source in backing.values())
        if result.verdict == "doubtful" and is_far_fetched and objections:
            return self._unsupported(claim, options, objections)  # The plainer fault.
        return result

    def _weighed(
        self, claim: Claim, options: list[Option], backing: dict[int, Derivation]
    ) -> NumeralCheck:
        def backs(derivation: Derivation) -> bool:
            return id(derivation) in backing

        is_stated = any(source.is_stated for source in backing.values())

        def probability() -> float:
            # A stated figure need only beat its rivals; a computed one must beat "none" as well.
            total = sum(option.probability for option in options) if is_stated else 1
            return min(1.0, sum(option.probability_of(backs) for option in options) / total)

        own = max(options, key=lambda option: option.probability_of(backs))
        if self.model and _UNDECIDED[0] < probability() < _UNDECIDED[1]:
            contenders = [o for o in shortlist(options) or options[:1] if o is not own] + [own]
            weights = self.ranker.blend_weights
            options = blend(self.model, weights, self.article, claim.slot, options, contenders)
        source = backing[id(next(d for d, _ in own.shares if backs(d)))]
        stated = [d for d in backing.values() if d.is_stated] or [source]
        if mistake := misattribution(claim, stated, self.article):
            result = self._result(claim, "doubtful", 0.0, source, mistake.reason)
            return self._suggesting(result, claim, self._as_stated(mistake.rival, claim))
        if probability() >= self.threshold:
            return self._result(claim, "supported", probability(), source)
        rival = self._suggestible(claim, [o for o in options if not o.probability_of(backs)])
        doubt = (
            f"the article points to {rival.text}" if rival else "nothing ties it to the headline"
        )
        result = self._result(
            claim, "doubtful", probability(), source, f"it can be derived, but {doubt}"
        )
        return self._suggesting(result, claim, rival)

    def _as_stated(self, numeral: Numeral | None, claim: Claim) -> Derivation | None:
        """The article's `numeral`, in the claim's scale if a headline would write it so."""
        for quantity, written in self.forms:
            if quantity.is_stated and quantity.evidence[0] is numeral:
                return next((d for d in written if d.scale == claim.numeral.scale), quantity)
        return None

    def _unsupported(
        self, claim: Claim, options: list[Option], objections: list[tuple[Derivation, str]]
    ) -> NumeralCheck:
        right, drop_hedge = self._suggestible(claim, options), False
        reason = f"the article gives no {claim.numeral.text}"
        if rescaled := self._in_another_scale(claim):
            right = rescaled
            reason = f"the scale is wrong: the article gives {rescaled.evidence[0].text}"
        if objections:
            source, reason = min(
                objections, key=lambda o: (abs(abs(o[0].quantity) - claim.amount), not o[0].unit)
            )
            if source.is_amount and source.evidence[0].kind != "ordinal":
                right, drop_hedge = source, same_unit(source.unit, claim.numeral.unit)
        result = self._result(claim, "unsupported", 0.0, right, reason)
        return self._suggesting(result, claim, right, drop_hedge)

    def _in_another_scale(self, claim: Claim) -> Derivation | None:
        """A stated figure with the claim's digits, and its point or scale word elsewhere."""
        for quantity, written in self.forms:
            if not (quantity.is_stated and quantity.is_amount and quantity.quantity):
                continue
            if claim.numeral.unit and not same_unit(quantity.unit, claim.numeral.unit):
                continue
            for form in reversed(written):
                ratio = form.figure / claim.numeral.figure if claim.numeral.figure else 0
                slipped = form.rounding == "exact" and ratio in (10, Fraction(1, 10))
                if (ratio == 1 and form.scale != claim.numeral.scale) or (
                    slipped
                    and form.scale == claim.numeral.scale
                    and "." in form.text + claim.numeral.digits
                ):
                    return form
        return None

    def _suggestible(self, claim: Claim, options: Sequence[Option]) -> Derivation | None:
        if not options or options[0].probability < _WORTH_SUGGESTING:
            return None
        best = options[0].derivation
        if not best.is_amount and claim.slot.counts_things and claim.numeral.kind != "year":
            return None
        return None if claim.objection(best, self.article) and not claim.hedge else best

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
        formula = str(source.formula) if source else None
        evidence = evidence_of(self.article, source) if source else ()
        span = (numeral.text, numeral.start, numeral.end)
        return NumeralCheck(*span, verdict, probability, formula, evidence, reason)
