"""The reader's opinion and the calculator's, as one probability. A reader holds the weights."""

import math
from collections.abc import Mapping, Sequence

from numhg.verification.findings import Finding

Terms = dict[str, float]
# Where fitting starts from, and what a reader that has no weights of its own is used with.
PRIOR = {"reader": 1.0, "ranker": 0.5, "numerals": 1.5, "no_numerals": 2.0}
# The support needed by what numhg writes itself: a generated headline, or a correction.
SURE = 0.85
_LEAST = 0.001  # For a numeral that a rule doubts.


def terms(reader_log_odds: float, findings: Sequence[Finding]) -> Terms:
    """Return the logistic model's inputs. `findings` are the calculator's on the same sentence."""
    if not findings:
        return {"reader": reader_log_odds, "no_numerals": 1.0}
    weakest = max(_LEAST, min(finding.probability for finding in findings))
    return {"reader": reader_log_odds, "ranker": math.log(weakest), "numerals": 1.0}


def log_odds(
    reader_log_odds: float, findings: Sequence[Finding], weights: Mapping[str, float]
) -> float:
    """Return the log odds that the sentence is true, if true and false ones are equally common."""
    values = terms(reader_log_odds, findings)
    return sum((weights or PRIOR).get(name, 0.0) * value for name, value in values.items())
