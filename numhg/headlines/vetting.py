"""The last check: `verify` itself on the few best candidates, whose belief joins their merit."""

import math
from dataclasses import dataclass

from numhg.headlines.candidates import Candidate
from numhg.headlines.pool import Faults, Pool
from numhg.verification.judge import Judge
from numhg.verification.verdicts import Verification

_BELIEF = 4.0  # The weight of the log of a candidate's support, in its merit. Chosen on `tune`.
_MOST_READ = 4  # For each headline that is asked for, in each round.
# `verify`'s threshold is for editors' headlines, of which nearly all are true. A model's need more.
# On held-out stories this loses a sixth of the true ones, and over half of the false.
_SURE = 0.88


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
        self._verified: dict[str, Verification] = {}

    def best(self) -> Vetted | None:
        """Belief can only lower a merit, so reading stops at one that no later one could beat."""
        merits, read = self.pool.merits(), 0
        vetted: list[Vetted] = []
        for candidate in sorted(merits, key=lambda c: (self.pool.faults(c), -merits[c])):
            hope = self.pool.faults(candidate), -merits[candidate]
            if vetted and min(own.rank for own in vetted) <= hope:
                break
            if candidate.text not in self._verified and (read := read + 1) > _MOST_READ:
                continue
            vetted.append(self._vet(candidate, merits[candidate]))
        return min(vetted, key=lambda own: own.rank, default=None)

    def alternatives(self, best: Vetted, count: int) -> list[Vetted]:
        """Up to `count` that are well supported, with other figures first."""
        taken = {best.candidate.text.lower()}
        chosen: list[Vetted] = []
        figures = set(self.pool.figures(best.candidate))
        ranked = self.pool.ranked()
        ranked.sort(key=lambda c: (self.pool.faults(c), set(self.pool.figures(c)) == figures))
        for candidate in ranked[: (count + 1) * _MOST_READ]:
            if len(chosen) == count:
                break
            own = self._vet(candidate, 0.0)
            if not any(own.faults) and own.candidate.text.lower() not in taken:
                taken.add(own.candidate.text.lower())
                chosen.append(own)
        return chosen

    def _vet(self, whole: Candidate, merit: float) -> Vetted:
        """What is read is what would be printed, after any cut to length."""
        shown = self.pool.length.shortened(whole, self.pool.checker)
        if whole.text not in self._verified:
            self._verified[whole.text] = self._judge.verify(shown.text, corrects=False)
        result = self._verified[whole.text]
        support = max(result.support or 0, 1e-6)
        faults = self.pool.faults(whole)._replace(
            is_false=result.flagged, is_doubted=support < _SURE
        )
        return Vetted(shown, result, faults, merit + _BELIEF * math.log(support))
