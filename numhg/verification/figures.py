"""The finding on an amount.

Rules say which derivations agree with it. But enough arithmetic derives any number, so the
figure is also blanked out, and the ranker says how much of its belief those derivations get.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from calc.arithmetic import converted
from calc.article import Article
from calc.comparison import Objection, affirms, could_replace, objection, quantity_of
from calc.derivation import Derivation
from calc.matching import is_near, restated
from calc.units import same_unit
from numhg.ranking.ranker import Option, Ranker, shortlist
from numhg.ranking.scorer import Question
from numhg.verification.attribution import is_explicit, misattribution
from numhg.verification.claims import Claim
from numhg.verification.corrections import Forms, as_stated, in_another_scale
from numhg.verification.findings import Finding, supported, unsupported
from numhg.verification.ties import Ties

# Outside these, T5's opinion seldom changes the verdict.
_UNDECIDED = (0.004, 0.6)
_WORTH_GUESSING = 0.3
_CLEAR = 0.8
_TIED = 0.5
_MONEY = ("unit", "currency")
_CLEARLY = 0.5
_RIVALS = 8
_USUAL_FIGURES = 7
_NEGLIGIBLE = 0.0005


@dataclass(frozen=True)
class Judge:
    """What weighs the figures claimed of one article."""

    article: Article
    forms: Forms
    ranker: Ranker
    threshold: float

    def check(self, claim: Claim) -> Finding | None:
        """None for a tentative claim on which the article is silent."""
        return _Case(self, claim).finding()


class _Case:
    def __init__(self, judge: Judge, claim: Claim) -> None:
        self.judge, self.claim, self.article = judge, claim, judge.article
        self.listed: list[Derivation] = []
        self.backing: dict[int, Derivation] = {}
        """Each form of an agreeing value counts for the claim: 9.7 and 10 alike for `$10M`."""
        self.objections: list[tuple[Derivation, Objection]] = []
        for exact, written in judge.forms:
            self.listed += written
            self._consider(exact, written)
        have = {(d.origin.start, d.unit) for d in self.backing.values()}
        for other in self._in_the_claims_unit():
            if (other.origin.start, other.unit) not in have:
                self._consider(other, ())

    def _consider(self, exact: Derivation, written: tuple[Derivation, ...]) -> None:
        claimed = self.claim.quantity
        if not is_near(claimed, exact) or (self.claim.is_share and exact.unit != "percent"):
            return
        if found := objection(claimed, exact, self.article):
            if exact.is_stated or exact.rule.is_change or (exact.is_given and found.part != "unit"):
                self.objections.append((exact, found))
            return
        own = restated(claimed, exact) or exact
        if not any((form.figure, form.scale) == (own.figure, own.scale) for form in written):
            self.listed.append(own)
        self.backing |= {id(form): own for form in (*written, own)}

    def _in_the_claims_unit(self) -> Iterator[Derivation]:
        if unit := self.claim.numeral.unit:
            stated = (
                d for d, _ in self.judge.forms if d.is_stated and d.unit and not d.origin.part
            )
            yield from filter(None, (converted(d, unit) for d in stated if d.is_amount))

    def finding(self) -> Finding | None:
        claim, sources = self.claim, list({id(d): d for d in self.backing.values()}.values())
        given = [source for source in sources if source.is_given]
        if claim.is_tentative:
            return self._on_tentative(given)
        if not sources:
            return self._unsupported()
        if contradiction := self._contradiction(sources):
            return self._unsupported(contradiction)
        stated = [source for source in sources if source.is_stated]
        if claim.is_figure:
            source, probability = self._weighed(bool(given))
        else:
            changes = [
                d for d in sources if d.rule.is_change or d.rule.is_total or d.origin.ceiling
            ]
            source, probability = (given or changes or sources)[0], float(bool(given or changes))
        if mistake := misattribution(claim, stated or [source], self.article):
            right = as_stated(mistake.rival, claim, self.judge.forms)
            return Finding(
                claim,
                "doubtful",
                source,
                mistake.reason,
                right=right,
                is_clear=not claim.numeral.is_rank,
            )
        if explicit := next((d for d in sources if is_explicit(claim, d, self.article)), None):
            return supported(claim, explicit)
        if probability < _TIED and (tied := self._tied(given)):
            source, probability = tied, _TIED
        if probability >= self.judge.threshold and probability:
            return supported(claim, source, probability)
        if not given and any(d.is_given for d, _ in self.objections):
            return self._unsupported()  # The plainer fault.
        guess = self._guessing(Finding(claim, "doubtful", source, probability=probability))
        but = f"the article points to {guess.right.text}" if guess.right else None
        return replace(
            guess, reason=f"it can be derived, but {but or 'nothing ties it to the headline'}"
        )

    def _on_tentative(self, given: list[Derivation]) -> Finding | None:
        """Such a word is wrong only beside the article's own figure for the same thing."""
        if given or (not self.claim.after.strip() and not self.claim.is_share):
            return None
        claim, article = self.claim, self.article
        noun = claim.after.lower().split()[:1]
        for other, _ in self.judge.forms:
            if claim.is_share:
                moved = quantity_of(other, article).movement.role == "change"
                is_rival = other.unit == "percent" and moved == bool(claim.before)
            else:
                words = article.after(other.origin, 40).lower().replace(",", " ").replace(".", " ")
                is_rival = (
                    claim.numeral.is_rank and other.origin.is_rank and noun[0] in words.split()[:2]
                )
            if is_rival and other.is_stated:
                return unsupported(claim, f"the article says {other.origin.text}", other)
        return None

    def _contradiction(self, sources: list[Derivation]) -> tuple[Derivation, Objection] | None:
        """The article's own figure with a part wrong, where the rest agree only by their silence."""
        claimed, article = self.claim.quantity, self.article
        for wrong, found in self.objections[:_RIVALS]:
            if not (wrong.is_stated and restated(claimed, wrong)) or found.part == "kind":
                continue
            given = [d for d in sources if d.is_given]
            affirming = [d for d in given if affirms(claimed, d, article, found.part)]
            # One that says what the headline does loses only to an earlier and clearly better fit.
            if any(found.part in _MONEY or d.origin.start < wrong.origin.start for d in affirming):
                continue
            best = max(map(self._ties.strength, given), default=0) + _CLEARLY * bool(affirming)
            if self._ties.strength(wrong) >= best:
                return wrong, found
        return None

    @cached_property
    def _ties(self) -> Ties:
        return Ties(self.claim, self.article)

    @cached_property
    def _question(self) -> Question:
        """A value in another unit is no rival, and is not worth the trees' time."""
        unit = self.claim.numeral.unit
        fitting = [
            d
            for d in self.listed
            if not (unit and d.unit) or same_unit(d.unit, unit) or self._backs(d)
        ]
        return Question(self.article, self.claim.slot, fitting)

    @cached_property
    def _options(self) -> list[Option]:
        return self.judge.ranker.rank(self._question) if self.claim.is_figure else []

    def _backs(self, derivation: Derivation) -> bool:
        return id(derivation) in self.backing

    def _rivals(self) -> Iterator[tuple[Derivation, float]]:
        """The likeliest derivations that could stand in the claim's place, with their beliefs."""
        least = _NEGLIGIBLE * max((option.probability for option in self._options), default=0)
        is_a_rank = self.claim.numeral.is_rank and any(
            d.is_stated and d.origin.is_rank for d in self.backing.values()
        )
        is_dated = self.claim.is_dated and any(d.is_stated for d in self.backing.values())
        origins = [d.origin for d in self.backing.values() if d.is_given]
        for option in self._options[:_RIVALS]:
            for derivation, share in option.shares:
                if (belief := option.probability * share) < least or self._backs(derivation):
                    continue
                if derivation.is_given and derivation.origin in origins:
                    continue  # `2 Years` is no rival to `3 Years`, for two years and ten months.
                if is_dated and not _is_a_year(derivation):
                    continue
                if is_a_rank and derivation.is_stated and not derivation.origin.is_rank:
                    continue
                if could_replace(self.claim.quantity, derivation, self.article):
                    yield derivation, belief

    def _weighed(self, is_given: bool) -> tuple[Derivation, float]:
        def probability() -> float:
            own = sum(option.probability_of(self._backs) for option in self._options)
            if not is_given:
                return min(own, 1)  # It must beat "none of these" as well as its rivals.
            # Belief is spread thinner over an article with many figures, and a slip is no likelier.
            own *= math.sqrt(len({n.figure for n in self.article.numerals}) / _USUAL_FIGURES) or 1
            return own / (own + sum(belief for _, belief in self._rivals()) or 1)

        options = self._options
        own = max(options, key=lambda option: option.probability_of(self._backs))
        if _UNDECIDED[0] < (share := probability()) < _UNDECIDED[1]:
            contenders = [o for o in shortlist(options) or options[:1] if o is not own] + [own]
            self._options = self.judge.ranker.blend(self._question, options, contenders)
            share = probability()
        return self.backing[id(next(d for d, _ in own.shares if self._backs(d)))], share

    def _tied(self, given: list[Derivation]) -> Derivation | None:
        if not given:
            return None
        rivals = [derivation for derivation, belief in self._rivals() if belief >= 0.05]
        return next((d for d in given if self._ties.is_about_the_same(d, rivals)), None)

    def _unsupported(self, objected: tuple[Derivation, Objection] | None = None) -> Finding:
        claim, claimed = self.claim, self.claim.quantity
        closest = sorted(
            self.objections,
            key=lambda o: (
                not o[0].is_stated,
                abs(abs(o[0].quantity) - claimed.amount),
                not o[0].unit,
            ),
        )
        rescaled = in_another_scale(claim, self.judge.forms)
        if not (objected or closest) or (
            rescaled and not objected and closest[0][1].part == "kind"
        ):
            if not rescaled:
                guess = self._guessing(
                    unsupported(claim, f"the article gives no {claim.numeral.text}")
                )
                return replace(guess, source=guess.right)
            reason = f"the scale is wrong: the article gives {rescaled.origin.text}"
            return Finding(claim, "unsupported", rescaled, reason, right=rescaled, is_clear=True)
        source, found = objected or closest[0]
        finding = unsupported(claim, found.reason, source)
        if found.part in ("kind", "role"):
            return self._guessing(finding)
        if found.part not in ("unit", "currency", "sign", "hedge") or source.origin.is_rank:
            return finding  # A word is wrong, and the figure is right.
        is_same = source.is_stated and abs(source.quantity) == claimed.amount
        is_clear = found.part == "hedge" or (is_same and self._ties.strength(source) > 0)
        drops_hedge = same_unit(source.unit, claim.numeral.unit)
        return replace(finding, right=source, is_clear=is_clear, drops_hedge=drops_hedge)

    def _guessing(self, finding: Finding) -> Finding:
        """With the ranker's choice, if that is likely and of the claim's own kind."""
        best = max(self._rivals(), key=lambda pair: pair[1], default=None)
        if not best:
            return finding
        right, is_year = best[0], self.claim.numeral.kind == "year"
        belief = next(o.probability for o in self._options if o.text == right.text)
        if belief < _WORTH_GUESSING or is_year != _is_a_year(right):
            return finding
        is_clear = belief >= _CLEAR and right.is_stated and self._ties.strength(right) >= 1
        return replace(finding, right=right, is_clear=is_clear)


def _is_a_year(derivation: Derivation) -> bool:
    is_named = not derivation.is_amount and derivation.origin.kind in ("year", "dateline")
    return is_named or derivation.rule.shifts_year
