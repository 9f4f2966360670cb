"""A written headline must be no more certain, and no less exact, than its article.

`verify` lets an editor round a percentage or drop `up to`. `generate` does neither.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from calc.article import Article
from calc.quantities.units import SHARES
from calc.text.terms import stem
from numhg.verification.findings import Finding

Edit = tuple[int, int, str]  # A span of the headline, and what belongs there.


class Qualifier(NamedTuple):
    """A kind of hedge or attribution, as articles and headlines word it."""

    in_article: re.Pattern[str]
    """The pattern in an article. Its group `scope` is the rest of the qualified clause."""
    in_headline: re.Pattern[str]
    """Any wording by which a headline keeps the qualifier."""


def _qualifier(in_article: str, in_headline: str) -> Qualifier:
    scope = r"(?=(?P<scope>(?: (?!but |while )[^\s;—]*[^\s;—,.]){1,12}(?: [^\s;—,.]+)?))"
    return Qualifier(
        re.compile(rf"\b(?P<word>{in_article}){scope}"), re.compile(rf"(?i)\b(?:{in_headline})\b")
    )


_ATTRIBUTING = r"says?|said|warn\w*|claim\w*|report\w*"
_QUALIFIERS = (
    _qualifier(
        r"(?:may|might|could)(?! not| barely| hardly| only)",
        rf"may|might|could|would|can|possibl\w+|potential\w*|likely|fear\w*|risks?|fac(?:es?|ing)"
        rf"|threat\w*|expect\w*|sees?|eyes?|mulls?|weighs?|consider\w*|if|{_ATTRIBUTING}",
    ),
    _qualifier(
        r"allegedly|(?:accused|suspected) of|alleg(?:es?|ed|ing)(?: that)?"
        r"|accus(?:es?|ed|ing)(?: [\w-]+){1,4} of|(?:suit|complaint) (?:claims|says)(?: that)?",
        rf"alleg\w+|accus\w+|suspect\w*|charg\w+|indict\w+|arrest\w*|busted|su(?:e[sd]?|ing)"
        rf"|\w*suit|probe\w*|trial|police|cops|feds|prosecutors?|{_ATTRIBUTING}",
    ),
)
_WORD = re.compile(r"[A-Za-z]+")
_VERB = re.compile(r"(?: (?:have|having|been|also|soon|now|still|well))* (?!be )([a-z]{3,})\b")
_BEFORE_A_NOUN_PHRASE = re.compile(r"(?i)(?:\b(?:an?|the|his|her|its|their|new)|['’]s|[-#]) ?$")
_UPPER_BOUNDS = ("up to", "under", "nearly")


def lost_hedge(headline: str, findings: Sequence[Finding], article: Article) -> str | None:
    """Return the article's hedge or attribution that the headline leaves out, if there is one."""
    for finding in findings:
        if _drops_its_limit(finding):
            return "up to"
        if _rounds_a_percentage(finding):
            return f"{float(finding.source.quantity):g}%" if finding.source else None
    if headline.endswith("?"):
        return None
    for qualifier in _QUALIFIERS:
        if not qualifier.in_headline.search(headline):
            matches = list(qualifier.in_article.finditer(article.text))
            if word := next(_qualifying(matches, headline, findings, article), None):
                return word
    return None


def _qualifying(
    matches: Sequence[re.Match[str]], headline: str, findings: Sequence[Finding], article: Article
) -> Iterator[str]:
    """Yield each qualifier of a verb or a figure that the article never gives unqualified."""

    def is_qualified(offset: int) -> bool:
        return any(offset in range(*match.span("scope")) for match in matches)

    claimed = {stem(word) for word in _WORD.findall(headline.lower())}
    figures = [f.source.origin for f in findings if f.source and not f.claim.slot.is_age]
    for match in matches:
        verb = _VERB.match(match["scope"])
        if verb and verb[1] not in ("the", "that") and (root := stem(verb[1])) in claimed:
            uses = (w for w in _WORD.finditer(article.text) if stem(w[0].lower()) == root)
            if all(is_qualified(use.start()) for use in uses):
                yield match["word"]
        for figure in figures:
            if figure.kind == "cardinal" and figure.start in range(*match.span("scope")):
                mentions = (n for n in article.numerals if n.value == figure.value)
                if all(is_qualified(mention.start) for mention in mentions):
                    yield match["word"]


def hedging_edit(finding: Finding, keeps_figure: bool) -> Edit | None:
    """Return an edit that restores `up to` or an exact percentage, where one reads well.

    With `keeps_figure`, a rounded percentage is hedged and not replaced.
    """
    numeral, source = finding.claim.numeral, finding.source
    is_rounded = _rounds_a_percentage(finding)
    if is_rounded and source and source.is_stated and source.origin.digits and not keeps_figure:
        exact = numeral.text.replace(numeral.digits, source.origin.digits)
        return numeral.start, numeral.end, exact
    if _BEFORE_A_NOUN_PHRASE.search(finding.claim.before) or finding.claim.after.startswith("-"):
        return None
    if _drops_its_limit(finding):
        return numeral.start, numeral.start, "up to "
    return (numeral.start, numeral.start, "about ") if is_rounded else None


def _rounds_a_percentage(finding: Finding) -> bool:
    claim, source = finding.claim, finding.source
    if not source or finding.verdict == "unsupported" or claim.numeral.unit not in SHARES:
        return False
    is_exact = abs(source.quantity) == claim.quantity.amount
    return bool(claim.numeral.digits) and not (is_exact or claim.quantity.hedge)


def _drops_its_limit(finding: Finding) -> bool:
    claim, source = finding.claim, finding.source
    if not (source and source.is_given and finding.verdict != "unsupported"):
        return False
    is_kept = claim.numeral.hedge in _UPPER_BOUNDS or claim.numeral.range_end
    is_named = re.search(r"(?i)\b(?:max\w*|cap|limit)\b", claim.headline)
    return source.origin.hedge == "up to" and not (is_kept or is_named)
