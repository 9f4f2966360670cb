"""Checking an amount: against its derivations, then their attribution, and then its rivals."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from calc.article import Article
from calc.derivations.comparison import affirms, quantity_of
from calc.derivations.derivation import Derivation
from calc.derivations.matching import restated
from numhg.ranking.features.context import Context
from numhg.ranking.ranker import Ranker
from numhg.ranking.topics import words_of
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding, named, supported, unsupported
from numhg.verification.rules.agreement import Agreement, NearMiss
from numhg.verification.rules.attribution import adds_other_things, explicit_link, misattribution
from numhg.verification.rules.corrections import as_stated, in_another_scale
from numhg.verification.rules.rival_figures import RivalFigures
from numhg.verification.settings import SETTINGS


class Closeness:
    """Measures how close the headline's words are to each of the article's figures."""

    def __init__(self, claim: Claim, article: Article) -> None:
        self._context = Context(article, claim.slot)

    def of(self, source: Derivation) -> float:
        """Return the weight of the headline's words beside a figure. Nearer words count more."""
        near = self._context.mention(source.origin).features
        beside = near["own_left"] + near["own_right"]
        return beside + near["near"] + near["next_match"] + near["previous_match"] / 2


class AmountCheck:
    """The check of one claim that is an amount."""

    def __init__(self, agreement: Agreement, ranker: Ranker) -> None:
        self.agreement, self.ranker = agreement, ranker
        self.claim, self.article = agreement.claim, agreement.article

    @cached_property
    def _closeness(self) -> Closeness:
        return Closeness(self.claim, self.article)

    @cached_property
    def _rivals(self) -> RivalFigures:
        return RivalFigures(self.agreement, self.ranker)

    def finding(self, threshold: float) -> Finding | None:
        """Return the finding, or None for a tentative claim that nothing contradicts."""
        claim, agreement = self.claim, self.agreement
        if claim.is_tentative:
            return None if agreement.given else named("word for a number", self._on_tentative())
        if not agreement.sources:
            return self._unsupported()
        if contradiction := next(
            filter(self._contradicts, agreement.misses[: SETTINGS.near_misses]), None
        ):
            return self._on_miss(contradiction)
        source = self._rivals.likeliest_source() if claim.is_figure else self._plainest()
        if mistake := misattribution(claim, agreement.stated or [source], self.article):
            is_a_sum = not agreement.stated and (source.rule.is_total or source.rule.adds_one)
            # The reader may settle a doubt, but it cannot count.
            return Finding(
                claim,
                "unsupported" if is_a_sum else "doubtful",
                source,
                mistake.reason,
                right=as_stated(mistake.rival, claim, agreement.forms),
                is_clear=not claim.numeral.is_rank,
                rule=f"attribution: {mistake.rule}",
            )
        for explicit in agreement.sources:
            if rule := explicit_link(claim, explicit, self.article):
                return named(f"attribution: {rule}", supported(claim, explicit))
        probability = self._rivals.probability() if claim.is_figure else float(bool(self._plain()))
        is_mixed = not agreement.stated and adds_other_things(claim, source, self.article)
        if probability and probability >= threshold and not is_mixed:
            return named("ranker", supported(claim, source, probability))
        if not agreement.given and any(miss.source.is_given for miss in agreement.misses):
            return self._unsupported()  # A near miss is the clearer reason.
        guess = self._with_guess(Finding(claim, "doubtful", source, probability=probability))
        but = guess.right and f"the article points to {guess.right.text}"
        reason = f"it can be derived, but {but or 'nothing ties it to the headline'}"
        return replace(guess, reason=reason, rule="mixed total" if is_mixed else "ranker")

    def _plainest(self) -> Derivation:
        """Return the source for `half`, `6 in 10` or `thousands`, which the ranker cannot score."""
        return max(self._plain() or self.agreement.sources[:1], key=self._closeness.of)

    def _plain(self) -> Sequence[Derivation]:
        sources = self.agreement.sources
        simple = [d for d in sources if d.rule.is_change or d.rule.is_total or d.origin.ceiling]
        return self.agreement.given or simple

    def _on_tentative(self) -> Finding | None:
        """Fault a word like `first` only if the article has another figure for that thing."""
        claim, article = self.claim, self.article
        noun = set(words_of(claim.after)[:1]) if claim.numeral.is_rank else set()
        for other in (exact for exact, _ in self.agreement.forms if exact.is_stated):
            if claim.is_share:
                moved = quantity_of(other, article).movement.role == "change"
                is_rival = other.unit == "percent" and moved == bool(claim.before)
            else:
                following = words_of(article.after(other.origin, 40))[:2]
                is_rival = other.origin.is_rank and not noun.isdisjoint(following)
            if is_rival:
                return unsupported(claim, f"the article says {other.origin.text}", other)
        return None

    def _contradicts(self, miss: NearMiss) -> bool:
        """Return whether the claim means this near miss, although other figures agree with it."""
        claimed, given = self.claim.quantity, self.agreement.given
        wrong, part = miss.source, miss.objection.part
        if not (wrong.is_stated and restated(claimed, wrong)):
            return False
        if part == "kind" or miss.is_a_mere_word:
            return False
        # A figure that agrees with the headline loses only to an earlier and clearly better fit.
        affirming = [d for d in given if affirms(claimed, d, self.article, part)]
        if any(
            part in ("unit", "currency") or d.origin.start < wrong.origin.start for d in affirming
        ):
            return False
        best = max(map(self._closeness.of, given), default=0)
        margin = SETTINGS.closeness_margin if affirming else 0
        if part == "direction" and self.article.sentence_of(wrong.origin) == 0:
            margin = -4 * margin  # Favour the lead: the headline's verb inflates the other's fit.
        return self._closeness.of(wrong) >= best + margin

    def _unsupported(self) -> Finding:
        claim, amount = self.claim, self.claim.quantity.amount

        def distance(miss: NearMiss) -> tuple[bool, bool, Fraction, bool]:
            source = miss.source
            gap = abs(abs(source.quantity) - amount)
            return miss.is_a_mere_word, not source.is_stated, gap, not source.unit

        closest = min(self.agreement.misses, key=distance, default=None)
        rescaled = in_another_scale(claim, self.agreement.forms)
        if closest and not (rescaled and closest.objection.part == "kind"):
            return self._on_miss(closest)
        if rescaled:
            reason = f"the scale is wrong: the article gives {rescaled.origin.text}"
            finding = named("scale", unsupported(claim, reason, rescaled))
            return replace(finding, right=rescaled, is_clear=True, is_rescaled=True)
        reason = f"the article gives no {claim.numeral.text}"
        return self._with_guess(named("no derivation", unsupported(claim, reason)))

    def _on_miss(self, miss: NearMiss) -> Finding:
        claim, source, part = self.claim, miss.source, miss.objection.part
        finding = named(
            self._mismatch_name(miss), unsupported(claim, miss.objection.reason, source)
        )
        if part in ("kind", "role"):
            return self._with_guess(finding)
        if part == "sign" and abs(source.quantity) == abs(claim.quantity.amount):
            return replace(finding, right=source, is_clear=True)
        return finding  # A word is wrong, and the figure is right.

    def _mismatch_name(self, miss: NearMiss) -> str:
        """Name the part that differs and, for a movement, the rules that read its two sides."""
        name = f"mismatch: {miss.objection.part}"
        if miss.objection.part not in ("role", "direction"):
            return name
        sides = {"headline": self.claim.quantity, "article": quantity_of(miss.source, self.article)}
        read = (f"{side}: {q.movement.rule}" for side, q in sides.items() if q.movement.rule)
        return f"{name} ({'; '.join(read)})"

    def _with_guess(self, finding: Finding) -> Finding:
        """Add the ranker's choice to a finding, if it is likely. A year replaces only a year."""
        right, probability = self._rivals.likeliest_rival() or (None, 0)
        if not right or probability < SETTINGS.guess_probability:
            return finding
        if right.is_year != (self.claim.numeral.kind == "year"):
            return finding
        return replace(finding, right=right, is_clear=self._is_clear(right, probability))

    def _is_clear(self, right: Derivation, probability: float) -> bool:
        """Return whether the ranker is decisive, or prefers the only figure near the words."""
        if not right.is_stated or probability < SETTINGS.correction_probability:
            return False
        others = (d for d, _ in self._rivals.rivals() if d.is_stated and d.text != right.text)
        closest = (
            0
            if probability >= SETTINGS.decisive_probability
            else max(map(self._closeness.of, others), default=0) + 1
        )
        return self._closeness.of(right) >= closest + 1
