"""The verdict on a headline: the calculator's findings, joined with the reader's belief."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from calc.text.spacing import spaced
from numhg.reader.passages import Source, Statement, closest_sentence
from numhg.reader.reader import Reader
from numhg.verification import joining
from numhg.verification.checker import Checker
from numhg.verification.claims import statement_spans
from numhg.verification.findings import Finding
from numhg.verification.statements import statement_of
from numhg.verification.verdicts import NumeralCheck, Verification, worst

_BELIEVES, _DISBELIEVES = 0.5, 0.0  # In log odds, for a correction and for what it replaces.


@dataclass(frozen=True)
class _Ruling:
    """On one sentence. A headline is one, and a summary has several."""

    support: float
    is_flagged: bool
    reason: str
    checks: list[NumeralCheck]


class Judge:
    """Judges any number of headlines against one article. With no reader, the rules decide."""

    def __init__(self, checker: Checker, reader: Reader | None) -> None:
        self.checker, self.reader, self.article = checker, reader, checker.article

    def verify(self, headline: str, corrects: bool = True) -> Verification:
        """Without `corrects`, the reader is spared the corrections, and none is offered."""
        checks = self.checker.check(headline)
        if not self.reader:
            return _by_the_rules(checks)
        text = spaced(headline).text
        pairs = list(zip(self.checker.findings(text), checks, strict=True))
        pairs = [(f, self._vetted(self.reader, f, check, corrects)) for f, check in pairs]
        return _by_the_weakest(list(self._rulings(self.reader, text, pairs)))

    def statements(self, headline: str) -> Iterator[Statement]:
        """What `verify` is sure to ask the reader, so that it can be read ahead."""
        self.checker.check(headline)  # It refuses a headline that cannot be checked.
        text = spaced(headline).text
        for start, end in statement_spans(text):
            inside = [
                f for f in self.checker.findings(text) if start <= f.claim.numeral.start < end
            ]
            if all(finding.verdict != "unsupported" for finding in inside):
                yield statement_of(self.article, text[start:end], inside)

    def _rulings(
        self, reader: Reader, text: str, pairs: Sequence[tuple[Finding, NumeralCheck]]
    ) -> Iterator[_Ruling]:
        for start, end in statement_spans(text):
            inside = [pair for pair in pairs if start <= pair[0].claim.numeral.start < end]
            findings, checks = [pair[0] for pair in inside], [pair[1] for pair in inside]
            if wrong := next((f for f in findings if f.verdict == "unsupported"), None):
                sources = [Source(wrong.source)] if wrong.source else []
                instead = Statement(self.article, text[start:end], sources)
                yield _Ruling(0.0, True, f"{wrong.reason}: “{closest_sentence(instead)}”", checks)
            else:
                statement = statement_of(self.article, text[start:end], findings)
                yield _read(reader, [statement], findings, checks, self.checker.threshold)

    def _vetted(
        self, reader: Reader, finding: Finding, check: NumeralCheck, corrects: bool
    ) -> NumeralCheck:
        if check.corrected_headline and not (corrects and self._is_true(reader, finding, check)):
            return _uncorrected(check)
        return check

    def _is_true(self, reader: Reader, finding: Finding, check: NumeralCheck) -> bool:
        """Whether the reader believes the corrected sentence, and disbelieves the original."""
        assert check.corrected_headline
        claim, at = finding.claim, finding.claim.numeral.start
        original, corrected = claim.headline, spaced(check.corrected_headline).text
        start, end = next(span for span in statement_spans(original) if at < span[1])
        new_end = end + len(corrected) - len(original)
        findings = [
            f for f in self.checker.findings(corrected) if start <= f.claim.numeral.start < new_end
        ]
        mended = statement_of(self.article, corrected[start:new_end], findings)
        log_odds = reader.read(mended)
        support = joining.support(
            joining.terms(log_odds, findings), reader.weights or joining.PRIOR
        )
        if log_odds < _BELIEVES or support < self.checker.threshold:
            return False
        if finding.is_rescaled:  # Scale is the calculator's to judge.
            return True
        as_written = statement_of(self.article, original[start:end], [finding])
        faulty = replace(as_written, sources=[*as_written.sources, *mended.sources])
        return support >= joining.SURE and reader.glance(faulty) < _DISBELIEVES


def read_ahead(reader: Reader | None, headlines: Iterable[tuple[Judge, str]]) -> None:
    """So that headlines which are judged one by one still share the reader's batches."""
    if reader:
        reader.read_ahead(chain(*(judge.statements(headline) for judge, headline in headlines)))


def verify_across(
    sentence: str, numerals: Sequence[tuple[Checker, Finding, NumeralCheck]], reader: Reader | None
) -> Verification:
    """One sentence whose numerals were checked in different articles."""
    findings = [finding for _, finding, _ in numerals]
    checks = [check for *_, check in numerals]
    if not reader:
        return _by_the_rules(tuple(checks))
    checks = [
        _uncorrected(check) for check in checks
    ]  # No one article could bear a correction out.
    if wrong := next((finding for finding in findings if finding.verdict == "unsupported"), None):
        return _by_the_weakest([_Ruling(0.0, True, wrong.reason or "", checks)])
    by_checker: dict[Checker, list[Finding]] = {}
    for checker, finding, _ in numerals:
        by_checker.setdefault(checker, []).append(finding)
    text, threshold = spaced(sentence).text, numerals[0][0].threshold
    statements = [
        statement_of(checker.article, text, there) for checker, there in by_checker.items()
    ]
    return _by_the_weakest([_read(reader, statements, findings, checks, threshold)])


def _by_the_rules(checks: tuple[NumeralCheck, ...]) -> Verification:
    reason = next((check.reason for check in checks if check.reason), None)
    return Verification(worst(check.verdict for check in checks), checks, reason=reason)


def _by_the_weakest(rulings: Sequence[_Ruling]) -> Verification:
    weakest = min(rulings, key=lambda ruling: (not ruling.is_flagged, ruling.support))
    checks = tuple(check for ruling in rulings for check in ruling.checks)
    verdict = worst(check.verdict for check in checks)
    if weakest.is_flagged and verdict != "unsupported":
        verdict = "doubtful"
    return Verification(verdict, checks, (), weakest.support, weakest.reason)


def _read(
    reader: Reader,
    statements: Sequence[Statement],
    findings: list[Finding],
    checks: list[NumeralCheck],
    threshold: float,
) -> _Ruling:
    terms = joining.terms(reader.read(*statements), findings)
    support = joining.support(terms, reader.weights or joining.PRIOR)
    quote = " ".join(f"“{closest_sentence(statement)}”" for statement in statements)
    if support >= threshold:
        return _Ruling(support, False, f"the article says: {quote}", list(map(_passed, checks)))
    if doubts := [check.reason for check in checks if check.reason]:
        return _Ruling(support, True, f"{doubts[0]}: {quote}", checks)
    weakest = min(checks, key=lambda check: check.probability, default=None)
    doubted = [_doubted(check) if check is weakest else check for check in checks]
    return _Ruling(support, True, f"the article does not seem to say this: {quote}", doubted)


def _uncorrected(check: NumeralCheck) -> NumeralCheck:
    return replace(check, suggestion=None, corrected_headline=None)


def _passed(check: NumeralCheck) -> NumeralCheck:
    return replace(
        check, verdict="supported", reason=None, suggestion=None, corrected_headline=None
    )


def _doubted(check: NumeralCheck) -> NumeralCheck:
    reason = "the article gives this figure, but does not seem to say this of it"
    return replace(check, verdict="doubtful", reason=reason)
