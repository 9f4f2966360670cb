"""Which of a headline's numerals claim something, and the ways in which each can be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from calc.quantities.conversions import ratio_of
from calc.quantities.notations.decades import Decade, Season, find_decades, find_seasons
from calc.quantities.notations.multiples import find_multiples
from calc.quantities.notations.scores import Score, find_scores
from calc.quantities.numerals import Numeral
from calc.quantities.quantity import Quantity, read_quantity
from calc.quantities.scanning import find_numerals
from calc.quantities.vagueness import ceiling_of
from calc.tables.labels import FISCAL_YEAR
from calc.text.sentences import sentence_spans
from calc.text.words import SCALE_WORDS
from numhg.ranking.slot import Slot, slot_for
from numhg.ranking.topics import fate

_ONE_SENTENCE = 160  # A longer text is a summary, and each numeral is read in its own sentence.
_REACH = 300
_DETERMINER = re.compile(
    r"(?i)\b(?:no|any|every|some|this|that|the|which|each|last|next|new|big|good|bad|loved|little"
    r"|another|only|as|for|day|on)[- ]$"
)
_IDIOM = re.compile(
    r"(?i)second[- ](?:chance|thought|look|guess|hand|coming|wind|nature|life|amendment|class"
    r"|home|fiddle|opinion)|third[- ](?:party|world|rail|way|reich|sector)|zero[- ](?:toleran|in\b"
    r"|hour|emission|carbon|day)|two[- ](?:faced|way|tier|sides|cents)|(?:fifth|first) (?:amendment"
    r"|avenue|lady|aid|minister)|eleventh[- ]hour|11th[- ]hour|24/7|second(?: best|-best(?! \w))"
)
_BEFORE_AN_IDIOM = re.compile(r"(?i)\b(?:ground|net|square|cloud|high|all|the big) $")
_SURELY_A_SHARE = re.compile(r"(?i) (?:of|the|all|its|his|her|their|our)\b")
_MAY_BE_A_SHARE = re.compile(r"(?i)(?:^|\b(?:by|in|than) )$")
_ONE_IN = re.compile(r"(?i)[- ](?:in|out of)[- ](?:every )?")
_THREAD = re.compile(r"[(\[]\d\d?/\d\d?[)\]]\W*$")
_BEFORE_A_DATE = re.compile(r"(?i)\b(?:on|for|by|until|from|before|after|since|to) $")
_BEFORE_A_YEAR = re.compile(r"(?i)(?<!\d )\b(?:in|since|until|during|fiscal) $")
_TELEPHONE = re.compile(
    r"""(?<![\w$£€.,])(?: \+\d{1,3}(?:[ -]\(?\d{1,4}\)?){3,4}(?<=\d\d)
          | (?:1-)?(?:\(\d{3}\)\ ?|\d{3}[.-])\d{3}[.-]\d{4}
          | 0\d{2,4}\ \d{3,4}\ ?\d{3,4} )(?!\d|[.,]\d)
      | (?i:\b(?:call|ring|dial|phone|tel\.?|text|hotline)(?:\ [a-z]+){0,3}?:?\ )
        (?:\d{3}-\d{4}|911|999|988|112|111|101)\b(?!\ [a-z]+s\b|[.,]\d)
      | \b(?:ext\.?|extension)\ \d{2,5}\b""",
    re.VERBOSE,
)
_PARTS = ("third", "fifth", "sixth", "tenth")
_INDEFINITE = re.compile(r"(?i)\ba $")
_VERBS_TOO = ("may", "march")


@dataclass(frozen=True)
class Claim:
    """A numeral in a headline, with the words around it."""

    headline: str
    numeral: Numeral
    sentence: tuple[int, int]
    is_tentative: bool = False
    """Whether it may be just a word, like `first`. It then counts only if the article contradicts
    it."""
    otherwise: tuple["Claim", ...] = ()
    """Another reading of the same characters."""
    score: Score | None = None
    is_multiple: bool = False
    era: Decade | Season | None = None

    @property
    def before(self) -> str:
        """The sentence up to the numeral."""
        return self.headline[self.sentence[0] : self.numeral.start]

    @property
    def after(self) -> str:
        """The sentence after the numeral."""
        return self.headline[self.numeral.end : self.sentence[1]]

    @property
    def is_share(self) -> bool:
        """Whether it is a share like `half` or `1 in 3`, which an article may give in percent."""
        return self.numeral.kind == "fraction" and self.numeral.value < 1 and not self.numeral.unit

    @property
    def is_dated(self) -> bool:
        """Whether it is a year, in a place that only a year could take."""
        return self.numeral.kind == "year" and bool(_BEFORE_A_YEAR.search(self.before))

    @property
    def is_figure(self) -> bool:
        """Whether it could fill a blank, so that the ranker can score it."""
        numeral = self.numeral
        return numeral.kind in ("cardinal", "ordinal", "year") and numeral.part != "major"

    @cached_property
    def quantity(self) -> Quantity:
        """What the headline says about the numeral. A share is converted to percent."""
        read = read_quantity(self.numeral, self.before, self.after, in_headline=True)
        return replace(read, amount=100 * read.amount, unit="percent") if self.is_share else read

    @cached_property
    def slot(self) -> Slot:
        """The sentence with this numeral blanked out."""
        return slot_for(self.before, self.numeral, self.after)


def statement_spans(headline: str) -> list[tuple[int, int]]:
    """Return the spans that are judged apart. `She Vanished in 1988. Now, Charges` is one."""
    is_prose = len(headline) > _ONE_SENTENCE or headline.rstrip().endswith(".")
    return sentence_spans(headline) if is_prose else [(0, len(headline))]


def claims(headline: str) -> list[Claim]:
    """Return the headline's claims: its numerals, except the pronoun `one`, idioms and the like."""
    starting = groupby(find_numerals(headline), key=lambda numeral: numeral.start)
    numerals = [max(alike, key=lambda numeral: bool(numeral.digits)) for _, alike in starting]
    clocks = [numeral for numeral in numerals if numeral.kind == "clock"]
    numerals = [n for n in numerals if not any(c.start < n.start < c.end for c in clocks)]
    for telephone in _TELEPHONE.finditer(headline):
        numerals = [n for n in numerals if n.end <= telephone.start() or telephone.end() <= n.start]
    spans = statement_spans(headline)

    def claim(numeral: Numeral) -> Claim:
        start, end = next(span for span in spans if numeral.start < span[1])
        reach = max(start, numeral.start - _REACH), max(min(end, numeral.end + _REACH), numeral.end)
        return Claim(headline, numeral, reach)

    read_claims = [read for numeral in numerals if (read := _read(claim(numeral)))]
    eras: list[Decade | Season] = [*find_decades(headline), *find_seasons(headline)]
    for era in eras:
        span = range(era.numeral.start, era.numeral.end)
        parts = tuple(part for part in read_claims if part.numeral.start in span)
        read_claims = [other for other in read_claims if other.numeral.start not in span]
        read_claims.append(replace(claim(era.numeral), era=era, otherwise=parts))
    read_claims.sort(key=lambda claim: claim.numeral.start)
    read_claims = list(_in_pairs(read_claims, list(find_scores(headline, numerals))))
    for multiple in find_multiples(headline):
        span = range(multiple.start, multiple.end)
        read_claims = [other for other in read_claims if other.numeral.start not in span]
        read_claims.append(replace(claim(multiple), is_multiple=True, is_tentative=True))
    return sorted(read_claims, key=lambda claim: claim.numeral.start)


def _read(claim: Claim) -> Claim | None:
    numeral, headline = claim.numeral, claim.headline
    if _IDIOM.match(headline, numeral.start) or _THREAD.match(headline, max(0, numeral.start - 1)):
        return None
    if fiscal := FISCAL_YEAR.fullmatch(numeral.text):  # A table's `FY25` is read as a year.
        digits = ("20" + fiscal[1])[-4:]
        year = replace(numeral, kind="year", figure=Fraction(digits), digits=digits)
        return replace(claim, otherwise=(replace(claim, numeral=year),))
    if numeral.may_be_meters:
        length = replace(numeral, scale=1, unit="meter")
        return replace(claim, otherwise=(replace(claim, numeral=length),))
    is_dated = _BEFORE_A_DATE.search(claim.before) or not claim.after.strip()
    if numeral.kind == "day" and numeral.text[0].isdigit() and not is_dated:
        if numeral.text.lower().removeprefix(numeral.digits + " ") in _VERBS_TOO:  # `9 May Be Hurt`
            end, digits = numeral.start + len(numeral.digits), numeral.digits
            count = Numeral(numeral.start, end, digits, "cardinal", numeral.figure, digits)
            return replace(claim, numeral=count, otherwise=(claim,))
    return claim if any(map(str.isnumeric, numeral.text)) else _read_words(claim)


def _read_words(claim: Claim) -> Claim | None:
    numeral, before, after = claim.numeral, claim.before, claim.after
    words = numeral.text.lower()
    if numeral.kind == "implied" or _BEFORE_AN_IDIOM.search(before):
        return None
    if words.removeprefix("a ") in SCALE_WORDS and numeral.unit and after.startswith("-"):
        size = int(numeral.figure)  # `Billion-Dollar`
        return replace(claim, numeral=replace(numeral, kind="vague", ceiling=ceiling_of(size)))
    if words == "first" or words in SCALE_WORDS or numeral.kind == "roman":
        return replace(claim, is_tentative=True)
    if claim.is_share and words in ("half", "a half", "a quarter"):
        if numeral.hedge or _SURELY_A_SHARE.match(after):
            return claim
        is_possible = _MAY_BE_A_SHARE.search(before) and not after.startswith("-")
        return replace(claim, is_tentative=True) if is_possible else None
    if words in _PARTS and _INDEFINITE.search(before):  # `A third said no`, or `a third man`.
        share = replace(numeral, kind="fraction", figure=1 / numeral.figure)
        return replace(claim, otherwise=(replace(claim, numeral=share),))
    if words != "one":
        return claim
    if _DETERMINER.search(before):
        return None
    if _ONE_IN.match(after):
        return claim if find_numerals(after[:24]) else None
    is_count = numeral.unit not in (None, "day") or fate(before, after) is not None
    return claim if is_count and not re.match(r"(?i) of\b", after) else None


def _in_pairs(singles: list[Claim], scores: list[Score]) -> Iterator[Claim]:
    """Join the numerals of `3-1`, `1 in 3` and `6 Feet 9 Inches` into one claim each."""
    starts = {score.span[0]: score for score in scores if len(score.numerals) == 2}
    at = 0
    while at < len(singles):
        pair = singles[at : at + 2]
        whole = (
            _as_one(pair[0], pair[1], starts.get(pair[0].numeral.start)) if len(pair) == 2 else None
        )
        yield whole or pair[0]
        at += 2 if whole else 1


def _as_one(one: Claim, other: Claim, score: Score | None) -> Claim | None:
    if one.era or other.era:
        return None
    first, second = one.numeral, other.numeral
    link = one.headline[first.end : second.start]
    text = one.headline[first.start : second.end]
    whole = replace(first, end=second.end, text=text, digits="", range_end=None)
    one, parts = replace(one, sentence=(one.sentence[0], other.sentence[1])), (one, other)
    if (
        score
        and score.numerals[-1] == second
        and link in ("-", "–", "—")
        and not other.quantity.noun
    ):
        return replace(one, numeral=whole, score=score, otherwise=parts)
    if first.part == "major" and (ratio := ratio_of(first.unit, second.unit)):
        total = replace(whole, figure=first.figure * ratio + second.figure, unit=second.unit)
        return replace(one, numeral=total)
    is_a_share = first.kind == second.kind == "cardinal" and 0 < first.value < second.value
    if is_a_share and _ONE_IN.fullmatch(link) and not (first.unit or second.unit):
        share = replace(whole, kind="fraction", figure=first.value / second.value, scale=1)
        return replace(one, numeral=share, otherwise=parts if other.quantity.noun else ())
    return None
