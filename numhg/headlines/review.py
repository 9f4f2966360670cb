"""Having `verify` read an article's best candidates, until it is sure of one."""

import math
from collections import Counter, defaultdict
from dataclasses import replace

from numhg.headlines.candidates.candidate import Candidate, Faults, Figures
from numhg.headlines.pool import Pool
from numhg.headlines.settings import SETTINGS
from numhg.headlines.story import Story
from numhg.verification.judge import Judge
from numhg.verification.settings import SETTINGS as VERIFY_SETTINGS

_MIN_SUPPORT = 1e-6  # Keeps the logarithm finite.


class Review:
    """Verifies one article's candidates, and remembers the results between rounds."""

    def __init__(self, story: Story) -> None:
        self._story, self.judge = story, Judge(story.checker, story.toolkit.reader)
        self._verified: dict[Candidate, Candidate] = {}
        self._doubts = Counter[frozenset[str]]()
        self._penalties = defaultdict[Figures, float](float)

    def best(self, pool: Pool) -> Candidate | None:
        """Verify candidates in order of promise, and return the best of all that were verified.

        Verification can only add faults, so this stops once no remaining candidate has fewer.
        A doubted candidate lowers its figure's score, which may bring another figure forward.
        """

        def promise(candidate: Candidate) -> tuple[Faults, float, float]:
            figure, wording = pool.scores[candidate]
            return candidate.faults, -figure - self._penalties[candidate.figures], -wording

        def outcome(candidate: Candidate) -> tuple[Faults, float]:
            verified = self._verified[candidate]
            return verified.faults, -pool.scores[candidate].figure - _penalty(verified)

        for _ in range(SETTINGS.reads_per_round):
            unread = (c for c in pool.candidates if c not in self._verified and self._has_a_try(c))
            candidate = min(unread, key=promise, default=None)
            if not candidate or any(v.faults <= candidate.faults for v in self._verified.values()):
                break
            self._verify(candidate)
        return self._verified[min(self._verified, key=outcome)] if self._verified else None

    def alternatives(self, pool: Pool, best: Candidate, count: int) -> list[Candidate]:
        """Return up to `count` faultless candidates that say something new, other figures first."""
        ranked, chosen = pool.ranked(), [best]
        figures = [set(candidate.figures) for candidate in (best, *ranked)]
        is_repeat = {c: figures[i] in figures[:i] for i, c in enumerate(ranked, 1)}
        ranked.sort(key=lambda c: (c.faults, set(c.figures) == figures[0], is_repeat[c]))
        limit = len(self._verified) + (count + 1) * SETTINGS.reads_per_round
        for candidate in ranked:
            if len(chosen) > count or any(candidate.faults._replace(is_doubted=False)):
                continue
            may_be_read = len(self._verified) < limit and self._has_a_try(candidate)
            is_new = not any(map(candidate.repeats, chosen))
            if is_new and (may_be_read or candidate in self._verified):
                verified = self._verified.get(candidate) or self._verify(candidate)
                if not any(verified.faults) and verified.support >= SETTINGS.strict_support:
                    chosen.append(verified)
        return chosen[1:]

    def as_printed(self, candidate: Candidate) -> Candidate:
        """Return the candidate, cut to the length limit. That is the text that gets verified."""
        return self._story.length.shortened(candidate, self._story.checker)

    def _has_a_try(self, candidate: Candidate) -> bool:
        return self._doubts[frozenset(candidate.figures)] < SETTINGS.tries_per_figure

    def _verify(self, candidate: Candidate) -> Candidate:
        printed, figures = self.as_printed(candidate), frozenset(candidate.figures)
        result = self.judge.verify(printed.text, in_full=False)
        needed = (
            SETTINGS.strict_support if self._doubts[figures] else VERIFY_SETTINGS.support_to_publish
        )
        is_doubted = (result.support or 0) < needed
        faults = candidate.faults._replace(is_flagged=result.flagged, is_doubted=is_doubted)
        verified = self._verified[candidate] = replace(printed, faults=faults, verification=result)
        self._penalties[candidate.figures] += _penalty(verified)
        needs_a_figure = self._story.wanted or self._story.options.numerals == "one"
        if is_doubted and figures and not needs_a_figure:
            self._doubts[figures] += 1
        return verified


def _penalty(verified: Candidate) -> float:
    """Return what the reader's doubt takes from a figure's score, as a negative number."""
    if verified.is_sure:
        return 0.0
    return SETTINGS.support_weight * math.log(max(verified.support, _MIN_SUPPORT))
