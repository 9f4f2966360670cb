"""Style: from a model's raw hypotheses to candidates, spelled as they would be printed."""

from collections.abc import Iterable

from calc.text.spacing import spaced
from mhnhg.search.requests import Hypothesis
from mhnhg.text.spelling import unfold
from numhg.headlines.candidates.candidate import Candidate, with_digits
from numhg.headlines.candidates.garbled_figures import mended
from numhg.headlines.candidates.hedging import lost_hedge
from numhg.headlines.candidates.loose_ends import without_stray_quotes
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
    text = _as_printed(story, hypothesis.text)
    if not text or _is_known(story, text):
        return
    strangers = story.names.lacking(hypothesis.text)

    def candidate(text: str) -> Candidate:
        checks, findings = story.checker.check(text), story.checker.findings(text)
        hedge = lost_hedge(text, findings, story.article)
        return Candidate(text, hypothesis, checks, strangers, hedge)

    story.candidates.append(candidate(text))
    repair = _mended(story, story.checker.repair(text) or "")
    if repair and not _is_known(story, repair) and not (repaired := candidate(repair)).flagged:
        story.candidates.append(repaired)


def _is_known(story: Story, text: str) -> bool:
    return any(candidate.text.lower() == text.lower() for candidate in story.candidates)


def _as_printed(story: Story, raw: str) -> str:
    text = without_stray_quotes(unfold(raw, story.article.text)[:MAX_HEADLINE])
    if story.options.numerals == "one" and not official_numerals(text):
        text = with_digits(text)
    return _mended(story, text)


def _mended(story: Story, headline: str) -> str:
    text, is_wanted = spaced(_styled(story, headline)).text, story.wanted is not None
    return text and _styled(story, mended(text, story.checker.findings(text), is_wanted))


def _styled(story: Story, headline: str) -> str:
    styled = story.toolkit.house_style.styled(headline, story.article)
    return story.wanted.respelled(styled, headline) if story.wanted else styled
