"""Check: `verify` itself reads the few best candidates, and its belief joins their merit."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from numhg.headlines.candidates.candidate import Candidate
from numhg.headlines.stages.draft import Drafts, search_again
from numhg.headlines.stages.further_searches import last_resort
from numhg.headlines.story import Faults, Story
from numhg.headlines.toolkit import Toolkit
from numhg.verification.joining import SURE
from numhg.verification.judge import Judge, read_ahead
from numhg.verification.verdicts import Verification

_BELIEF = 4.0  # The weight of the log of a candidate's support, in its merit. Chosen on `tune`.
_MOST_READ = 4  # For each headline that is asked for, in each round.
# Among enough rewordings of a false claim, one gets past the reader. So where the headline can do
# without a figure that has been doubted, that figure gets one more try, and needs more support.
# An alternative needs as much, since none has to be given.
_VERY_SURE = 0.97
_TRIES = 2


@dataclass(frozen=True)
class Checked:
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

    @property
    def is_printable(self) -> bool:
        return self.is_sure and not (self.faults.is_broken or self.faults.loses_a_hedge)


class Review:
    """One article's candidates, as far as they have been read."""

    def __init__(self, story: Story, judge: Judge) -> None:
        self.story, self._judge = story, judge
        self.best: Checked | None = None
        self._read: dict[str, tuple[Verification, bool]] = {}
        self._doubts: Counter[frozenset[str]] = Counter()

    def first_to_read(self) -> list[tuple[Judge, str]]:
        story = self.story
        shown = (story.length.shortened(best, story.checker) for best in story.ranked()[:1])
        return [(self._judge, candidate.text) for candidate in shown]

    def find_best(self) -> None:
        """Belief can only lower a merit, so reading stops at one that no later one could beat."""
        merits, most = self.story.merits(), len(self._read) + _MOST_READ
        checked: list[Checked] = []
        for candidate in sorted(merits, key=lambda c: (self.story.faults(c), -merits[c])):
            hope = self.story.faults(candidate), -merits[candidate]
            if checked and min(result.rank for result in checked) <= hope:
                break
            if self._may_be_read(candidate, most):
                checked.append(self._check(candidate, merits[candidate]))
        self.best = min(checked, key=lambda result: result.rank, default=None)

    def alternatives(self, best: Checked, count: int) -> list[Checked]:
        """Return up to `count` that have no fault and say something new, other figures first."""
        most, taken = len(self._read) + (count + 1) * _MOST_READ, [best]
        figures = self._figures(best.candidate)
        ranked = self.story.ranked()
        ranked.sort(key=lambda c: (self.story.faults(c), self._figures(c) == figures))
        for candidate in ranked:
            if len(taken) > count or any(self.story.faults(candidate)._replace(is_doubted=False)):
                continue
            is_new = not any(candidate.repeats(other.candidate) for other in taken)
            if is_new and self._may_be_read(candidate, most):
                checked = self._check(candidate, 0.0)
                if not any(checked.faults) and (checked.verification.support or 0) >= _VERY_SURE:
                    taken.append(checked)
        return taken[1:]

    def _may_be_read(self, candidate: Candidate, most: int) -> bool:
        has_a_try = len(self._read) < most and self._doubts[self._figures(candidate)] < _TRIES
        return has_a_try or candidate.text in self._read

    def _check(self, whole: Candidate, merit: float) -> Checked:
        """What is read is what would be printed, after any cut to length."""
        shown = self.story.length.shortened(whole, self.story.checker)
        if whole.text not in self._read:
            result = self._judge.verify(shown.text, in_full=False)
            self._read[whole.text] = result, self._is_doubted(self._figures(whole), result)
        result, is_doubted = self._read[whole.text]
        faults = self.story.faults(whole)._replace(is_false=result.flagged, is_doubted=is_doubted)
        belief = _BELIEF * math.log(max(result.support or 0, 1e-6))
        return Checked(shown, result, faults, merit + belief)

    def _is_doubted(self, figures: frozenset[str], result: Verification) -> bool:
        """A doubt is also counted against the figures."""
        least = _VERY_SURE if self._doubts[figures] else SURE
        is_doubted = (result.support or 0) < least
        if is_doubted and figures and not self.story.needs_a_figure:
            self._doubts[figures] += 1
        return is_doubted

    def _figures(self, candidate: Candidate) -> frozenset[str]:
        return frozenset(self.story.figures(candidate))


def check(toolkit: Toolkit, stories: Sequence[Story], drafts: Drafts) -> list[Review]:
    reviews = [Review(story, Judge(story.checker, toolkit.reader)) for story in stories]
    read_ahead(toolkit.reader, chain(*(review.first_to_read() for review in reviews)))
    searches = {}
    for at, review in enumerate(reviews):
        review.find_best()
        if review.best and not review.best.is_printable:
            searches[at] = last_resort(review.story, review.best.candidate)
    if searches:
        search_again(stories, drafts, searches)
    for at in searches:
        reviews[at].find_best()
    return reviews
