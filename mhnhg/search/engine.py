"""Any mix of searches, over one encoding of each article."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, islice
from random import Random

import torch
from torch import Tensor

from mhnhg.devices import BatchSize
from mhnhg.runtime.decoder import Decoder, Openings, Step, Tokens
from mhnhg.runtime.t5 import Runtime
from mhnhg.search.frontiers import (
    Beam,
    CoolSampler,
    Frontier,
    Greedy,
    GuardedBeam,
    Path,
    StochasticBeam,
)
from mhnhg.search.held_beam import HeldBeam, Spellings
from mhnhg.search.offers import Offers
from mhnhg.search.requests import Hypothesis, Search
from mhnhg.search.traces import Trace
from mhnhg.text.cues import cue_ids
from mhnhg.text.tokenizer import Tokenizer, forbidden_tokens

_FEWEST_IN_A_BATCH = 8  # More are no faster on a CPU, and each takes up to 100 MB.
_SCORED_TOGETHER = 96  # Openings, at 128 KB each. Many more would overflow a processor's cache.
# An article's text, which seeds its sampling, and the [tokens, d] that the decoder reads.
Encoded = tuple[str, Tensor]
Asked = tuple[Encoded, Sequence[Search]]
Running = list[tuple[Search, Frontier]]
Traced = list[list[Trace]]
# From an article's decoder states, [rows, d], to some tokens, [n], and what they gain, [rows, n].
Guide = Callable[[Tensor], tuple[Tensor, Tensor]]


class Searcher:
    def __init__(self, t5: Runtime, tokenizer: Tokenizer) -> None:
        self.t5, self.tokenizer = t5, tokenizer
        self.batches = BatchSize(max(t5.together.size, _FEWEST_IN_A_BATCH))
        """How many articles a `Batch` should hold."""
        # The output layer is wider than the tokenizer.
        unused = [tokenizer.pad_token_id, *range(len(tokenizer), t5.vocabulary)]
        barred = [*forbidden_tokens(tokenizer).values(), *unused]
        digits = [at for token, at in tokenizer.get_vocab().items() if any(map(str.isdigit, token))]
        self.offers = Offers(barred, digits, t5.vocabulary, t5.device)

    def search(self, sources: Sequence[str], *searches: Search) -> list[list[Hypothesis]]:
        """Each source's hypotheses: the first search's, the best first, and then the next's."""
        return self.decode([(article, searches) for article in self.encode(sources)])

    @torch.inference_mode()
    def encode(self, sources: Sequence[str]) -> list[Encoded]:
        ids = self.tokenizer(list(sources), verbose=False)["input_ids"] if sources else []
        return list(zip(sources, self.t5.encode(ids), strict=True))

    def decode(self, asked: Sequence[Asked]) -> list[list[Hypothesis]]:
        """As `search`, where each article is encoded already, and has searches of its own."""
        return [
            [t.hypothesis for traces in by_search for t in traces]
            for by_search in self.trace(asked)
        ]

    def trace(self, asked: Sequence[Asked]) -> list[Traced]:
        """As `decode`, search by search."""

        def work(batch: Sequence[Asked]) -> list[Traced]:
            articles, searches = zip(*batch, strict=True)
            return Batch(self, articles).trace(searches)

        return self.batches.map(work, asked, lambda pair: len(pair[0][1]))

    def frontiers(self, search: Search, source: str) -> list[Frontier]:
        end, digits = self.tokenizer.eos_token_id, search.digits

        def sampler(width: int, index: int) -> Frontier:
            """Seeded by the article, so that neither its place nor its company matters."""
            key = f"{search.seed} {search.kind} {index} {source}".encode(errors="replace")
            kind = CoolSampler if search.kind == "cool-sampling" else StochasticBeam
            return kind(width, end, digits, Random(key))

        if search.kind in ("sampling", "cool-sampling"):
            return [sampler(1, index) for index in range(search.width)]
        if search.kind == "stochastic-beam":
            return [sampler(search.width, 0)]
        if search.kind == "greedy":
            return [Greedy(search.width, end, digits)]
        if search.figure:
            return [
                HeldBeam(search.width, end, self._spellings.moves(search.figure), search.margin)
            ]
        if allows := search.allows:
            return [GuardedBeam(search.width, end, lambda tokens: allows(self.text(tokens)))]
        return [Beam(search.width, end, digits, search.margin)]

    def text(self, tokens: Tokens) -> str:
        return self.tokenizer.decode(list(tokens), skip_special_tokens=True).strip()

    @cached_property
    def _spellings(self) -> Spellings:
        forbidden, vocabulary = forbidden_tokens(self.tokenizer), self.tokenizer.get_vocab()
        return Spellings({token: at for token, at in vocabulary.items() if token not in forbidden})


class Batch:
    """Articles whose searches advance together. What one search works out, later ones use."""

    @torch.inference_mode()
    def __init__(self, searcher: Searcher, articles: Sequence[Encoded]) -> None:
        self._searcher, self._sources = searcher, [source for source, _ in articles]
        self._decoder = Decoder(searcher.t5, [memory for _, memory in articles])

    @torch.inference_mode()
    def trace(
        self, searches: Sequence[Sequence[Search]], guides: Sequence[Guide | None] = ()
    ) -> list[Traced]:
        """Each article has its own searches, or none. Where they have `guides`, scores include
        theirs."""
        running = [
            [(search, f) for search in wanted for f in self._searcher.frontiers(search, source)]
            for source, wanted in zip(self._sources, searches, strict=True)
        ]
        cues = {s.cue: cue_ids(self._searcher.tokenizer, s.cue) for s in chain(*searches)}
        self._decoder.take_in(
            [
                [cues[s.cue][:n] for s in wanted for n in range(len(cues[s.cue]))]
                for wanted in searches
            ]
        )
        for depth in count():
            openings = [[cues[s.cue] + p.tokens for s, f in its for p in f.live] for its in running]
            if not any(openings):
                break
            self._decoder.take_in(openings)
            for part in _parts(openings, _SCORED_TOGETHER * self._searcher.t5.together.size):
                wanted = [its if at in part else [] for at, its in enumerate(openings)]
                live = [pair for at in part for pair in running[at] if pair[1].live]
                self._extend(live, self._decoder.advance(wanted), guides, depth)
        return self._traces(searches, running, cues)

    def _extend(
        self, live: Running, step: Step, guides: Sequence[Guide | None], depth: int
    ) -> None:
        for guide, rows in zip(guides, step.rows, strict=False):
            if guide and rows:
                span = slice(min(rows), max(rows) + 1)
                step.scores[span].index_add_(1, *guide(step.states[span]))
        if not depth:
            step.scores[:, self._searcher.tokenizer.eos_token_id] = -math.inf
        wishes = [frontier.wish(path) for _, frontier in live for path in frontier.live]
        rows = [row for of_article in step.rows for row in of_article]
        offers = iter(self._searcher.offers.make(step.scores, rows, wishes))
        for search, frontier in live:
            is_last = depth + 1 == search.max_tokens
            frontier.extend(list(islice(offers, len(frontier.live))), is_last)

    def _traces(
        self,
        searches: Sequence[Sequence[Search]],
        running: Sequence[Running],
        cues: Mapping[str, Tokens],
    ) -> list[Traced]:
        best = [
            [(search, _best(search, its_running)) for search in wanted]
            for wanted, its_running in zip(searches, running, strict=True)
        ]
        texts = [[cues[s.cue] + p.tokens for s, paths in found for p in paths] for found in best]
        states = iter(self._decoder.states_along(texts))

        def trace(search: Search, path: Path) -> Trace:
            text, ids = self._searcher.text(path.tokens), path.tokens
            hypothesis = Hypothesis(text, path.log_probability, len(ids), search.kind)
            return Trace(hypothesis, ids, next(states)[-len(ids) :])

        return [[[trace(s, path) for path in paths] for s, paths in found] for found in best]


def _parts(openings: Openings, most: int) -> list[list[int]]:
    """The articles that have any, in runs of up to `most` openings, or of one article."""
    parts: list[list[int]] = []
    room = 0
    for at, of_article in enumerate(openings):
        if len(of_article) > max(room, 0):
            parts.append([])
            room = most
        if of_article:
            parts[-1].append(at)
            room -= len(of_article)
    return parts


def _best(search: Search, running: Running) -> list[Path]:
    ended = [path for opener, frontier in running if opener is search for path in frontier.ended]
    return sorted(ended, key=lambda path: -path.mean)[: search.keep]
