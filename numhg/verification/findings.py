"""What a check found about one claim."""

from dataclasses import dataclass
from typing import Literal

from calc.derivations.calculations import Calculation
from calc.derivations.derivation import Derivation
from numhg.verification.claims import Claim

Verdict = Literal["supported", "doubtful", "unsupported"]


@dataclass(frozen=True)
class Finding:
    claim: Claim
    verdict: Verdict
    source: Derivation | None = None
    """What supports the claim; for an unsupported one, what the article gives instead."""
    reason: str | None = None
    probability: float = 0.0
    right: Derivation | None = None
    """The best guess at what belongs in its place."""
    is_clear: bool = False
    """Whether the article has that one figure for this thing, and no other."""
    is_rescaled: bool = False
    """Whether that figure is the claim's own, with its point or its scale word elsewhere."""
    calculation: Calculation | None = None
    """The operation and operands of a source that the claim's words called for."""
    alternatives: tuple["Finding", ...] = ()
    """Other places that give the figure, which the reader may prefer."""
    is_a_guess: bool = False
    """The source is not the claim's figure, but what may belong in its place."""


def supported(claim: Claim, source: Derivation, probability: float = 1.0) -> Finding:
    return Finding(claim, "supported", source, probability=probability)


def unsupported(claim: Claim, reason: str, instead: Derivation | None = None) -> Finding:
    return Finding(claim, "unsupported", instead, reason)
