"""Which of a headline's numerals claim something."""

import re

from calc.numerals import Numeral, find_numerals
from numhg.ranking.topics import fate

_DETERMINER = re.compile(
    r"(?i)\b(?:no|any|every|some|this|that|the|which|each|last|next|new|big|good|bad|loved|little"
    r"|another|only|as|for|day|on)[- ]$"
)
_IDIOM = re.compile(
    r"(?i)first\b|second[- ](?:chance|thought|look|guess|hand|coming|wind|nature|life|amendment)"
    r"|third[- ](?:party|world|rail)|zero[- ](?:tolerance|in|hour)|half(?! of| an?\b| the)"
    r"|(?:hundred|thousand|million|billion|trillion|dozen)\b"
)


def claims(headline: str) -> list[Numeral]:
    """Every numeral but the pronoun `one`, idioms like `first lady`, and hints like `both`."""
    found = {n.start: n for n in reversed(find_numerals(headline)) if _is_claim(headline, n)}
    return sorted(found.values(), key=lambda numeral: numeral.start)


def _is_claim(headline: str, numeral: Numeral) -> bool:
    if any(character.isnumeric() for character in numeral.text):
        return True
    before, after = headline[: numeral.start], headline[numeral.end :]
    if numeral.kind == "implied" or _IDIOM.match(headline, numeral.start):
        return False
    if numeral.text.lower() != "one":
        return True
    if _DETERMINER.search(before):
        return False
    if re.match(r"(?i) (?:in|out of) ", after):
        return bool(find_numerals(after[:16]))
    is_count = numeral.unit not in (None, "day") or fate(before, after) is not None
    return is_count and not re.match(r"(?i) of\b", after)
