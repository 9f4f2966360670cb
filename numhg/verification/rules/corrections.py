"""What to write in place of a wrong numeral. Only its figure and its scale ever change."""

import re
from collections.abc import Mapping
from fractions import Fraction

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.derivations.portions import portion_of
from calc.derivations.values import Forms
from calc.quantities.conversions import converts
from calc.quantities.currencies import CURRENCIES
from calc.quantities.numerals import LETTER_OF, Numeral
from calc.quantities.units import same_unit
from calc.text.words import SCALE_WORDS
from mhnhg.text.spelling import is_title_case
from numhg.ranking.slot import ordinal_suffix
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding

_INDEFINITE = re.compile(r"(?i)\b(an?) $")
_FAR_LARGER = 100
_SCALE_NOTE = re.compile(
    r"(?i)\bin (?:\S{1,4} )?(?:thousands|millions|billions|lakhs|crores)\b"
    r"|(?<![\d,.])['’]?000s?\b|[$£€¥(] ?(?:k|m|mn|mm|bn|b|thousands?|millions?|billions?)\b"
)
# A scale word that is unknown, or that a page number or a footnote's mark parts from its figure.
_UNREAD_SCALE = re.compile(r"(?i)\W{1,4}(?:\d{1,3}\W{1,4})?(?:\w+illi(?:on|ard)|mrd|mds?|thous)")
_SAID_WITH_A_VOWEL = re.compile(r"8|1[18](?:\d\d)?(?!\d)")


def as_stated(numeral: Numeral | None, claim: Claim, forms: Forms) -> Derivation | None:
    """Return the article's `numeral`, in the claim's scale if a headline would write it so."""
    for quantity, written in forms:
        if quantity.is_stated and quantity.origin is numeral:
            return next((d for d in written if d.scale == claim.numeral.scale), quantity)
    return None


def in_another_scale(claim: Claim, forms: Forms) -> Derivation | None:
    """Return a stated figure that has the claim's digits, with another point or scale word."""
    numeral = claim.numeral
    for quantity, written in forms:
        is_a_count = claim.quantity.noun and quantity.unit in CURRENCIES  # `12 jobs` is no money.
        is_alike = same_unit(quantity.unit, numeral.unit) or not (numeral.unit or is_a_count)
        if not (
            quantity.is_stated
            and quantity.is_amount
            and is_alike
            and numeral.figure
            and numeral.kind == "cardinal"
        ):
            continue
        for form in reversed(written):
            ratio, same_scale = form.figure / numeral.figure, form.scale == numeral.scale
            has_point = form.rounding == "exact" and "." in form.text + numeral.digits
            if ratio in (10, Fraction(1, 10)) and same_scale and has_point:
                return form
            is_written = quantity.origin.digits or quantity.quantity > 1
            if ratio == 1 and not same_scale and form.rounding != "truncate" and is_written:
                return form
    return None


def best_guess(finding: Finding) -> str | None:
    """Return the likeliest right numeral, or None if other words would have to change too."""
    claim, right = finding.claim, finding.right
    if not (right and _is_of_its_kind(claim, right) and _reads_well(claim, right)):
        return None
    return _spelled(claim.numeral, right, is_title_case(claim.headline))


def correction(finding: Finding, article: Article) -> str | None:
    """Return the best guess, only if the article leaves no doubt of it."""
    right = finding.right if finding.is_clear else None
    is_sure = right and not _may_hide_a_scale(right, finding.claim, article)
    claim = finding.claim
    if right and right.is_stated and portion_of(claim.before, claim.after) == "in all":
        said = article.quantity(right.origin)  # One part is no correction of a total.
        is_whole = portion_of(said.before, said.after) == "in all" or said.is_in_a_table
        is_sure = is_sure and (is_whole or finding.is_rescaled)
    return best_guess(finding) if is_sure else None


def with_numerals(headline: str, replacements: Mapping[Numeral, str]) -> str:
    """Return the headline with some numerals replaced."""
    for old in sorted(replacements, key=lambda numeral: -numeral.start):
        headline = headline[: old.start] + replacements[old] + headline[old.end :]
    return headline


def _may_hide_a_scale(right: Derivation, claim: Claim, article: Article) -> bool:
    """Return whether the article's figure may have an unread scale, such as `(in millions)`."""
    origin = right.origin
    if _UNREAD_SCALE.match(article.text, origin.end):
        return True
    if origin.scale > 1 or claim.quantity.amount < _FAR_LARGER * right.size:
        return False
    # A table's scale is often stated far from it, or not at all.
    return right.scale == 1 or bool(article.cell_of(origin) or _SCALE_NOTE.search(article.text))


def _is_of_its_kind(claim: Claim, right: Derivation) -> bool:
    claimed, origin = claim.numeral, right.origin
    if not claim.is_figure or any(n.range_end or n.part or n.ceiling for n in (claimed, origin)):
        return False
    if claimed.kind == "year":
        return right.is_year and len(claimed.digits) == len(right.text)
    is_same_rank = claimed.is_rank == origin.is_rank or not right.is_stated
    is_converted = converts(claimed.unit, right.unit) or converts(right.unit, claimed.unit)
    is_same_unit = (same_unit(claimed.unit, right.unit) and not is_converted) or (
        claimed.unit and not right.unit
    )
    is_an_age = right.unit == "year" and claim.slot.is_age
    is_same_money = claimed.currency in (None, origin.currency) or not origin.currency
    is_plain = right.is_amount and origin.kind != "fraction"
    return bool(is_plain and is_same_rank and (is_same_unit or is_an_age) and is_same_money)


def _reads_well(claim: Claim, right: Derivation) -> bool:
    """Return False if the result would be like `1 Years`, `a 8-Year Wait` or `Grows -2%`."""
    claimed = claim.numeral
    if right.origin.negative and claim.quantity.movement.role == "change":
        return False
    changes_number = (abs(claimed.value) == 1) != (abs(right.figure * right.scale) == 1)
    has_a_noun = re.match(
        r"(?i) (?!dead|killed|injured|hurt|missing|wounded|in\b)[a-z]", claim.after
    )
    if (changes_number and has_a_noun and not claimed.is_rank) or re.match(
        r"(?i)'?s\b", claim.after
    ):
        return False
    if article := _INDEFINITE.search(claim.before):
        return (len(article[1]) == 2) == bool(_SAID_WITH_A_VOWEL.match(right.text))
    return True


def _spelled(numeral: Numeral, right: Derivation, is_title: bool) -> str:
    """Spell the right value with the headline's own currency sign, `%` or inch mark."""
    if numeral.kind == "year":
        return re.sub(r"\d+", right.text, numeral.text, count=1)
    if numeral.scale == 1 and right.scale == 1000 <= right.figure:
        right = right.in_scale(10**6)  # `$48.2M`, where a table has 48,200 thousand.
    lead = re.match(r"(?:[-−–]|(?i:minus|negative)[- ])?(\D*?)[-−(]?\.?\d", numeral.text)
    sign = "-" if right.is_stated and right.origin.negative else ""
    mark = "".join(re.findall(r"""[%"”'’]$""", numeral.text))
    if right.scale == 1 or right.scale in LETTER_OF:
        figure = right.text.lstrip("-") + _scale(numeral, right)
    elif right.is_stated and (word := re.search(r"(?i)(?:lakh|crore)s?$", right.origin.text)):
        figure = f"{right.text} {word[0].title() if is_title else word[0]}"
    else:
        figure = right.in_scale(1).text
    if figure.isdigit() and (len(figure) > 4 or "," in numeral.digits):
        figure = f"{int(figure):,}"
    suffix = ordinal_suffix(figure) if numeral.is_rank else mark
    return sign + (lead[1] if lead else "") + figure + suffix


def _scale(numeral: Numeral, right: Derivation) -> str:
    """Spell a scale as the headline does: `million` for its `billion`, and `m` for its `bn`."""
    suffix = re.search(r"(?i)(?<=\d)[- ]?[a-z]+$|[- ][mb]illion$", numeral.text)
    if right.scale == 1 or not suffix or numeral.scale == 1:
        return LETTER_OF.get(right.scale, "")
    if right.scale == numeral.scale:
        return suffix[0]
    gap, word = re.split(r"(?=[A-Za-z])", suffix[0], maxsplit=1)
    if gap:
        name = next(name for name, size in SCALE_WORDS.items() if size == right.scale)
        return gap + (name.upper() if word.isupper() else name.title() if word.istitle() else name)
    letter = LETTER_OF[right.scale]
    return {"B": "bn", "T": "tn"}.get(letter, letter.lower()) if word.islower() else letter
