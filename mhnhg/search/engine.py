"""Any mix of searches, over one encoding of each article."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice, zip_longest
from random import Random

import torch
from torch import Tensor

from mhnhg.devices import BatchSize
from mhnhg.runtime.decoder import Decoder, Tokens
from mhnhg.runtime.t5 import Runtime
from mhnhg.search.frontiers import Beam, CoolSampler, Frontier, Greedy, GuardedBeam, StochasticBeam
from mhnhg.search.held_beam import HeldBeam, Spellings
from mhnhg.search.offers import Offers
from mhnhg.search.requests import Hypothesis, Search
from mhnhg.search.traces import Trace, Trail
from mhnhg.text.tokenizer import Tokenizer, forbidden_tokens

_FEWEST_IN_A_BATCH = 16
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
        self._batch = BatchSize(max(t5.together.size, _FEWEST_IN_A_BATCH))
        # The output layer is wider than the tokenizer.
        unused = [tokenizer.pad_token_id, *range(len(tokenizer), t5.vocabulary)]
        barred = [*forbidden_tokens(tokenizer).values(), *unused]
        digits = [at for token, at in tokenizer.get_vocab().items() if any(map(str.isdigit, token))]
        self._offers = Offers(barred, digits, t5.vocabulary, t5.device)

    def search(self, sources: Sequence[str], *searches: Search) -> list[list[Hypothesis]]:
        """Each source's hypotheses: the first search's, the best first, and then the next's."""
        return self.decode([(article, searches) for article in self.encode(sources)])

    @torch.inference_mode()
    def encode(self, sources: Sequence[str]) -> list[Encoded]:
        ids = [self.tokenizer(source, verbose=False)["input_ids"] for source in sources]
        return list(zip(sources, self.t5.encode(ids), strict=True))

    def decode(self, asked: Sequence[Asked]) -> list[list[Hypothesis]]:
        """As `search`, where each article is encoded already, and has searches of its own."""
        return [
            [t.hypothesis for traces in by_search for t in traces]
            for by_search in self.trace(asked)
        ]

    @torch.inference_mode()
    def trace(self, asked: Sequence[Asked], guides: Sequence[Guide] = ()) -> list[Traced]:
        """As `decode`, search by search. Where articles have `guides`, scores include theirs."""
        guided = list(zip_longest(asked, guides))
        return self._batch.map(self._trace, guided, lambda pair: len(pair[0][0][1]))

    def _trace(self, guided: Sequence[tuple[Asked, Guide | None]]) -> list[Traced]:
        asked = [request for request, _ in guided]
        running = [
            [(search, frontier) for search in searches for frontier in self._open(search, source)]
            for (source, _), searches in asked
        ]
        steps = max(search.max_tokens for _, searches in asked for search in searches)
        widest = max(
            sum(frontier.most_live for _, frontier in of_article) for of_article in running
        )
        decoder = Decoder(self.t5, [memory for (_, memory), _ in asked], steps * widest)
        trails = [Trail() for _ in asked]
        for depth in range(steps):
            if not (
                live := [pair for of_article in running for pair in of_article if pair[1].live]
            ):
                break
            openings = [[p.tokens for _, f in of_article for p in f.live] for of_article in running]
            step = decoder.advance(openings)
            for (_, guide), trail, paths, rows in zip(
                guided, trails, openings, step.rows, strict=True
            ):
                trail.extend(paths, rows, step)
                if guide and rows:
                    span = slice(min(rows), max(rows) + 1)
                    step.scores[span].index_add_(1, *guide(step.states[span]))
            self._step(step.scores, step.rows, live, depth)
        return [
            [self._best(search, of_article, trail) for search in searches]
            for of_article, trail, (_, searches) in zip(running, trails, asked, strict=True)
        ]

    def _step(self, scores: Tensor, rows: list[list[int]], live: Running, step: int) -> None:
        if not step:
            scores[:, self.tokenizer.eos_token_id] = -math.inf
        wishes = [frontier.wish(path) for _, frontier in live for path in frontier.live]
        offers = iter(
            self._offers.make(scores, [row for of_article in rows for row in of_article], wishes)
        )
        for search, frontier in live:
            frontier.extend(list(islice(offers, len(frontier.live))), step + 1 == search.max_tokens)

    def _open(self, search: Search, source: str) -> list[Frontier]:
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
        if search.figure:
            return [HeldBeam(search.width, end, self._spellings.moves(search.figure))]
        if allows := search.allows:
            return [GuardedBeam(search.width, end, lambda tokens: allows(self._text(tokens)))]
        return [(Greedy if search.kind == "greedy" else Beam)(search.width, end, digits)]

    @cached_property
    def _spellings(self) -> Spellings:
        forbidden, vocabulary = forbidden_tokens(self.tokenizer), self.tokenizer.get_vocab()
        return Spellings({token: at for token, at in vocabulary.items() if token not in forbidden})

    def _best(self, search: Search, running: Running, trail: Trail) -> list[Trace]:
        ended = [
            path for opener, frontier in running if opener is search for path in frontier.ended
        ]
        return [
            Trace(Hypothesis(self._text(ids), total, len(ids), search.kind), ids, trail.along(ids))
            for ids, total, _ in sorted(ended, key=lambda path: -path.mean)[: search.keep]
        ]

    def _text(self, tokens: Tokens) -> str:
        return self.tokenizer.decode(list(tokens), skip_special_tokens=True).strip()
