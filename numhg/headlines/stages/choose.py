"""Choose: the best headline and its alternatives, with a warning for whatever is still wrong."""

from collections.abc import Iterator

from calc.errors import InputError
from mhnhg.search.requests import GIVEN
from numhg.headlines.planner import Plan
from numhg.headlines.stages.check import Checked, Review
from numhg.headlines.story import Story
from numhg.headlines.written import WrittenHeadline
from numhg.metrics.numerals import official_numerals

_PLANS_SHOWN = 5


def choose(review: Review) -> WrittenHeadline:
    story, best = review.story, review.best
    if best is None:
        raise InputError("the model wrote nothing for this article")
    if story.wanted and (_may_be_false(story, best) or not story.wanted.is_used_by(best.candidate)):
        raise InputError(
            f"no headline with the number {story.wanted.text} could be shown to be true: "
            "choose another number, or none"
        )
    alternatives = review.alternatives(best, story.options.n - 1)
    return WrittenHeadline(
        headline=best.candidate.text,
        numerals=best.verification.numerals,
        alternatives=tuple(other.candidate.text for other in alternatives),
        hypotheses=tuple(written for written in story.hypotheses if written.search != GIVEN),
        warnings=(*story.request.warnings, *_warnings(story, best, 1 + len(alternatives))),
        nodes=tuple(story.nodes),
        plans=tuple(Plan.of(plan, story.article) for plan in story.plans[:_PLANS_SHOWN]),
        support=best.verification.support,
    )


def _may_be_false(story: Story, best: Checked) -> bool:
    """Round a lesser figure, a headline that the reader doubts is nearly always false."""
    return best.verification.flagged or (story.aside is not None and not best.is_sure)


def _warnings(story: Story, best: Checked, count: int) -> Iterator[str]:
    headline, result, options = best.candidate.text, best.verification, story.options
    if flagged := [check for check in result.numerals if check.verdict != "supported"]:
        yield from (f"{check.text} is {check.verdict}: {check.reason}" for check in flagged)
    elif result.flagged:
        yield f"the headline is {result.verdict}: {result.reason}"
    elif not best.is_sure:
        yield f"the headline may not be true; {result.reason}"
    for name in best.candidate.strangers:
        if name.lower() in headline.lower():
            yield f"the name {name} does not occur in the article"
    if best.candidate.lost_hedge:
        yield f"the headline leaves out the article's “{best.candidate.lost_hedge}”"
    if best.faults.is_broken:
        yield "the headline may be unfinished"
    if best.faults.is_long:
        yield f"no whole headline had {story.length} or fewer, so one was cut"
    if options.numerals == "one" and len(official_numerals(headline)) != 1:
        yield "no headline with exactly one supported numeral was found"
    if options.numerals == "none" and result.numerals:
        yield "no headline without a numeral was found"
    if count < options.n:
        yield f"only {count} of {options.n} headlines could be shown to be true"
