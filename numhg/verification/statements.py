"""Turning the rules' findings into the reader's input."""

import re
from collections.abc import Sequence, Set

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.derivations.rules import YEARS_SINCE
from calc.quantities.numerals import Numeral
from numhg.reader.passages import Grounding, Statement
from numhg.verification.arithmetic.wording import as_a_guess, figure_phrase, operands_phrase
from numhg.verification.findings import Finding

_EITHER = re.compile(r"(?i)[a-z]+ or [a-z]+")


def statement_of(article: Article, sentence: str, findings: Sequence[Finding]) -> Statement:
    """Return what the reader is asked about a sentence whose numerals have these findings."""
    derived = [(f, f.source) for f in findings if f.source and f.verdict != "unsupported"]
    said = {source.origin for f, source in derived if source.is_given and not f.calculation}
    sources = []
    for finding, source in derived:
        sources.append(_source(finding, source, said))
        if finding.calculation and finding.calculation.direction:
            said |= {operand.origin for operand in finding.calculation.operands}
    return Statement(article, sentence, sources)


def _source(finding: Finding, derivation: Derivation, said: Set[Numeral]) -> Grounding:
    """Return how to show the reader one numeral. A calculation's operands replace its figure.

    `said` has the article's figures that the sentence already gives, which are not repeated.
    """
    claim, calculation = finding.claim, finding.calculation
    if calculation and (operands := operands_phrase(calculation, said)):
        return Grounding(derivation, rewording=(figure_phrase(claim), operands))
    # A doubted `half` is read as the article's own `47%`, which the reader can place.
    if finding.is_a_guess or (claim.is_share and finding.verdict == "doubtful"):
        exact = calculation.result if calculation else derivation
        figure = as_a_guess(exact, claim)
        return Grounding(exact, figure, rewording=(figure_phrase(claim), figure))
    return Grounding(derivation, claim.numeral.text, _settled(finding, derivation))


def _settled(finding: Finding, derivation: Derivation) -> str:
    """Return what the reader cannot work out: that a growth of -2% is a fall, or a joint toll."""
    claim, movement = finding.claim, finding.claim.quantity.movement
    if finding.verdict != "supported":
        return ""
    if derivation.rule is YEARS_SINCE and claim.after.lower().startswith(" years ago"):
        return f"That was {claim.numeral.text} years ago."
    is_by_rule = finding.probability == 1
    is_a_loss = derivation.origin.negative and movement.direction == "down"
    is_a_move = bool(finding.calculation and finding.calculation.is_over_time)
    if movement.role == "change" and (is_a_loss or is_a_move):
        return f"So it {movement.word} {claim.numeral.text}."
    if (
        is_by_rule
        and derivation.rule.is_total
        and (either := _EITHER.search(claim.slot.filled("")))
    ):
        return f"So {claim.numeral.text} were {either[0].lower()}."
    return ""
