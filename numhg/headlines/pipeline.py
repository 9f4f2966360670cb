"""`generate` from top to bottom: plan, search for candidates, verify them, and choose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

from calc.errors import InputError
from mhnhg.search.requests import GIVEN, Hypothesis, Search
from numhg.headlines.candidates.candidate import Candidate
from numhg.headlines.decoding import Decoding
from numhg.headlines.planner import Plan
from numhg.headlines.pool import Pool
from numhg.headlines.request import Request, WrittenHeadline
from numhg.headlines.review import Review, review_together
from numhg.headlines.searches import first_search, last_search, next_search
from numhg.headlines.settings import SETTINGS
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit
from numhg.metrics.numerals import official_numerals

_AT_ONCE = 64  # Few articles need a later search, and it takes this many to fill its batch.


def generate(toolkit: Toolkit, requests: Sequence[Request]) -> list[WrittenHeadline]:
    """Write a checked headline for each request."""
    groups = (requests[at : at + _AT_ONCE] for at in range(0, len(requests), _AT_ONCE))
    return [written for group in groups for written in _write(toolkit, group)]


def find_candidates(decoding: Decoding, stories: Sequence[Story]) -> list[Pool]:
    """Search in rounds until every article has candidates for the figures that could win.

    The first round also writes MH-NHG's hypotheses. After it, an article that needs no more
    searches has None.
    """
    searches: list[Search | None] = [first_search(story.options) for story in stories]
    beams = decoding.search(searches, with_samples=True)
    pools = _with_beams(list(map(Pool, stories)), searches, beams)
    pools = [pool.with_nodes(*nodes) for pool, nodes in zip(pools, decoding.nodes(), strict=True)]
    while any(searches := list(map(next_search, pools))):
        pools = _with_beams(pools, searches, decoding.search(searches))
    return pools


def _with_beams(
    pools: Sequence[Pool], searches: Sequence[Search | None], beams: Sequence[list[Hypothesis]]
) -> list[Pool]:
    by_article = zip(pools, searches, beams, strict=True)
    return [pool.with_beams(search, found) for pool, search, found in by_article]


def _write(toolkit: Toolkit, requests: Sequence[Request]) -> list[WrittenHeadline]:
    stories = [Story.plan(toolkit, request) for request in requests]
    decoding, reviews = Decoding(toolkit, stories), list(map(Review, stories))
    pools = find_candidates(decoding, stories)
    review_together(toolkit.reader, list(zip(reviews, pools, strict=True)))

    # An article that has nothing fit to print gets one more search, and one more review.
    best = [review.best(pool) for review, pool in zip(reviews, pools, strict=True)]
    if any(searches := list(map(last_search, stories, best))):
        pools = _with_beams(pools, searches, decoding.search(searches))
        review_together(toolkit.reader, list(compress(zip(reviews, pools, strict=True), searches)))
    return list(map(_result, pools, reviews))


def _result(pool: Pool, review: Review) -> WrittenHeadline:
    story, best = pool.story, review.best(pool)
    if best is None or best.verification is None:
        raise InputError("the model wrote nothing for this article")
    if story.wanted:
        # Around a minor figure, a headline that the reader doubts is nearly always false.
        may_be_false = best.faults.is_flagged or (story.minor_figure and not best.is_sure)
        if may_be_false or not story.wanted.is_used_by(best.text, best.checks):
            raise InputError(
                f"no headline with the number {story.wanted.text} could be shown to be true: "
                "choose another number, or none"
            )
    alternatives = review.alternatives(pool, best, story.options.n - 1)
    total_weight = sum(node.weight for node in pool.nodes)
    return WrittenHeadline(
        headline=best.text,
        numerals=best.verification.numerals,
        alternatives=tuple(alternative.text for alternative in alternatives),
        hypotheses=tuple(written for written in pool.hypotheses if written.search != GIVEN),
        warnings=(*story.request.warnings, *_warnings(story, best, 1 + len(alternatives))),
        nodes=tuple(replace(node, weight=node.weight / total_weight) for node in pool.nodes),
        plans=tuple(Plan.of(plan, story.article) for plan in story.plans[: SETTINGS.plans_shown]),
        support=best.verification.support,
    )


def _warnings(story: Story, best: Candidate, count: int) -> Iterator[str]:
    """Yield a warning for each fault that the printed headline still has."""
    result, options = best.verification, story.options
    assert result, "the printed headline has been verified"
    if flagged := [check for check in result.numerals if check.verdict != "supported"]:
        yield from (f"{check.text} is {check.verdict}: {check.reason}" for check in flagged)
    elif result.flagged:
        yield f"the headline is {result.verdict}: {result.reason}"
    elif not best.is_sure:
        yield f"the headline may not be true; {result.reason}"
    for name in best.unknown_names:
        if name.lower() in best.text.lower():  # A limit on length may have cut it off.
            yield f"the name {name} does not occur in the article"
    if best.lost_hedge:
        yield f"the headline leaves out the article's “{best.lost_hedge}”"
    if best.faults.is_unfinished:
        yield "the headline may be unfinished"
    if best.faults.is_too_long:
        yield f"no whole headline had {story.length} or fewer, so one was cut"
    if options.numerals == "one" and len(official_numerals(best.text)) != 1:
        yield "no headline with exactly one supported numeral was found"
    if options.numerals == "none" and result.numerals:
        yield "no headline without a numeral was found"
    if count < options.n:
        yield f"only {count} of {options.n} headlines could be shown to be true"
