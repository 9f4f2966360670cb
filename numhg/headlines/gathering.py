"""Filling each article's pool: a first search, those that the pool asks for, and the vote."""

from collections.abc import Mapping, Sequence

from calc.article import Article
from mhnhg.search.requests import Node, Search
from numhg.headlines.candidates import Candidate
from numhg.headlines.drafting import Draft, Drafter
from numhg.headlines.plans import Planner
from numhg.headlines.pool import Pool
from numhg.headlines.style import House
from numhg.headlines.wanted import Number, Wanted
from numhg.ranking.ranker import Ranker
from numhg.verification.checker import Checker


class Gatherer:
    def __init__(self, drafter: Drafter, planner: Planner) -> None:
        self._drafter, self._planner, self._options = drafter, planner, drafter.options
        self._ranker = Ranker.load(drafter.folders["ranker"])
        width = max(self._options.beams, 2 * self._options.n)
        self._first = Search(width, digits=self._options.numerals != "none")
        self._house = House(drafter.main, self._options.style)

    def open(self, article: Article, number: Number = None) -> Pool:
        checker = Checker(article, self._ranker)
        if wanted := Wanted.read(number):
            wanted.check(checker)
        return Pool(checker, wanted, self._house, self._planner, self._options)

    def fill(
        self, pools: Sequence[Pool], articles: Sequence[str], given: Sequence[Sequence[Node]]
    ) -> list[Draft]:
        drafts = self.search(pools, articles, given)
        if self._drafter.votes:
            from numhg.headlines.polling import poll

            poll(self._drafter, pools, drafts)
        return drafts

    def search(
        self, pools: Sequence[Pool], articles: Sequence[str], given: Sequence[Sequence[Node]]
    ) -> list[Draft]:
        """All that comes before the vote."""
        first = self._first
        drafts = self._drafter.draft(articles, given, first)
        for pool, draft in zip(pools, drafts, strict=True):
            pool.add([beam.hypothesis for beam in draft.beams])
        further = [pool.further_searches(first) for pool in pools]
        # Further searches share a batch too.
        while asked := {at: s for at, own in enumerate(further) if (s := next(own, None))}:
            self._add(pools, drafts, asked)
        return drafts

    def search_past(
        self, pools: Sequence[Pool], drafts: Sequence[Draft], rejected: Mapping[int, Candidate]
    ) -> None:
        """One more search for each pool, by its place, whose best candidate was rejected."""
        asked = {at: pools[at].last_resort(self._first, own) for at, own in rejected.items()}
        self._add(pools, drafts, asked)

    def _add(
        self, pools: Sequence[Pool], drafts: Sequence[Draft], asked: Mapping[int, Search]
    ) -> None:
        found = self._drafter.search_again([(drafts[at], s) for at, s in asked.items()])
        for at, beams in zip(asked, found, strict=True):
            drafts[at].beams += beams
            pools[at].add([beam.hypothesis for beam in beams])
