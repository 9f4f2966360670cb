"""`generate`, from top to bottom: MH-NHG, or with `--method base` the headline model alone."""

from collections.abc import Sequence
from functools import partial

from numhg.headlines.request import Request
from numhg.headlines.stages.check import check
from numhg.headlines.stages.choose import choose
from numhg.headlines.stages.draft import draft
from numhg.headlines.stages.fuse import fuse
from numhg.headlines.stages.plan import plan
from numhg.headlines.stages.style import style
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit
from numhg.headlines.written import WrittenHeadline


def generate(toolkit: Toolkit, requests: Sequence[Request]) -> list[WrittenHeadline]:
    # Rank the figures that each headline could be built round.
    stories = [plan(toolkit, request) for request in requests]
    batches = toolkit.writer.searcher.batches
    return batches.map(partial(_write, toolkit), stories, lambda story: len(story.request.text))


def _write(toolkit: Toolkit, planned: Sequence[Story]) -> list[WrittenHeadline]:
    """A stage takes all of a batch's stories, so that they share the models' calls."""
    stories = [story.afresh() for story in planned]  # A batch too big for memory is tried again.
    # Search for headlines: freely, and then held to the likely figures that are missing.
    drafts = draft(toolkit, stories)
    # Weigh MH-NHG's hypotheses, which then have a say in the choice.
    if toolkit.votes:
        fuse(toolkit, stories, drafts)
    # Spell each as it would be printed. This comes first, so that what is checked is printed.
    style(stories)
    # Verify the best few, and search once more for a story that has no sure one.
    reviews = check(toolkit, stories, drafts)
    # Take the best and its alternatives, and warn of whatever is still wrong.
    return [choose(review) for review in reviews]
