"""Turning a model's raw hypothesis into candidates: spelled for print, checked and repaired."""

from collections.abc import Container, Iterator

from calc.text.normalizing import normalize
from mhnhg.search.requests import GIVEN, Hypothesis, Search
from mhnhg.text.spelling import unfold
from numhg.headlines.candidates.candidate import Candidate, Faults, with_digits
from numhg.headlines.candidates.garbled_figures import mended
from numhg.headlines.candidates.hedging import lost_hedge
from numhg.headlines.candidates.loose_ends import is_broken_off, without_stray_quotes
from numhg.headlines.story import Story
from numhg.metrics.numerals import official_numerals
from numhg.ranking.slot import MAX_HEADLINE


def candidates_from(
    story: Story, hypothesis: Hypothesis, known: Container[str]
) -> Iterator[Candidate]:
    """Yield the hypothesis as it would be printed, and then its repair if the rules pass that.

    A text whose lower case is in `known` is left out.
    """
    text = without_stray_quotes(unfold(hypothesis.text, story.article.text)[:MAX_HEADLINE])
    if story.options.numerals == "one" and not official_numerals(text):
        text = with_digits(text)
    text = _as_printed(story, text)
    if not text or text.lower() in known:
        return
    yield _checked(story, text, hypothesis)
    repair = _as_printed(story, story.checker.repair(text) or "")
    if repair and repair.lower() not in known:
        if not (repaired := _checked(story, repair, hypothesis)).flagged:
            yield repaired


def _as_printed(story: Story, headline: str) -> str:
    """Apply the house style, mend garbled figures, and apply the style to the mended text."""
    text, keeps_figure = normalize(_styled(story, headline)).text, story.wanted is not None
    return text and _styled(story, mended(text, story.checker.findings(text), keeps_figure))


def _styled(story: Story, headline: str) -> str:
    styled = story.toolkit.house_style.styled(headline, story.article)
    return story.wanted.respelled(styled, headline) if story.wanted else styled


def _checked(story: Story, text: str, hypothesis: Hypothesis) -> Candidate:
    """Return a candidate with everything that the rules find about its text."""
    checks = story.checker.check(text)
    unknown_names = story.names.lacking(hypothesis.text)
    hedge = lost_hedge(text, story.checker.findings(text), story.article)
    ran_out_of_tokens = hypothesis.search != GIVEN and hypothesis.tokens >= Search.max_tokens
    faults = Faults(
        lacks_wanted_number=bool(story.wanted and not story.wanted.is_used_by(text, checks)),
        is_too_long=not story.length.allows(text),
        is_unsupported=any(check.verdict == "unsupported" for check in checks),
        has_wrong_count=_has_wrong_count(story, text, bool(checks)),
        is_flagged=False,
        is_unfinished=ran_out_of_tokens or is_broken_off(text),
        loses_hedge=hedge is not None,
        has_unknown_names=bool(unknown_names),
        is_doubted=any(check.verdict != "supported" for check in checks),
    )
    figures = story.toolkit.house_style.figures_of(text)
    return Candidate(text, hypothesis, figures, checks, faults, unknown_names, hedge)


def _has_wrong_count(story: Story, text: str, has_numerals: bool) -> bool:
    """Return whether the text breaks `--numerals`, or has a numeral where the article has none."""
    if story.options.numerals == "one":
        return len(official_numerals(text)) != 1
    article_has_none = all(numeral.kind == "implied" for numeral in story.article.numerals)
    return has_numerals and (story.options.numerals == "none" or article_has_none)
