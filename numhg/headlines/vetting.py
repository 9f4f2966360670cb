"""The last check: `verify` itself on the few best candidates, whose belief joins their merit."""

import math
from collections import Counter
from dataclasses import dataclass

from numhg.headlines.candidates import Candidate
from numhg.headlines.pool import Faults, Pool
from numhg.verification.joining import SURE
from numhg.verification.judge import Judge
from numhg.verification.verdicts import Verification

_BELIEF = 4.0  # The weight of the log of a candidate's support, in its merit. Chosen on `tune`.
_MOST_READ = 4  # For each headline that is asked for, in each round.
# Among enough rewordings of a false claim, one gets past the reader. So where the headline can do
# without a figure that has been doubted, that figure gets one more try, and needs more.
_SURE_AFTER_A_DOUBT = 0.97
_TRIES = 2


@dataclass(frozen=True)
class Vetted:
    candidate: Candidate
    verification: Verification
    faults: Faults
    merit: float

    @property
    def rank(self) -> tuple[Faults, float]:
        """The lower, the better."""
        return self.faults, -self.merit

    @property
    def is_sure(self) -> bool:
        return not (self.faults.is_false or self.faults.is_doubted)


class Vetter:
    """One article's candidates, as far as they have been read."""

    def __init__(self, pool: Pool, judge: Judge) -> None:
        self.pool, self._judge = pool, judge
        self._read: dict[str, tuple[Verification, bool]] = {}
        self._doubts: Counter[frozenset[str]] = Counter()

    def best(self) -> Vetted | None:
        """Belief can only lower a merit, so reading stops at one that no later one could beat."""
        merits, most = self.pool.merits(), len(self._read) + _MOST_READ
        vetted: list[Vetted] = []
        for candidate in sorted(merits, key=lambda c: (self.pool.faults(c), -merits[c])):
            hope = self.pool.faults(candidate), -merits[candidate]
            if vetted and min(own.rank for own in vetted) <= hope:
                break
            if self._may_be_vetted(candidate, most):
                vetted.append(self._vet(candidate, merits[candidate]))
        return min(vetted, key=lambda own: own.rank, default=None)

    def alternatives(self, best: Vetted, count: int) -> list[Vetted]:
        """Up to `count` that have no fault, with other figures first."""
        taken, most = {best.candidate.text.lower()}, len(self._read) + (count + 1) * _MOST_READ
        chosen: list[Vetted] = []
        figures = self._figures(best.candidate)
        ranked = self.pool.ranked()
        ranked.sort(key=lambda c: (self.pool.faults(c), self._figures(c) == figures))
        for candidate in ranked:
            if len(chosen) < count and self._may_be_vetted(candidate, most):
                own = self._vet(candidate, 0.0)
                if not any(own.faults) and own.candidate.text.lower() not in taken:
                    taken.add(own.candidate.text.lower())
                    chosen.append(own)
        return chosen

    def _may_be_vetted(self, candidate: Candidate, most: int) -> bool:
        has_a_try = len(self._read) < most and self._doubts[self._figures(candidate)] < _TRIES
        return has_a_try or candidate.text in self._read

    def _vet(self, whole: Candidate, merit: float) -> Vetted:
        """What is read is what would be printed, after any cut to length."""
        shown = self.pool.length.shortened(whole, self.pool.checker)
        if whole.text not in self._read:
            result = self._judge.verify(shown.text, corrects=False)
            self._read[whole.text] = result, self._is_doubted(self._figures(whole), result)
        result, is_doubted = self._read[whole.text]
        faults = self.pool.faults(whole)._replace(is_false=result.flagged, is_doubted=is_doubted)
        belief = _BELIEF * math.log(max(result.support or 0, 1e-6))
        return Vetted(shown, result, faults, merit + belief)

    def _is_doubted(self, figures: frozenset[str], result: Verification) -> bool:
        """A doubt is also counted against the figures."""
        least = _SURE_AFTER_A_DOUBT if self._doubts[figures] else SURE
        is_doubted = (result.support or 0) < least
        if is_doubted and figures and not self.pool.needs_a_figure:
            self._doubts[figures] += 1
        return is_doubted

    def _figures(self, candidate: Candidate) -> frozenset[str]:
        return frozenset(self.pool.figures(candidate))
