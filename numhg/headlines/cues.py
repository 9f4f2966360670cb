"""What a headline model is told before it writes, in training as in use."""

from collections.abc import Container

from mhnhg.folders.manifest import Cue
from numhg.metrics.numerals import official_numerals


def cue_for(learned: Container[Cue], is_plain: bool = False, figure: str = "") -> str:
    """`plain with 640`, or as much of that as the model has `learned`.

    A figure's cue is its digits alone, whichever way its currency and scale are spelled.
    """
    words = ["plain"] if is_plain and "plain" in learned else []
    if "figure" in learned and (digits := official_numerals(figure)):
        words += ["with", digits[0]]
    return " ".join(words)
