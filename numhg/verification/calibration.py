"""The logistic model that combines the reader's score and the ranker's into `support`.

A reader's manifest holds the weights.
"""

import math
from collections.abc import Mapping, Sequence

from numhg.verification.findings import Finding
from numhg.verification.settings import SETTINGS

CalibrationFeatures = dict[str, float]
# Fitting starts from these weights, and a reader that has none of its own uses them.
PRIOR = {"reader": 1.0, "ranker": 0.5, "numerals": 1.5, "no_numerals": 2.0}


def features(reader_log_odds: float, findings: Sequence[Finding]) -> CalibrationFeatures:
    """Return the logistic model's inputs. `findings` are the calculator's on the same sentence."""
    if not findings:
        return {"reader": reader_log_odds, "no_numerals": 1.0}
    weakest = max(SETTINGS.min_ranker_probability, min(finding.probability for finding in findings))
    return {"reader": reader_log_odds, "ranker": math.log(weakest), "numerals": 1.0}


def log_odds(
    reader_log_odds: float, findings: Sequence[Finding], weights: Mapping[str, float]
) -> float:
    """Return the log odds that the sentence is true, if true and false ones are equally common."""
    values = features(reader_log_odds, findings)
    return sum((weights or PRIOR).get(name, 0.0) * value for name, value in values.items())
