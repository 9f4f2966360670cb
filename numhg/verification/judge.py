"""The verdict on a whole headline, which combines the rules with the reader."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain

from calc.text.normalizing import MappedText, normalize
from numhg.options import MIN_SUPPORT
from numhg.reader.passages import Statement
from numhg.reader.reader import Reader
from numhg.verification.checker import Checker
from numhg.verification.claims import statement_spans
from numhg.verification.ruling import CheckedNumeral, Ruling, Sentence, rule_on
from numhg.verification.settings import SETTINGS
from numhg.verification.statements import statement_of
from numhg.verification.verdicts import NumeralCheck, Verification, Words, worst
from numhg.verification.vetting import with_best_derivations, with_right_values


class Judge:
    """Judges any number of headlines against one article. With no reader, the rules decide.

    For a draft, `context` has the terms that count as on the subject besides the article's own.
    """

    def __init__(
        self,
        checker: Checker,
        reader: Reader | None,
        threshold: float = MIN_SUPPORT,
        context: Set[str] = frozenset(),
    ) -> None:
        self.checker, self.reader, self.threshold = checker, reader, threshold
        self._context = context

    def verify(self, headline: str, in_full: bool = True) -> Verification:
        """Judge the headline. Without `in_full`, skip the corrections and the words in doubt."""
        if not (reader := self.reader):
            return _by_the_rules(self.checker.check(headline))
        rulings, mapped = [], normalize(headline)
        for sentence in self.sentences(headline):
            sentence = with_best_derivations(sentence, reader, self.threshold)
            if not (in_full and self._has_a_true_correction(reader, sentence)):
                sentence = replace(sentence, numerals=list(map(_uncorrected, sentence.numerals)))
            rulings.append(self._ruling(reader, sentence, mapped.text, in_full))
        return _by_the_weakest(rulings, mapped)

    def verify_across(
        self, sentence: str, numerals: Sequence[CheckedNumeral], in_full: bool
    ) -> Verification:
        """Judge one sentence whose numerals were checked in different articles."""
        if not (reader := self.reader):
            return _by_the_rules(tuple(numeral.check for numeral in numerals))
        # No single article could confirm a correction, so none is offered.
        mapped, uncorrected = normalize(sentence), list(map(_uncorrected, numerals))
        whole = Sentence(mapped.text, 0, self.checker.article, uncorrected, self._context)
        whole = with_best_derivations(whole, reader, self.threshold)
        return _by_the_weakest([self._ruling(reader, whole, mapped.text, in_full)], mapped)

    def _ruling(self, reader: Reader, sentence: Sentence, whole: str, in_full: bool) -> Ruling:
        ruling = rule_on(sentence, reader, self.threshold, in_full)
        if in_full and ruling.is_flagged:
            return with_right_values(ruling, sentence, reader, whole)
        return ruling

    def statements(self, headline: str) -> Iterator[Statement]:
        """Yield what `verify` is sure to ask the reader, so that it can be read ahead."""
        for sentence in self.sentences(headline):
            if all(finding.verdict != "unsupported" for finding in sentence.findings):
                yield from sentence.statements

    def sentences(self, headline: str) -> Iterator[Sentence]:
        """Yield the parts of a headline that are judged apart, each with its checked numerals."""
        checks, text = self.checker.check(headline), normalize(headline).text
        article = self.checker.article
        numerals = [
            CheckedNumeral(article, finding, check, self.checker.worksheet(finding.claim))
            for finding, check in zip(self.checker.findings(text), checks, strict=True)
        ]
        for start, end in statement_spans(text):
            inside = [n for n in numerals if start <= n.finding.claim.numeral.start < end]
            yield Sentence(text[start:end], start, article, inside, self._context)

    def _has_a_true_correction(self, reader: Reader, sentence: Sentence) -> bool:
        """Return whether the reader is sure of the corrected sentence, and doubts the original."""
        if not (corrected := [n for n in sentence.numerals if n.check.corrected_headline]):
            return False
        headline = corrected[0].check.corrected_headline or ""
        mended = [other for other in self.sentences(headline) if other.start <= sentence.start][-1]
        if mended.support(reader) < max(SETTINGS.support_to_publish, self.threshold):
            return False
        if all(numeral.finding.is_rescaled for numeral in corrected):
            return True  # The calculator judges scales, and the reader does not.
        as_written = statement_of(sentence.article, sentence.text, sentence.findings)
        sources = [*as_written.sources, *mended.statements[0].sources]
        return reader.read_short(replace(as_written, sources=sources)) < 0


def read_ahead(reader: Reader | None, headlines: Iterable[tuple[Judge, str]]) -> None:
    """Let headlines that are judged one by one still share the reader's batches."""
    if reader:
        reader.read_ahead(chain(*(judge.statements(headline) for judge, headline in headlines)))


def _by_the_rules(checks: tuple[NumeralCheck, ...]) -> Verification:
    reason = next((check.reason for check in checks if check.reason), None)
    return Verification(worst(check.verdict for check in checks), checks, reason=reason)


def _by_the_weakest(rulings: Sequence[Ruling], mapped: MappedText) -> Verification:
    weakest = min(rulings, key=lambda ruling: (not ruling.is_flagged, ruling.support))
    checks = tuple(check for ruling in rulings for check in ruling.checks)
    verdict = worst(check.verdict for check in checks)
    if weakest.is_flagged and verdict != "unsupported":
        verdict = "doubtful"
    words = tuple(Words(*mapped.span(*span)) for ruling in rulings for span in ruling.doubted)
    return Verification(verdict, checks, (), weakest.support, weakest.reason, words)


def _uncorrected(numeral: CheckedNumeral) -> CheckedNumeral:
    """Withdraw a correction, and any evidence that only the correction rested on."""
    evidence = numeral.check.evidence if numeral.finding.source else ()
    check = replace(numeral.check, evidence=evidence, suggestion=None, corrected_headline=None)
    return numeral._replace(check=check)
