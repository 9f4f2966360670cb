"""Whether a computed value may support a claim, or only equals it by coincidence.

Enough arithmetic derives any number from any article. So the claim's words must call for the
operation, and the operands must be about the claim's subject.
"""

import re
from collections.abc import Callable
from fractions import Fraction

from calc.article import Article
from calc.derivations import rules
from calc.derivations.arithmetic import earlier_of
from calc.derivations.derivation import Derivation
from calc.quantities.currencies import CURRENCIES
from calc.quantities.directions import DIRECTION_OF
from calc.quantities.numerals import Numeral
from calc.quantities.units import SHARES
from numhg.ranking.features.context import stems
from numhg.ranking.topics import topics_in, words_of
from numhg.verification.claims import Claim

_COMPARING = re.compile(
    r"(?i)\b(?:by|than|new|extra|additional|others?|short|over|under|off|ahead|behind|apart|gap"
    r"|margin|leads?|trails?|differ\w+|change|swing|left|remain\w*|still|surviv\w+|sav\w+|later"
    r"|earlier|early|late|older|younger|junior|senior)\b"
)
_PART_OF_A_WHOLE = re.compile(r"\b(?:of|including|among|not|only|but|instead)\b")
_IN_A_RATIO = re.compile(r"(?i)\b(?:in|out of|of)(?: every)?[- ]$")
_RATIO_FOLLOWS = re.compile(r"(?i)[- ](?:in|out of|of)[- ](?:every )?\w")
_AGO = re.compile(r"(?i) \w+ ago\b")
_AGE_BEFORE = re.compile(r"(?:[A-Z][a-z]+, |\bage[ds]? (?:\d+,? (?:and |to )?)*)$")
_AGE_AFTER = re.compile(r"[,.;]| and \d|$")


def is_coincidence(claim: Claim, value: Derivation, article: Article) -> bool:
    """Return whether nothing but its size ties a computed value to the claim."""
    if value.is_stated:
        return False
    if lacks_its_constant(value, article):
        return True
    is_called_for = _CALLED_FOR.get(value.rule)
    if is_called_for and not is_called_for(claim, value, article):
        return True
    is_arithmetic = value.rule.is_total or value.rule.is_change
    return is_arithmetic and not _is_on_the_subject(claim, value, article)


def _names_the_unit(claim: Claim, value: Derivation, _: Article) -> bool:
    """Return whether the claim gives a unit. An age or an anniversary implies years."""
    implies_years = claim.slot.is_age or claim.numeral.is_rank
    return bool(claim.quantity.unit) or (value.unit == "year" and implies_years)


def _spans_the_right_years(claim: Claim, value: Derivation, article: Article) -> bool:
    end = max(numeral.value for numeral in value.evidence)
    return _names_the_unit(claim, value, article) and may_count_to(end, claim, article)


def may_count_to(year: Fraction, claim: Claim, article: Article) -> bool:
    """Return whether a claim's span may end in this year. `Ago` counts to the latest one."""
    if not _AGO.match(claim.after):
        return True
    years = [article.year] if article.year else [n for n in article.numerals if n.kind == "year"]
    return all(year >= other.value for other in years)


def _is_a_percentage(claim: Claim, *_: object) -> bool:
    return claim.quantity.unit in SHARES


def _is_a_ratio(claim: Claim, *_: object) -> bool:
    """Return whether the numeral is part of a ratio, such as `1 in 5`."""
    return bool(_IN_A_RATIO.search(claim.before) or _RATIO_FOLLOWS.match(claim.after))


def _is_a_multiple(claim: Claim, *_: object) -> bool:
    return claim.quantity.unit == "times" or bool(re.match(r"(?i)-?fold|x\b", claim.after))


def _speaks_of_a_change(claim: Claim) -> bool:
    words = claim.before + claim.after
    has_a_direction = not DIRECTION_OF.keys().isdisjoint(re.findall(r"[a-z]+", words.lower()))
    return bool(_COMPARING.search(words) or has_a_direction or claim.quantity.movement.role)


def _is_a_percent_change(claim: Claim, *_: object) -> bool:
    return _is_a_percentage(claim) and _speaks_of_a_change(claim)


def _compares(claim: Claim, value: Derivation, article: Article) -> bool:
    """Return whether the claim speaks of a change or a gap, or the article compares the two."""
    first, last = value.origin, value.evidence[-1]
    is_one_sentence = article.sentence_of(first) == article.sentence_of(last)
    is_part = is_one_sentence and _PART_OF_A_WHOLE.search(article.text, first.end, last.start)
    return _speaks_of_a_change(claim) or bool(is_part or earlier_of(first, last, article))


def _has_parts(claim: Claim, value: Derivation, article: Article) -> bool:
    """Return whether the operands are parts of a whole. A rate and last year's rate are not."""
    if value.unit not in SHARES:
        return True
    is_one_list = len(set(map(article.sentence_of, value.evidence))) == 1
    return is_one_list and not earlier_of(value.origin, value.evidence[-1], article)


_CALLED_FOR: dict[rules.Rule, Callable[[Claim, Derivation, Article], bool]] = {
    rules.CONVERSION: _names_the_unit,
    rules.MEASURE: _names_the_unit,
    rules.YEARS_SINCE: _names_the_unit,
    rules.YEARS_BETWEEN: _spans_the_right_years,
    rules.TIME_SINCE: _names_the_unit,
    rules.PERCENTAGE: _is_a_percentage,
    rules.COMPLEMENT: _is_a_percentage,
    rules.CHANGE: _is_a_percent_change,
    rules.ONE_IN: _is_a_ratio,
    rules.RATIO: _is_a_multiple,
    rules.DIFFERENCE: _compares,
    rules.SUM: _has_parts,
}


def _is_on_the_subject(claim: Claim, value: Derivation, article: Article) -> bool:
    """Return whether the operands concern the claim. A count is never made from people's ages."""
    if not claim.quantity.unit and any(_is_an_age(numeral, article) for numeral in value.evidence):
        return False
    # A total of money is often named in quite other words than its parts: damages, a bill.
    is_money_in_all = value.rule.is_total and value.unit in CURRENCIES
    return is_money_in_all or shares_a_subject(claim, value.evidence, article)


def shares_a_subject(claim: Claim, operands: tuple[Numeral, ...], article: Article) -> bool:
    """Return whether an operand is in the lead, or in a sentence that shares a word or a topic."""
    indices = set(map(article.sentence_of, operands))
    claimed = words_of(f"{claim.before} {claim.after}")
    given = words_of(" ".join(article.text[slice(*article.sentences[at])] for at in indices))
    shared = set(stems(claimed)) & set(stems(given)) or topics_in(claimed) & topics_in(given)
    return 0 in indices or bool(shared)


def _is_an_age(numeral: Numeral, article: Article) -> bool:
    """Return whether the numeral is an age, as in `Marie, 80,` or `ages 8 and 12`."""
    before, after = article.before(numeral, 30), article.after(numeral, 8)
    return bool(_AGE_BEFORE.search(before) and _AGE_AFTER.match(after))


_JOINS = r"(?:and|plus|along with|together with|as well as|in addition to|besides)"
_ONE_BEFORE = re.compile(rf"(?i)\b(?:{_JOINS}|with|after|joins?|joined)(?: [\w'’-]+){{0,3}} $")
_ONE_AFTER = re.compile(
    rf"(?: [\w'’-]+){{0,6}},? (?:{_JOINS} (?:then |also )?(?:\w+ed )?"
    r"(?:an?(?! (?:second|third|\w+th)\b)|the|his|her|their|its|\w+self|[A-Z]\w+)\b"
    r"|(?:before|then)(?: \w+){1,4} (?:\w+self|h(?:is|er) own life))"
)
_OTHERS = re.compile(r"(?i)(?: \w+)? (?:others?|more|previous|earlier|prior|already)\b")
_ALREADY = re.compile(r"(?i)\b(?:already|previously|other|previous)(?: \w+){0,2} $")
_INCLUDES_ONE = re.compile(
    r"(?i)(?: [\w'’-]+){0,8},? ?[—(]?(?:including|among them|one of (?:them|whom))\b(?! \d)"
)
_ONE_OF = re.compile(r"(?i)\b(?:one of|among)(?: \w+){0,2} $")


def lacks_its_constant(derived: Derivation, article: Article) -> bool:
    """Return whether a count gains or loses a one that the article's words do not give.

    `Three neighbours and his wife` are four, but `two died` cannot give three.
    """
    if derived.rule not in (rules.ONE_MORE, rules.ONE_FEWER):
        return False
    before, after = article.before(derived.origin, 60), article.after(derived.origin, 100)
    if derived.rule is rules.ONE_FEWER:
        return not (_INCLUDES_ONE.match(after) or _ONE_OF.search(before))
    is_joined = _ONE_BEFORE.search(before) or _ONE_AFTER.match(after)
    return not (is_joined or _OTHERS.match(after) or _ALREADY.search(before))
