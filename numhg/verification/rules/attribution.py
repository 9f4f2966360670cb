"""Whether a number belongs to the thing that the headline gives it to.

The ranker weighs this too, but only as a tendency. These rules act where the article is explicit.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from calc.article import Article
from calc.derivations.arithmetic import earlier_of
from calc.derivations.derivation import Derivation
from calc.derivations.on_request import portion_of
from calc.derivations.rules import PRODUCT, SUM
from calc.quantities.nouns import counted, is_people, may_be_people
from calc.quantities.numerals import Numeral
from numhg.ranking.features.context import stems
from numhg.ranking.topics import FATES, fate, topics_in, words_of
from numhg.verification.claims import Claim
from numhg.verification.rules.periods import (
    CLAUSE_BREAK,
    claimed_length,
    claimed_period,
    clause_of,
    length_of,
    period_in,
)

_NEIGHBOURS = 6
_ROUGHLY = r"(?: (?:about|just|only|nearly|some))? $"
_COMPARED_WITH = re.compile(
    rf"(?i)\b(?:(?:up|down|rise|fall|drop) from|compared (?:to|with)){_ROUGHLY}"
)
_FROM = re.compile(rf"(?i)\bfrom{_ROUGHLY}")
_LOOKS_BACK = re.compile(r"(?i)\b(?:from|was|were|had|once|old|previous|former|last|past|ago)\b")


@dataclass(frozen=True)
class Misattribution:
    reason: str
    rival: Numeral | None
    """The numeral that is about the right thing."""


def misattribution(
    claim: Claim, sources: Iterable[Derivation], article: Article
) -> Misattribution | None:
    """Why each of `sources` is about something else, if each is."""
    first = None
    for source in sources:
        if not (mistake := next(_misattributions(claim, source, article), None)):
            return None
        first = first or mistake
    return first


def is_explicit(claim: Claim, source: Derivation, article: Article) -> bool:
    """Whether the article ties `source` to this very claim, rare as such claims may be."""
    first, last, claimed = source.origin, source.evidence[-1], claim.quantity
    if portion_of(claim.before, claim.after) == "in all" and source.rule in (PRODUCT, SUM):
        return True  # `$60,000 in All`, from $5,000 each.
    if source.rule.is_total:  # `14 Killed or Hurt`, from three killed and eleven injured.
        if len(fates := _joint_fates(claim)) > 1:
            return fates == _fates(source, article)
        # `9 Buildings`, from `six houses and three barns`.
        nouns = [claimed.noun, *(article.quantity(numeral).noun for numeral in source.evidence)]
        is_listed = re.fullmatch(r"(?: \w+){1,2} and ", article.text[first.end : last.start])
        return bool(is_listed and all(nouns) and len(set(stems(list(filter(None, nouns))))) == 3)
    if source.rule.is_change:  # `210 More`, from `820, up from 610`.
        return claimed.movement.role == "change" and earlier_of(first, last, article) is not None
    if source.rule.shifts_year and first.kind == "implied":  # `610 in 2019`, from `610 last year`.
        figures = {numeral.value for numeral in claim.slot.others}
        beside = (n for n in article.numerals if n.value in figures)
        return any(first.text in clause_of(numeral, article) for numeral in beside)
    if source.rule.is_an_age:
        return claim.slot.is_age
    length = claimed_length(claim)
    if source.is_stated and length and length_of(first, article) == length:
        if any(length_of(n, article) not in (None, length) for n in _rivals(first, article)):
            return True
    said = claimed_period(claim, article)
    if not (said and source.is_stated and period_in(clause_of(first, article), article) == said):
        return False
    rivals = _rivals(first, article)
    return any(_is_former(first, n, article) or _is_former(n, first, article) for n in rivals)


def adds_other_things(claim: Claim, source: Derivation, article: Article) -> bool:
    """`9 Houses`, from `six houses and three barns`. Anyone may count among `people`."""
    claimed = claim.quantity.noun
    if not source.rule.is_total or claimed in (None, "people"):
        return False
    nouns = (article.quantity(numeral).noun for numeral in source.evidence)
    parts = set(stems(list(filter(None, nouns))))
    return len(parts) > 1 and not parts.isdisjoint(stems([str(claimed)]))


def _misattributions(
    claim: Claim, source: Derivation, article: Article
) -> Iterator[Misattribution]:
    origin, slot = source.origin, claim.slot
    wanted = fate(slot.before, slot.after)
    if source.rule.is_total and wanted and len(_joint_fates(claim)) < 2:
        if len(fates := _fates(source, article) - {None}) > 1:
            right = next((n for n in source.evidence if _fate(n, article) == wanted), None)
            yield Misattribution(f"it adds the {' to the '.join(sorted(map(str, fates)))}", right)
    if claim.numeral.is_rank and (rival := _rank_of_the_thing(claim, article)):
        yield Misattribution(f"the article says {rival.text}", rival)
    if source.rule.adds_one and wanted and wanted == _fate(origin, article):
        # In `3 died and 11 others were hurt`, the others are other than the dead.
        earlier = (n for n in _rivals(origin, article) if n.start < origin.start)
        if any(_fate(n, article) not in (None, wanted) for n in earlier):
            yield Misattribution(f"the article's count of the {wanted} is {origin.text}", origin)
    if not source.is_stated_cardinal:
        return
    if noun := _other_thing(claim, origin, article):
        yield Misattribution(f"{origin.text} counts {noun} in the article", None)

    stated_fate, stated_noun = _fate(origin, article), _noun(article.after(origin, 40))
    noun = None if wanted and wanted == stated_fate else _noun(slot.after)
    said, then = claimed_period(claim, article), period_in(clause_of(origin, article), article)
    is_present = not (slot.others or _LOOKS_BACK.search(slot.filled("")) or (said and said == then))
    for rival in _rivals(origin, article):
        if wanted and stated_fate and stated_fate != wanted == _fate(rival, article):
            reason = (
                f"{origin.text} is the article's count of the {stated_fate}, not of the {wanted}"
            )
            yield Misattribution(reason, rival)
        if noun and stated_noun and noun == _noun(article.after(rival, 40)):
            beside = stems(words_of(CLAUSE_BREAK.split(article.after(origin, 60))[0]))
            is_apart = noun not in beside and stated_noun not in stems(words_of(slot.filled(" ")))
            if is_apart and article.sentence_of(rival) == article.sentence_of(origin):
                yield Misattribution(f"{origin.text} counts something else in the article", rival)
        if said and then and said != then:
            if period_in(clause_of(rival, article), article) in (said, None):
                reason = f"the article gives {origin.text} for {then}, not for {said}"
                yield Misattribution(reason, rival)
        if (length := claimed_length(claim)) and length_of(rival, article) == length:
            if (stated_length := length_of(origin, article)) not in (None, length):
                yield Misattribution(f"the article gives {origin.text} for {stated_length}", rival)
        if is_present and _is_former(origin, rival, article):
            if claim.quantity.movement.role == "level" or _COMPARED_WITH.search(
                article.before(origin, 40)
            ):
                yield Misattribution(f"{origin.text} is the article's earlier figure", rival)


def _rank_of_the_thing(claim: Claim, article: Article) -> Numeral | None:
    """The article's `third title`, for `1st Title`, unless it has that figure too."""
    if any(n.counts and n.figure == claim.numeral.figure for n in article.numerals):
        return None
    verb, noun = stems(words_of(claim.before)[-1:]), set(stems(words_of(claim.after))[:1])
    for rank in (numeral for numeral in article.numerals if numeral.is_rank):
        follows = verb and verb == stems(words_of(article.before(rank, 24))[-1:])
        if follows or noun.intersection(stems(words_of(article.after(rank, 40))[:2])):
            return rank
    return None


def _other_thing(claim: Claim, origin: Numeral, article: Article) -> str | None:
    """What the article counts, if the headline counts people of whom it says nothing."""
    claimed, sourced = claim.quantity.noun, article.quantity(origin).noun
    if (
        not (claimed and sourced and is_people(claimed))
        or claimed in ("people", "dead")
        or may_be_people(sourced)
    ):
        return None
    told = set(stems(words_of(article.text[max(0, origin.start - 3000) : origin.end + 3000])))
    beside = stems([*words_of(claim.before)[-1:], claimed])
    is_apart = told.isdisjoint(beside) and not set(stems([sourced])) & set(
        stems(words_of(claim.after))
    )
    return sourced if is_apart else None


def _rivals(origin: Numeral, article: Article) -> list[Numeral]:
    """Other amounts in the same unit, in this sentence or one beside it, the nearest first."""
    at = bisect_left(article.numerals, origin.start, key=lambda numeral: numeral.start)
    rivals = [
        numeral
        for numeral in article.numerals[max(0, at - 2 * _NEIGHBOURS) : at + 2 * _NEIGHBOURS]
        if (numeral.kind, numeral.unit) == ("cardinal", origin.unit)
        and numeral.value != origin.value
        and abs(article.sentence_of(numeral) - article.sentence_of(origin)) <= 1
    ]
    return sorted(rivals, key=lambda numeral: abs(numeral.start - origin.start))[:_NEIGHBOURS]


def _is_former(old: Numeral, new: Numeral, article: Article) -> bool:
    """`new, up from old`; `to new from old`; `from old to new`."""
    if article.sentence_of(old) != article.sentence_of(new):
        return False
    before, follows_to = article.before(old, 40), article.before(new, 4).endswith(" to ")
    is_compared = new.start < old.start and _COMPARED_WITH.search(before)
    is_range = re.search(r"\b(?:rang\w+|anywhere) from", before)
    return bool(is_compared or (follows_to and _FROM.search(before) and not is_range))


def _noun(after: str) -> str | None:
    """The stem of the plural that comes straight after a number."""
    word = re.match(r"[KMBT]? [A-Za-z]+\b", after)
    if not (word and counted(word[0].lstrip("KMBT"))):
        return None
    return next(iter(stems(words_of(word[0])[-1:])), None)


def _fate(numeral: Numeral, article: Article) -> str | None:
    return None if numeral.unit else fate(article.before(numeral, 50), article.after(numeral, 120))


def _fates(source: Derivation, article: Article) -> set[str | None]:
    return {_fate(numeral, article) for numeral in source.evidence}


def _joint_fates(claim: Claim) -> set[str]:
    joined = re.match(r"(?i)\w? (?:people )?[a-z]+(?: or | and |/|, )[a-z]+", claim.slot.after)
    return topics_in(words_of(joined[0])) & FATES if joined else set()
