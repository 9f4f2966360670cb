"""Each of a draft's sentences, with every numeral checked in the source that suits it best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from calc.article import read_article
from calc.errors import InputError
from numhg.reader.reader import Reader
from numhg.verification.claims import claims
from numhg.verification.drafts.disagreements import Disagreement, disagreements
from numhg.verification.drafts.opinions import Opinion, best_for_each_numeral, opinions_on
from numhg.verification.judge import Judge, read_ahead, verify_across
from numhg.verification.verdicts import Verification

_MOST_READINGS = 3  # Among enough sources, one would get a false sentence past the reader.


@dataclass(frozen=True, kw_only=True)
class SentenceVerification(Verification):
    """`draft[start:end]` is `headline`, and its numerals' offsets count from `start`."""

    headline: str
    start: int
    end: int
    disagreements: tuple[Disagreement, ...] = ()


def verify_sentences(
    draft: str, judges: Mapping[str, Judge], reader: Reader | None, warnings: tuple[str, ...]
) -> list[SentenceVerification]:
    spans, results = list(_with_numerals(draft)), []
    opinions: dict[str, Mapping[str, Sequence[Opinion]]] = {}
    refusals: dict[str, str] = {}
    for sentence, _, _ in spans:
        try:
            opinions[sentence] = opinions_on(sentence, judges)
        except InputError as error:  # It is too long. The other sentences are still checked.
            refusals[sentence] = str(error).replace("the headline", "the sentence")
    read_ahead(reader, _first_readings(opinions))
    for sentence, start, end in spans:
        in_place = partial(SentenceVerification, headline=sentence, start=start, end=end)
        if sentence in refusals:
            reason = f"this was not checked: {refusals[sentence]}"
            results.append(in_place("doubtful", (), reason=reason))
        elif any((by_source := opinions[sentence]).values()):
            result, chosen = _verify(sentence, by_source)
            disputes = tuple(disagreements(result, chosen, by_source))
            notes = tuple(f"the sources disagree on {d.numeral}: {d.reason}" for d in disputes)
            results.append(
                in_place(
                    result.verdict,
                    result.numerals,
                    (*warnings, *notes),
                    result.support,
                    result.reason,
                    result.doubted_words,
                    disagreements=disputes,
                )
            )
    return results


def _first_readings(
    opinions: Mapping[str, Mapping[str, Sequence[Opinion]]],
) -> Iterator[tuple[Judge, str]]:
    """The sentences whose numerals all have one best source."""
    for sentence, by_source in opinions.items():
        chosen = best_for_each_numeral(by_source)
        if len({opinion.source for opinion in chosen}) == 1:
            yield chosen[0].judge, sentence


def _with_numerals(draft: str) -> Iterator[tuple[str, int, int]]:
    try:
        article = read_article(draft, title=None)
    except InputError as error:
        raise InputError(f"'draft': {error}") from None
    if not article.text.strip():
        raise InputError("'draft' is empty")
    if article.is_cut:
        raise InputError(
            f"'draft' has more than {len(article.numerals):,} numerals: check it in parts"
        )
    for start, end in article.sentences:
        text = article.text[start:end]
        if text.strip() and claims(text.strip()):
            first, last = end - len(text.lstrip()), start + len(text.rstrip())
            _, start, end = article.source.span(first, last)
            yield draft[start:end], start, end


def _verify(
    sentence: str,
    by_source: Mapping[str, Sequence[Opinion]],
) -> tuple[Verification, Sequence[Opinion]]:
    """The first choice of sources that passes, or else the likeliest."""
    tried = []
    for chosen in _choices(by_source)[:_MOST_READINGS]:
        if len({opinion.source for opinion in chosen}) == 1:
            result = chosen[0].judge.verify(sentence)
        else:
            pairs = [(opinion.judge, opinion.finding, opinion.check) for opinion in chosen]
            result = verify_across(sentence, pairs)
        named = tuple(
            replace(check, evidence=opinion.named(check.evidence))
            for check, opinion in zip(result.numerals, chosen, strict=True)
        )
        tried.append((replace(result, numerals=named), chosen))
        if not result.flagged:
            return tried[-1]
    return tried[0]


def _choices(by_source: Mapping[str, Sequence[Opinion]]) -> list[Sequence[Opinion]]:
    """Each numeral's best source, and then each other source that gives all of the numerals."""
    best = best_for_each_numeral(by_source)
    whole = [
        opinions
        for opinions in by_source.values()
        if opinions and opinions != best and all(opinion.is_given for opinion in opinions)
    ]
    return [best, *sorted(whole, key=lambda opinions: -sum(o.nearness for o in opinions))]
