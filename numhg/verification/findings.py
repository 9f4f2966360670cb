"""What a check found about one claim."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from calc.derivations.calculations import Calculation
from calc.derivations.derivation import Derivation
from numhg.verification.claims import Claim

Verdict = Literal["supported", "doubtful", "unsupported"]


@dataclass(frozen=True)
class Finding:
    """The rules' verdict on one claim, with its evidence."""

    claim: Claim
    verdict: Verdict
    source: Derivation | None = None
    """The derivation that supports the claim or, if it is unsupported, what the article gives
    instead."""
    reason: str | None = None
    probability: float = 0.0
    right: Derivation | None = None
    """The best guess at the right value."""
    is_clear: bool = False
    """Whether `right` is the article's only figure for this thing."""
    is_rescaled: bool = False
    """Whether `right` has the claim's digits, with another decimal point or scale word."""
    calculation: Calculation | None = None
    """The operation and operands of a source that the claim's words called for."""
    alternatives: tuple["Finding", ...] = ()
    """Other places that give the figure, which the reader may prefer."""
    is_a_guess: bool = False
    """Whether `source` is a candidate for the right value, and not the claim's own figure."""
    rule: str = field(default="", compare=False)
    """The name of the rule that decided the verdict."""


MaybeFinding = TypeVar("MaybeFinding", Finding, Finding | None)


def named(rule: str, finding: MaybeFinding) -> MaybeFinding:
    """Put a rule's name on its finding, before any more specific name that the finding has."""
    if finding is None:
        return None
    return replace(finding, rule=f"{rule}: {finding.rule}" if finding.rule else rule)


def supported(claim: Claim, source: Derivation, probability: float = 1.0) -> Finding:
    """Return a finding that `source` supports the claim."""
    return Finding(claim, "supported", source, probability=probability)


def unsupported(claim: Claim, reason: str, instead: Derivation | None = None) -> Finding:
    """Return a finding that the claim is wrong, with what the article gives `instead`."""
    return Finding(claim, "unsupported", instead, reason)
