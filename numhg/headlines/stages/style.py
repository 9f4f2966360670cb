"""Style: from a model's raw hypotheses to candidates, spelled as they would be printed."""

from collections.abc import Iterable
from dataclasses import replace

from calc.text.spacing import spaced
from mhnhg.search.requests import Hypothesis
from mhnhg.text.spelling import unfold
from numhg.headlines.candidates.candidate import Candidate, with_digits
from numhg.headlines.candidates.garbled_figures import mended
from numhg.headlines.story import Story
from numhg.metrics.numerals import official_numerals
from numhg.ranking.slot import MAX_HEADLINE


def style(stories: Iterable[Story]) -> None:
    """Give each story the candidates of its newest hypotheses."""
    for story in stories:
        for hypothesis in story.hypotheses[story.styled :]:
            _add_candidates(story, hypothesis)
        story.styled = len(story.hypotheses)


def _add_candidates(story: Story, hypothesis: Hypothesis) -> None:
    """The hypothesis itself, and its repair if the rules pass that."""
    checker, text = story.checker, _as_printed(story, hypothesis.text)
    if not text or _is_known(story, text):
        return
    candidate = Candidate(
        text, hypothesis, checker.check(text), story.names.lacking(hypothesis.text)
    )
    story.candidates.append(candidate)
    repair = _styled(story, checker.repair(text) or text)
    if not _is_known(story, repair):
        repaired = replace(candidate, text=repair, checks=checker.check(repair))
        if not repaired.flagged:
            story.candidates.append(repaired)


def _is_known(story: Story, text: str) -> bool:
    return any(candidate.text.lower() == text.lower() for candidate in story.candidates)


def _as_printed(story: Story, raw: str) -> str:
    text = unfold(raw, story.article.text)[:MAX_HEADLINE].strip()
    if story.options.numerals == "one" and not official_numerals(text):
        text = with_digits(text)
    text = spaced(_styled(story, text)).text
    return text and _styled(story, mended(text, story.checker.findings(text)))


def _styled(story: Story, headline: str) -> str:
    styled = story.toolkit.house_style.styled(headline, story.article)
    return story.wanted.respelled(styled, headline) if story.wanted else styled
