"""The generate job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from calc.article import Article
from calc.errors import InputError
from calc.intake import Day, take_article
from mhnhg.search.requests import Hypothesis, Node, Search
from numhg.headlines.candidates import Candidate, candidates
from numhg.headlines.drafting import Draft, Drafter
from numhg.headlines.hypotheses import CUT, ModelHypothesis, check_articles, given_nodes
from numhg.headlines.length import Length
from numhg.headlines.sentence_style import in_sentence_style
from numhg.headlines.style import in_style
from numhg.metrics.numerals import official_numerals
from numhg.options import GenerateOptions, VerifyOptions, options_of
from numhg.ranking.ranker import Ranker
from numhg.verification.checker import Checker, NumeralCheck

BEAMS = 8
Given = Sequence[str | ModelHypothesis] | None


@dataclass(frozen=True)
class WrittenHeadline:
    headline: str
    numerals: tuple[NumeralCheck, ...]
    alternatives: tuple[str, ...]
    """The other `n - 1` headlines, the best first."""
    hypotheses: tuple[Hypothesis, ...]
    """What the decoder wrote, before it was recased, checked and repaired."""
    warnings: tuple[str, ...]
    nodes: tuple[Node, ...] = ()
    """The hypotheses that MH-NHG fused, with their weights."""


@dataclass
class _Work:
    """One article, on its way to a headline."""

    draft: Draft
    checker: Checker
    retries: Iterator[Search]
    hypotheses: list[Hypothesis] = field(default_factory=list)
    pool: list[Candidate] = field(default_factory=list)


class HeadlineWriter:
    """Writes headlines whose numerals are checked. Make one and keep it: it holds the models."""

    def __init__(self, options: GenerateOptions | None = None) -> None:
        self.options = options = options_of(GenerateOptions, options)
        self._drafter = Drafter(options)
        self.folders = self._drafter.folders
        self._length = Length(options.max_words, options.max_chars)
        self._ranker = Ranker.load(self.folders["ranker"])

    def write(self, article: str, hypotheses: Given = None, date: Day = None) -> WrittenHeadline:
        """MH-NHG fuses `hypotheses`, or else writes its own. The base method ignores them."""
        return self.write_many([article], [hypotheses], [date])[0]

    def write_many(
        self,
        articles: Sequence[str],
        hypotheses: Sequence[Given] | None = None,
        dates: Sequence[Day] | None = None,
    ) -> list[WrittenHeadline]:
        """Faster than `write` in a loop, because the model takes the articles in batches."""
        check_articles(articles)
        if hypotheses is not None and len(hypotheses) != len(articles):
            raise InputError(f"{len(articles)} articles have {len(hypotheses)} sets of hypotheses")
        if dates is not None and len(dates) != len(articles):
            raise InputError(f"{len(articles)} articles have {len(dates)} dates")
        if not articles:
            return []
        dated = zip(articles, dates or [None] * len(articles), strict=True)
        read, warnings = zip(
            *(take_article(*pair, self.options.date) for pair in dated), strict=True
        )
        given = list(map(given_nodes, hypotheses or [None] * len(articles), articles))
        search = Search(max(BEAMS, 2 * self.options.n))
        drafts = self._drafter.draft(articles, given, search)
        checkers = [Checker(article, self._ranker, VerifyOptions.threshold) for article in read]
        works = [
            _Work(draft, checker, self._retries(checker, search))
            for draft, checker in zip(drafts, checkers, strict=True)
        ]
        searching, found = works, [draft.beams for draft in drafts]
        while searching:  # Further searches share a batch too.
            asked = []
            for work, beams in zip(searching, found, strict=True):
                if not self._is_enough(work, beams) and (retry := next(work.retries, None)):
                    asked.append((work, retry))
            searching = [work for work, _ in asked]
            found = self._drafter.search_again([(work.draft, retry) for work, retry in asked])
        return list(map(self._finish, works, warnings))

    def _is_enough(self, work: _Work, more: list[Hypothesis]) -> bool:
        """Add `more` to the work, and say whether enough candidates are then fit to print."""
        work.hypotheses += more
        styled = partial(self._styled, article=work.checker.article)
        work.pool = candidates(
            work.hypotheses, work.checker, styled, self.options.numerals == "one"
        )
        faults = (self._faults(candidate, work.checker.article) for candidate in work.pool)
        return sum(not any(own[:-1]) for own in faults) >= self.options.n

    def _styled(self, headline: str, article: Article) -> str:
        if self.options.style == "sentence":
            return in_sentence_style(headline, article, self._common_words)
        return in_style(headline, self._drafter.main.folder.settings)

    @cached_property
    def _common_words(self) -> frozenset[str]:
        """T5's vocabulary has a whole token for each frequent word, in its usual case."""
        tokens = self._drafter.main.tokenizer.get_vocab()
        return frozenset(token[1:] for token in tokens if token[0] == "▁" and token.islower())

    def _finish(self, work: _Work, warnings: tuple[str, ...]) -> WrittenHeadline:
        pool, checker, draft, article = work.pool, work.checker, work.draft, work.checker.article
        if not pool:
            raise InputError("the model wrote nothing for this article")

        chosen: dict[str, Candidate] = {}
        for candidate in sorted(pool, key=lambda c: (self._faults(c, article), -c.merit)):
            if len(chosen) < self.options.n:
                shortened = self._length.shortened(candidate, checker)
                chosen.setdefault(shortened.text.lower(), shortened)
        best, *others = chosen.values()
        return WrittenHeadline(
            best.text,
            best.checks,
            tuple(other.text for other in others),
            tuple(work.hypotheses),
            (*warnings, *self._warnings([best, *others], {c.text for c in pool}, draft.is_cut)),
            tuple(draft.nodes),
        )

    def _faults(self, candidate: Candidate, article: Article) -> tuple[bool, ...]:
        """The worst first. No merit makes up for one. All but the last call for a new search."""
        is_forced = bool(candidate.checks) and all(n.kind == "implied" for n in article.numerals)
        return (
            not self._length.allows(candidate.text),
            candidate.unsupported,
            len(official_numerals(candidate.text)) != 1
            if self.options.numerals == "one"
            else is_forced,
            candidate.flagged,
        )

    def _retries(self, checker: Checker, search: Search) -> Iterator[Search]:
        """Other searches to try, in turn, while too few candidates are fit to print."""
        if self.options.max_words or self.options.max_chars:
            yield replace(search, width=3 * search.width)
        if self.options.numerals == "auto":
            yield replace(search, digits=False)
            return
        if self._drafter.main.task == "mhnhg":  # CTranslate2 has no such search.
            yield replace(search, needs_digit=True)
        # Open with each of the article's first figures, so that there is one to be had.
        stated = (d for d, _ in checker.forms if d.is_stated_cardinal)
        figures = dict.fromkeys(d.origin.text if d.rule.is_verbatim else d.text for d in stated)
        for figure in list(figures)[:2]:
            yield replace(search, prefix=figure)

    def _warnings(self, chosen: list[Candidate], whole: set[str], is_cut: bool) -> Iterator[str]:
        if is_cut:
            yield CUT
        for rank, candidate in enumerate(chosen):
            where = f" in alternative {rank}" if rank else ""
            for check in candidate.checks:
                if check.verdict != "supported":
                    yield f"{check.text}{where} is {check.verdict}: {check.reason}"
        if chosen[0].text not in whole:
            yield f"no whole headline had {self._length} or fewer, so one was cut"
        if self.options.numerals == "one" and len(official_numerals(chosen[0].text)) != 1:
            yield "no headline with exactly one supported numeral was found"
        if len(chosen) < self.options.n:
            yield f"only {len(chosen)} distinct headlines were found"
