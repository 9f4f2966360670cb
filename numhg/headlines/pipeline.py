"""`generate` from top to bottom: plan, search for candidates, verify them, and choose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from calc.errors import InputError
from mhnhg.search.requests import GIVEN, Search
from numhg.headlines.candidates.candidate import Candidate
from numhg.headlines.decoding import Decoding
from numhg.headlines.planner import Plan
from numhg.headlines.pool import Pool
from numhg.headlines.request import Request, WrittenHeadline
from numhg.headlines.review import Review
from numhg.headlines.searches import first_search, last_search, next_search
from numhg.headlines.settings import SETTINGS
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit
from numhg.metrics.numerals import official_numerals
from numhg.verification.judge import read_ahead


def generate(toolkit: Toolkit, requests: Sequence[Request]) -> list[WrittenHeadline]:
    """Write a checked headline for each request. Articles of similar length share a batch."""
    stories = [Story.plan(toolkit, request) for request in requests]
    batches = toolkit.writer.searcher.batches
    return batches.map(partial(_write, toolkit), stories, lambda story: len(story.request.text))


def find_candidates(decoding: Decoding, stories: Sequence[Story]) -> list[Pool]:
    """Search until no article lacks a likely figure, and then add MH-NHG's hypotheses."""
    pools = [Pool(story) for story in stories]
    searches: list[Search | None] = [first_search(story.options) for story in stories]
    while any(searches):
        beams = decoding.search(searches, with_samples=not pools[0].searches)
        pools = list(map(Pool.with_beams, pools, searches, beams))
        searches = list(map(next_search, pools))
    return [pool.with_nodes(*nodes) for pool, nodes in zip(pools, decoding.nodes(), strict=True)]


def _write(toolkit: Toolkit, stories: Sequence[Story]) -> list[WrittenHeadline]:
    decoding, reviews = Decoding(toolkit, stories), list(map(Review, stories))
    pools = find_candidates(decoding, stories)

    # Verify the best candidates. The first of every article share the reader's batches.
    firsts = ((r, c) for r, pool in zip(reviews, pools, strict=True) for c in pool.ranked()[:1])
    read_ahead(toolkit.reader, ((r.judge, r.as_printed(c).text) for r, c in firsts))
    best = list(map(Review.best, reviews, pools))

    # An article that has nothing fit to print gets one more search, and one more review.
    if any(searches := list(map(last_search, stories, best))):
        pools = list(map(Pool.with_beams, pools, searches, decoding.search(searches)))
        best = list(map(Review.best, reviews, pools))
    return list(map(_result, pools, reviews, best))


def _result(pool: Pool, review: Review, best: Candidate | None) -> WrittenHeadline:
    story = pool.story
    if best is None or best.verification is None:
        raise InputError("the model wrote nothing for this article")
    if story.wanted:
        # Around a lesser figure, a headline that the reader doubts is nearly always false.
        may_be_false = best.faults.is_flagged or (story.lesser_figure and not best.is_sure)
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
        if name.lower() in best.text.lower():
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
