"""What to search for next, given the candidates that a story has so far."""

import math
from collections.abc import Iterator

from mhnhg.search.requests import Search
from numhg.headlines.candidates.candidate import Candidate
from numhg.headlines.planner import held_figure
from numhg.headlines.story import Story
from numhg.options import GenerateOptions
from numhg.ranking.ranker import Option

_HELD_BEAMS = 4
_RIVALS = 2
_WORTH_A_SEARCH = 0.3  # A plan's probability, over that of the best plan that a beam has.
_WORTH_AN_ALTERNATIVE = 0.01
_LAST_RESORTS = 4
_MARGIN = 2.5  # In nats. Chosen on `tune`, where few printed headlines were ever further behind.


def first_search(options: GenerateOptions) -> Search:
    width = max(options.beams, 2 * options.n)
    return Search(width, digits=options.numerals != "none", margin=_margin(options))


def _margin(options: GenerateOptions) -> float:
    """Alternatives, a limit on length and a wider beam all call for the less likely beams too."""
    wants_variety = options.n > 1 or options.max_words or options.max_chars
    return math.inf if wants_variety or options.beams > GenerateOptions.beams else _MARGIN


def further_searches(story: Story) -> Iterator[Search]:
    """Each is decided on after the results of the one before it are in the story."""
    tried = {first_search(story.options)}
    for search in _wished_for(story):
        if search not in tried:
            tried.add(search)
            yield search


def last_resort(story: Story, rejected: Candidate) -> Search:
    """For when the best candidates were all read, and none was sure."""
    first, is_one = first_search(story.options), story.options.numerals == "one"
    if story.wanted:
        return Search(3 * first.width, figure=story.wanted.figure)
    if is_one:
        for plan in story.plans:
            if plan.derivation.is_stated and plan.text not in story.figures(rejected):
                return _held_to(plan)
    return Search(2 * first.width, digits=is_one, margin=first.margin + math.log(2))


def _wished_for(story: Story) -> Iterator[Search]:
    first, numerals, n = first_search(story.options), story.options.numerals, story.options.n
    wider = Search(3 * first.width, digits=first.digits)

    def has_too_few() -> bool:
        return len(_usable(story)) < n

    if story.wanted:
        for width in (max(_HELD_BEAMS, 2 * n), wider.width):
            if has_too_few():
                yield Search(width, figure=story.wanted.figure)
        return
    if numerals == "none":
        if has_too_few():
            yield wider
        return
    if numerals == "one" or any(map(story.figures, story.ranked()[:1])):
        yield from (_held_to(plan, first.margin) for plan in _likely_and_missing(story))
    if story.length.is_limited and has_too_few():
        yield wider
    if numerals == "auto" and has_too_few():
        yield Search(first.width, digits=False)
    if numerals == "one":
        stated = [plan for plan in story.plans if plan.derivation.is_stated]
        for plan in (*story.plans[:_LAST_RESORTS], *stated[:_LAST_RESORTS]):
            if not _usable(story):
                yield _held_to(plan)
    if n > 1:
        yield from map(_held_to, _for_alternatives(story))


def _likely_and_missing(story: Story) -> Iterator[Option]:
    for plan in story.plans[:_RIVALS]:
        in_hand = _figures_in_hand(story)
        best = max((other.probability for other in story.plans if other.text in in_hand), default=0)
        if plan.text not in in_hand and plan.probability >= _WORTH_A_SEARCH * best:
            yield plan


def _for_alternatives(story: Story) -> Iterator[Option]:
    """A figure that stands only beside another has no headline of its own yet."""
    for plan in story.plans[: 2 * story.options.n]:
        in_hand = {held[0] for held in map(story.figures, _usable(story)) if len(held) == 1}
        if len(in_hand) < story.options.n and plan.text not in in_hand:
            if plan.probability >= _WORTH_AN_ALTERNATIVE or plan.derivation.is_stated_cardinal:
                yield plan


def _usable(story: Story) -> list[Candidate]:
    return [
        candidate
        for candidate in story.candidates
        if not story.faults(candidate).calls_for_a_search
    ]


def _figures_in_hand(story: Story) -> set[str]:
    return {figure for candidate in _usable(story) for figure in story.figures(candidate)}


def _held_to(plan: Option, margin: float = math.inf) -> Search:
    return Search(_HELD_BEAMS, figure=held_figure(plan.derivation), margin=margin)
