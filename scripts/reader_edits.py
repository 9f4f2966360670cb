"""The edits that make false pairs from a true one, for `reader_pairs.py`.

Where it can be, an edit is made to the headline alone (false), to the article alone (false), and to
both (true), so that an odd headline is no clue.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random

import reader_words as words

from calc.derivations.derivation import Derivation
from calc.derivations.listing import derivations
from calc.quantities.currencies import CURRENCIES
from calc.quantities.nouns import counted
from numhg.ranking.scorer import Question
from numhg.ranking.slot import ordinal_suffix
from numhg.reader.passages import Statement, hypothesis
from numhg.verification.checker import Checker
from numhg.verification.claims import Claim

Pair = tuple[str, str, bool]  # An article, a headline, and whether it is true.
_NAME = re.compile(r"\b[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+)*")
_CLOSE = 22  # Characters between a word and the figure.


@dataclass(frozen=True)
class Story:
    checker: Checker
    typed_headline: str

    @property
    def news(self) -> str:
        return self.checker.article.text

    @cached_property
    def headline(self) -> str:
        return hypothesis(Statement(self.checker.article, self.typed_headline))

    @cached_property
    def figures(self) -> list[tuple[Claim, Derivation]]:
        """Each of the headline's figures that the article gives, with its derivation."""
        findings = self.checker.findings(self.headline)
        return [
            (finding.claim, finding.source)
            for finding in findings
            if finding.source and finding.verdict != "unsupported" and finding.claim.is_figure
        ]

    def is_derivable(self, headline: str) -> bool:
        """Whatever is not is the calculator's to flag, and the reader never sees it."""
        return all(f.verdict != "unsupported" for f in self.checker.findings(headline))


def swapped(text: str, swaps: dict[str, str]) -> str:
    pattern = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    return re.sub(rf"(?<![\w,.])(?:{pattern})(?![,.]?\w)", lambda match: swaps[match[0]], text)


def other_figure(story: Story, chance: Random) -> Iterator[Pair]:
    """A figure that the ranker finds likely there, which is the error that `generate` makes."""
    if not story.figures:
        return
    (claim, source), article = chance.choice(story.figures), story.checker.article
    options = story.checker.ranker.rank(Question(article, claim.slot, derivations(article)))
    rivals = [option for option in options[:12] if _is_a_rival(option.derivation, claim, source)]
    if not rivals:
        return
    weights = [o.probability**0.25 * (1 if o.derivation.is_stated else 0.25) for o in rivals]
    for option in chance.choices(rivals, weights, k=4):
        if not story.is_derivable(headline := claim.slot.filled(option.text)):
            continue
        yield story.news, headline, False
        one, other = source.origin, option.derivation.origin
        is_alike = (one.kind, one.unit) == (other.kind, other.unit) and one.text != other.text
        if source.is_stated and option.derivation.is_stated and is_alike:
            news = swapped(story.news, {one.text: other.text, other.text: one.text})
            yield from [(news, story.headline, False), (news, headline, True)]
        return


def _is_a_rival(other: Derivation, claim: Claim, source: Derivation) -> bool:
    """Of the figure's own kind, and too far from it to be the same amount rounded."""
    if other.is_label or (other.origin is source.origin and other.is_given):
        return False
    if source.is_year or other.is_year:
        return source.is_year == other.is_year and (other.figure - source.figure) % 100 != 0
    if claim.numeral.is_rank and ordinal_suffix(other.text) != ordinal_suffix(source.text):
        return False
    is_far = abs(other.size - source.size) > 0.15 * source.size or source.size < 20
    return is_far and abs(other.figure - claim.numeral.figure) >= 0.05 * claim.numeral.figure


def opposite_word(story: Story, chance: Random) -> Iterator[Pair]:
    contrasts = [*words.OPPOSITES, *(pair[::-1] for pair in words.OPPOSITES), *words.OVERSTATED]
    places = [(word, other, *place) for word, other in contrasts for place in _places(story, word)]
    if not places:
        return
    original, other, match, form = chance.choice(places)

    def reworded(group: str) -> str:
        word = chance.choice(words.GROUPS[group])[form]
        return story.headline[: match.start()] + word + story.headline[match.end() :]

    yield story.news, reworded(other), False
    swaps = _swaps(original, other, chance) | _swaps(other, original, chance)
    news = swapped(story.news, swaps)
    is_told = any(re.search(rf"\b{word}\b", story.news) for word in _swaps(original, other, chance))
    is_retold = "kill" in (original, other) and re.search(words.OTHER_WORDS_FOR_DEATH, story.news)
    if is_told and original in words.REVERSIBLE and not is_retold:
        yield from [(news, story.headline, False), (news, reworded(other), True)]
    elif (synonym := reworded(original)) != story.headline:
        yield story.news, synonym, True


def _places(story: Story, group: str) -> Iterator[tuple[re.Match[str], int]]:
    """Where the headline has a word of the group, and which form of it."""
    spans = [(claim.numeral.start, claim.numeral.end) for claim, _ in story.figures]
    for word in words.GROUPS[group]:
        for form, spelling in enumerate(word):
            if match := re.search(rf"(?<![\w-]){spelling}(?![\w-])", story.headline):
                gaps = [max(start - match.end(), match.start() - end) for start, end in spans]
                reach = 5 if len(word) == 1 else _CLOSE
                if group not in words.AMBIGUOUS or min(gaps, default=99) <= reach:
                    yield match, form


def _swaps(original: str, other: str, chance: Random) -> dict[str, str]:
    return {
        spelling: opposite
        for word in words.GROUPS[original]
        for spelling, opposite in zip(word, chance.choice(words.GROUPS[other]), strict=True)
    }


def other_name(story: Story, chance: Random) -> Iterator[Pair]:
    """Two names change places, or one gives way to another that the article has."""
    inner = [m[0] for m in _NAME.finditer(story.news) if story.news[m.start() - 2].islower()]
    known = {word for name in inner for word in name.split()}
    named = [m for m in _NAME.finditer(story.headline) if m[0].split()[-1] in known]
    if not named or named[0].start() > 12:
        return
    first = named[0][0]
    acted_on = [m[0] for m in named[1:] if not story.headline[: m.start()].endswith((", ", "and "))]
    others = [n for n in inner[:12] if inner.count(n) > 1 and n.split()[-1] not in story.headline]
    if not (names := [n for n in acted_on or others if set(n.split()).isdisjoint(first.split())]):
        return
    second = chance.choice(names)
    headline = swapped(story.headline, {first: second, second: first})
    yield story.news, headline, False

    def other_party(name: re.Match[str]) -> str:
        parts = name[0].split()
        if first.split()[-1] in parts:
            return second
        return first if second.split()[-1] in parts else name[0]

    news = _NAME.sub(other_party, story.news)
    yield from [(news, story.headline, False), (news, headline, True)]


def other_noun(story: Story, chance: Random) -> Iterator[Pair]:
    """The figure counts what another of the article's figures counts."""
    article = story.checker.article
    nouns = {article.quantity(numeral).noun for numeral in article.numerals} - {"people", "more"}
    for claim, source in story.figures[:1]:
        noun, around = counted(claim.after), article.after(source.origin, 80)
        others = sorted(n for n in nouns if n and n not in f"{around} {story.headline} others")
        if noun and others and claim.after.startswith(f" {noun}") and not claim.numeral.unit:
            other = chance.choice(others)
            headline = story.headline.replace(f" {noun}", f" {other}", 1)
            yield story.news, headline, False
            if noun in around:
                news = swapped(story.news, {noun: other, other: noun})
                yield from [(news, story.headline, False), (news, headline, True)]


def denial(story: Story, chance: Random) -> Iterator[Pair]:
    """The one sentence that gives the figure is denied, or confirmed."""
    if not (source := _only_mention(story)):
        return
    start, _ = story.checker.article.sentences[story.checker.article.sentence_of(source.origin)]
    before, rest = story.news[:start], story.news[start:].lstrip()
    if source.origin.start - start > 110 or not re.match(r"[A-Z]", rest) or "," in rest[:30]:
        return
    if re.match(r"(?:The|An?|It|He|She|They|Some|About|At|More|Police)\b", rest):
        rest = rest[0].lower() + rest[1:]
    denied = f"{before} {chance.choice(words.DENIALS)} {rest}"
    yield denied, story.headline, False
    yield f"{before} {chance.choice(words.CONFIRMATIONS)} {rest}", story.headline, True
    if chance.random() < 0.4:
        yield denied, chance.choice(words.DENYING_HEADLINES).format(story.headline), True


def each_or_all(story: Story, chance: Random) -> Iterator[Pair]:
    source = _only_mention(story)
    if not source or source.unit not in CURRENCIES:
        return
    numeral, end = story.figures[0][0].numeral, source.origin.end
    is_bare = r"$|[,.;:]| (?:for|to|in|from|on|after|over)\b"
    if not all(re.match(is_bare, s) for s in (story.news[end:], story.headline[numeral.end :])):
        return
    original, other = chance.sample([words.EACH, words.IN_ALL], 2)
    news = story.news[:end] + chance.choice(original) + story.news[end:]
    for said, is_true in (other, False), (original, True):
        head, tail = story.headline[: numeral.end], story.headline[numeral.end :]
        yield news, head + chance.choice(said) + tail, is_true


def dropped_hedge(story: Story, chance: Random) -> Iterator[Pair]:
    """A possibility, a limit or an allegation is told as a fact."""
    for hedge, fact in words.HEDGES.items():
        if re.search(hedge, story.headline):
            yield story.news, re.sub(hedge, fact, story.headline, count=1), False
            return


def _only_mention(story: Story) -> Derivation | None:
    for _, source in story.figures[:1]:
        alike = [n for n in story.checker.article.numerals if n.value == source.origin.value]
        if source.is_stated_cardinal and len(alike) == 1:
            return source
    return None


# Each edit, and the share of the stories that it is tried on.
EDITS = {
    "other-number": (other_figure, 0.5),
    "word": (opposite_word, 0.35),
    "name": (other_name, 0.08),
    "noun": (other_noun, 0.3),
    "denial": (denial, 0.03),
    "each": (each_or_all, 0.2),
    "hedge": (dropped_hedge, 1.0),
}
