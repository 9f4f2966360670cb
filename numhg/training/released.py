"""The excerpts of the first release, which its checkpoints need in order to resume.

They were chosen by the gold headline and formula. No new run learns from them.
"""

import re

from calc.text.dates import find_dateline
from numhg.training.tasks import Fields, Window


def guided_window(row: Fields, tokens: int) -> Window:
    """With the headline's words, and the places where the formula's operands first occur."""
    article = row.get("news", "")
    dateline = find_dateline(article)
    operands = re.findall(r"(?<=Trans\()[^()]+|\d(?:[\d,.]*\d)?", row.get("calculation", ""))
    patterns = [
        re.compile(rf"(?<![\w,.]){re.escape(operand.strip())}(?![,.]?\d)", re.IGNORECASE)
        for operand in operands
    ]
    found = (pattern.search(article, dateline.end if dateline else 0) for pattern in patterns)
    return Window(tokens, row.get("headline", ""), [match.start() for match in found if match])
