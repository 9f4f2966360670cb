"""Verifying an article's best candidates with the reader, until one has enough support."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from numhg.headlines.candidates.candidate import Candidate, Faults, Figures
from numhg.headlines.pool import Pool
from numhg.headlines.settings import SETTINGS
from numhg.headlines.story import Story
from numhg.reader.reader import Reader
from numhg.verification.judge import Judge, read_ahead
from numhg.verification.settings import SETTINGS as VERIFY_SETTINGS

_MIN_SUPPORT = 1e-6  # Keeps the logarithm finite.


class Review:
    """Verifies one article's candidates, and remembers the results between rounds.

    `Faults` compare like tuples, so one worse fault outweighs any number of milder ones.
    """

    def __init__(self, story: Story) -> None:
        self._story, self.judge = story, Judge(story.checker, story.toolkit.reader)
        self._verified: dict[Candidate, Candidate] = {}
        """Each candidate that has been read, and its copy with the result."""
        self._failed_tries = Counter[frozenset[str]]()
        self._penalties = defaultdict[Figures, float](float)

    def next_to_read(self, pool: Pool) -> Candidate | None:
        """Return the best unread candidate, unless one that was read has faults no worse.

        Each doubted candidate has lowered its figure's score, which may bring another one forward.
        """

        def rank(candidate: Candidate) -> tuple[Faults, float, float]:
            figure, wording = pool.scores[candidate]
            return candidate.faults, self._penalties[candidate.figures] - figure, -wording

        unread = (c for c in pool.candidates if c not in self._verified and self._has_tries_left(c))
        best = min(unread, key=rank, default=None)
        is_beaten = best and any(read.faults <= best.faults for read in self._verified.values())
        return None if is_beaten else best

    def best(self, pool: Pool) -> Candidate | None:
        """Return the best of the candidates that have been read, each with its own penalty."""

        def rank(candidate: Candidate) -> tuple[Faults, float]:
            verified = self._verified[candidate]
            return verified.faults, _penalty(verified) - pool.scores[candidate].figure

        return self._verified[min(self._verified, key=rank)] if self._verified else None

    def alternatives(self, pool: Pool, best: Candidate, count: int) -> list[Candidate]:
        """Return up to `count` faultless candidates that say something new, other figures first."""
        chosen: list[Candidate] = []
        max_reads = len(self._verified) + (count + 1) * SETTINGS.reads_per_round
        for candidate in _new_figures_first(pool.ranked(), best):
            # The reader may clear a candidate that only the rules doubt.
            if len(chosen) == count or any(candidate.faults._replace(is_doubted=False)):
                continue
            may_be_read = len(self._verified) < max_reads and self._has_tries_left(candidate)
            is_new = not any(map(candidate.repeats, [best, *chosen]))
            if is_new and (may_be_read or candidate in self._verified):
                verified = self._verified.get(candidate) or self.verify(candidate)
                if not any(verified.faults) and verified.support >= SETTINGS.strict_support:
                    chosen.append(verified)
        return chosen

    def as_printed(self, candidate: Candidate) -> Candidate:
        """Return the candidate, cut to the length limit. That is the text that gets verified."""
        return self._story.length.shortened(candidate, self._story.checker)

    def _has_tries_left(self, candidate: Candidate) -> bool:
        return self._failed_tries[frozenset(candidate.figures)] < SETTINGS.tries_per_figure

    def verify(self, candidate: Candidate) -> Candidate:
        """Have the reader read a candidate, and return a copy that has the result."""
        printed, figures = self.as_printed(candidate), frozenset(candidate.figures)
        result = self.judge.verify(printed.text, in_full=False)
        needed = (
            SETTINGS.strict_support
            if self._failed_tries[figures]
            else VERIFY_SETTINGS.support_to_publish
        )
        is_doubted = (result.support or 0) < needed
        faults = candidate.faults._replace(is_flagged=result.flagged, is_doubted=is_doubted)
        verified = self._verified[candidate] = replace(printed, faults=faults, verification=result)
        self._penalties[candidate.figures] += _penalty(verified)
        # A figure is given up after some tries, unless the options require a figure.
        needs_a_figure = self._story.wanted or self._story.options.numerals == "one"
        if is_doubted and figures and not needs_a_figure:
            self._failed_tries[figures] += 1
        return verified


def review_together(reader: Reader | None, articles: Sequence[tuple[Review, Pool]]) -> None:
    """Verify each article's best candidates in turn. The articles share the reader's batches."""
    for _ in range(SETTINGS.reads_per_round):
        turn = [
            (review, next_one)
            for review, pool in articles
            if (next_one := review.next_to_read(pool))
        ]
        read_ahead(reader, ((review.judge, review.as_printed(c).text) for review, c in turn))
        for review, candidate in turn:
            review.verify(candidate)


def _new_figures_first(ranked: Sequence[Candidate], best: Candidate) -> list[Candidate]:
    """Reorder candidates with equal faults: each new figure's best first, and `best`'s last."""
    seen, order = [set(best.figures)], {}
    for candidate in ranked:
        figures = set(candidate.figures)
        order[candidate] = candidate.faults, figures == seen[0], figures in seen
        seen.append(figures)
    return sorted(ranked, key=order.__getitem__)


def _penalty(verified: Candidate) -> float:
    """Return how much the reader's doubt takes from a figure's score."""
    if verified.is_sure:
        return 0.0
    return -SETTINGS.support_weight * math.log(max(verified.support, _MIN_SUPPORT))
