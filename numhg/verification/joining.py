"""The reader's opinion and the calculator's, as one probability. A reader holds the weights."""

import math
from collections.abc import Mapping, Sequence

from numhg.reader.reader import probability
from numhg.verification.findings import Finding

Terms = dict[str, float]
# Where fitting starts from, and what a reader that has none of its own is used with.
PRIOR = {"reader": 1.0, "ranker": 0.5, "numerals": -1.0, "no_numerals": 0.0}
# `verify`'s threshold is for editors' headlines, of which nearly all are true. What numhg writes
# itself needs this much. On held-out rows it loses a sixth of the true, and most of the false.
SURE = 0.88
_LEAST = 0.001  # For a numeral that a rule doubts.


def terms(log_odds: float, findings: Sequence[Finding]) -> Terms:
    """`log_odds` is the reader's, and `findings` are the calculator's on the same sentence."""
    if not findings:
        return {"reader": log_odds, "no_numerals": 1.0}
    weakest = max(_LEAST, min(finding.probability for finding in findings))
    return {"reader": log_odds, "ranker": math.log(weakest), "numerals": 1.0}


def support(values: Terms, weights: Mapping[str, float]) -> float:
    return probability(sum(weights.get(name, 0.0) * value for name, value in values.items()))
