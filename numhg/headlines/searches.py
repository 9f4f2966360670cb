"""Which beam search to run next for an article, given the candidates that it has so far."""

import math
from collections.abc import Iterator

from calc.quantities.numerals import LETTER_OF
from mhnhg.search.requests import BEAM_MARGIN, Search
from numhg.headlines.candidates.candidate import Candidate
from numhg.headlines.pool import Pool
from numhg.headlines.settings import SETTINGS
from numhg.headlines.story import Story
from numhg.options import GenerateOptions
from numhg.ranking.ranker import Option


def first_search(options: GenerateOptions) -> Search:
    """Return the beam search that every article starts with."""
    needs_unlikely_beams = (
        options.n > 1
        or options.max_words
        or options.max_chars
        or options.beams > GenerateOptions.beams
    )
    margin = math.inf if needs_unlikely_beams else BEAM_MARGIN
    width = max(options.beams, 2 * options.n)
    return Search(width, digits=options.numerals != "none", margin=margin)


def next_search(pool: Pool) -> Search | None:
    """Return the most useful search that has not been run, or None if the pool needs no more."""
    return next((search for search in _useful_searches(pool) if search not in pool.searches), None)


def last_search(story: Story, best: Candidate | None) -> Search | None:
    """Return one more search if the reader's `best` candidate is not fit to print."""
    if best is None or best.is_printable:
        return None
    first, needs_one = first_search(story.options), story.options.numerals == "one"
    if story.wanted:
        return Search(3 * first.width, figure=story.wanted.figure)
    if needs_one:
        for plan in story.plans:
            if plan.derivation.is_stated and plan.text not in best.figures:
                return _constrained_to(plan)
    return Search(2 * first.width, digits=needs_one, margin=first.margin + math.log(2))


def _useful_searches(pool: Pool) -> Iterator[Search]:
    """Yield the searches that would add something the pool lacks, the most useful first."""
    story, options = pool.story, pool.story.options
    first = first_search(options)
    wider = Search(3 * first.width, digits=first.digits)
    # A sample is seldom worded as well as a beam, so it does not save a search.
    usable = [c for c in pool.candidates if c.faults.is_usable and c.hypothesis.search == "beam"]
    has_too_few = len(usable) < options.n
    if story.wanted or options.numerals == "none":
        if has_too_few and story.wanted:
            for width in (max(SETTINGS.constrained_beams, 2 * options.n), wider.width):
                yield Search(width, figure=story.wanted.figure)
        elif has_too_few:
            yield wider
        return
    if options.numerals == "one" or any(best.figures for best in pool.ranked()[:1]):
        for plan in _missing_plans(story, usable):
            if options.n > 1 or pool.could_win((plan.text,)):
                yield _constrained_to(plan, first.margin)
    if has_too_few and story.length.is_limited:
        yield wider
    if has_too_few and options.numerals == "auto":
        yield Search(first.width, digits=False)
    if not usable and options.numerals == "one":
        stated = [plan for plan in story.plans if plan.derivation.is_stated]
        for plans in (story.plans, stated):
            yield from map(_constrained_to, plans[: SETTINGS.fallback_plans])
    if options.n > 1:
        yield from map(_constrained_to, _plans_for_alternatives(story, usable))


def _missing_plans(story: Story, usable: list[Candidate]) -> Iterator[Option]:
    """Yield the likely plans whose figure no usable candidate has."""
    present = {figure for candidate in usable for figure in candidate.figures}
    best_present = max((p.probability for p in story.plans if p.text in present), default=0)
    for plan in story.plans[: SETTINGS.plans_searched]:
        if plan.text not in present and plan.probability >= SETTINGS.min_plan_ratio * best_present:
            yield plan


def _plans_for_alternatives(story: Story, usable: list[Candidate]) -> Iterator[Option]:
    """Yield the plans that are not yet the only figure of a usable candidate."""
    present = {candidate.figures[0] for candidate in usable if len(candidate.figures) == 1}
    for plan in story.plans[: 2 * story.options.n]:
        is_likely = plan.probability >= SETTINGS.min_alternative_plan
        if len(present) < story.options.n and plan.text not in present:
            if is_likely or plan.derivation.is_stated_cardinal:
                yield plan


def _constrained_to(plan: Option, margin: float = math.inf) -> Search:
    """Return a search for a plan's digits. The model writes the sign, unit and stated scale."""
    derivation = plan.derivation
    is_rescaled = derivation.scale != derivation.origin.scale
    letter = LETTER_OF.get(derivation.scale, "") if is_rescaled else ""
    figure = derivation.text.lstrip("-.") + letter
    return Search(SETTINGS.constrained_beams, figure=figure, margin=margin)
