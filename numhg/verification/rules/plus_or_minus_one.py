"""A count with one added or taken away: the article's words must give that one."""

import re

from calc.article import Article
from calc.derivations import rules
from calc.derivations.derivation import Derivation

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
    """`Three neighbours and his wife` are four, but `two died` gives no three."""
    if derived.rule not in (rules.ONE_MORE, rules.ONE_FEWER):
        return False
    before, after = article.before(derived.origin, 60), article.after(derived.origin, 100)
    if derived.rule is rules.ONE_FEWER:
        return not (_INCLUDES_ONE.match(after) or _ONE_OF.search(before))
    is_joined = _ONE_BEFORE.search(before) or _ONE_AFTER.match(after)
    return not (is_joined or _OTHERS.match(after) or _ALREADY.search(before))
