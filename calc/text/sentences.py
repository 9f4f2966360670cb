"""Sentence boundaries in news text."""

import re

# A full stop after a title, a month, an initial or a dotted acronym ends no sentence. The
# opening lookahead only saves time.
_BOUNDARY = re.compile(
    r"""(?=[A-Zvap.!?\n])(?:(?P<abbreviation>\b(?:Mrs?|Ms|Dr|St|Jr|Sr|Gov|Sen|Rep|Gen|Lt|Col|Sgt|Capt|Rev|Prof|Mt|Ft|No
            |vs?|Rs|Ltd|Inc|Corp|Co|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec|JAN|FEB|AUG|SEPT?|OCT|NOV|DEC
            |[A-Z]|[ap]\.m)\.)
        | [.!?]["'”’)]{0,3}\s+(?=["'“‘(]?[A-Z0-9$£€])
        | \n\s*\n\s*)""",
    re.VERBOSE,
)


def sentence_spans(text: str, start: int = 0) -> list[tuple[int, int]]:
    """Adjacent (start, end) spans that cover `text[start:]`."""
    ends = [m.end() for m in _BOUNDARY.finditer(text, start) if not m["abbreviation"]]
    if not ends or ends[-1] < len(text):
        ends.append(len(text))
    return list(zip([start, *ends], ends, strict=False))
