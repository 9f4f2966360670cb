"""Any mix of searches in torch, over one encoding of each article."""

import hashlib
import math
from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from mhnhg.search.frontiers import Beam, Frontier, Greedy, StochasticBeam
from mhnhg.search.holding import HeldBeam, Spellings
from mhnhg.search.requests import Hypothesis, Search
from mhnhg.t5.batch_size import BatchSize
from mhnhg.t5.decoder import Decoder, Tokens
from mhnhg.t5.encoder import encode, token_ids
from mhnhg.t5.int8 import Int8Output, is_quantised
from mhnhg.t5.parts import T5
from mhnhg.t5.tokenizer import Tokenizer, forbidden_tokens

_CPU_BATCH, _GPU_BATCH = 16, 64
# An article's text, which seeds its sampling, and the [tokens, d] that the decoder reads.
Encoded = tuple[str, Tensor]
Asked = tuple[Encoded, Sequence[Search]]


class TorchBeams:
    def __init__(self, network: T5, tokenizer: Tokenizer) -> None:
        self.network, self.tokenizer = network, tokenizer
        self._batch = BatchSize(_CPU_BATCH if network.device.type == "cpu" else _GPU_BATCH)
        output = network.lm_head
        self._output = Int8Output(output) if is_quantised(network) else output
        self._bans = {digits: self._ban(digits) for digits in (False, True)}

    def search(self, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        return self.search_all(sources, [search])

    def search_all(
        self, sources: Sequence[str], searches: Sequence[Search]
    ) -> list[list[Hypothesis]]:
        """Each source's hypotheses: the first search's, the best first, and then the next's."""
        return self.search_each([(source, searches) for source in sources])

    @torch.inference_mode()
    def search_each(self, asked: Sequence[tuple[str, Sequence[Search]]]) -> list[list[Hypothesis]]:
        """As `search_all`, where each source has searches of its own."""
        network, tokenizer = self.network, self.tokenizer

        def encoded(source: str) -> Encoded:
            return source, encode(network, token_ids(tokenizer, source, network.device))[0]

        return self.decode_each([(encoded(source), searches) for source, searches in asked])

    def decode(
        self, articles: Sequence[Encoded], searches: Sequence[Search]
    ) -> list[list[Hypothesis]]:
        return self.decode_each([(article, searches) for article in articles])

    @torch.inference_mode()
    def decode_each(self, articles: Sequence[Asked]) -> list[list[Hypothesis]]:
        """As `decode`, where each article has searches of its own."""
        return self._batch.map(self._decode, articles)

    def _decode(self, articles: Sequence[Asked]) -> list[list[Hypothesis]]:
        decoder = Decoder(self.network, self._output, [memory for (_, memory), _ in articles])
        frontiers = [
            [(search, frontier) for search in own for frontier in self._open(search, source)]
            for (source, _), own in articles
        ]
        step = 0
        while any(openings := [_openings(own) for own in frontiers]):
            for own, scores in zip(frontiers, decoder.advance(openings), strict=True):
                parts = torch.split(scores, [len(frontier.live) for _, frontier in own])
                for (search, frontier), part in zip(own, parts, strict=True):
                    if frontier.live:
                        is_last = step + 1 == search.max_tokens
                        frontier.extend(self._allowed(part, search, step), is_last)
            step += 1
        return [
            [
                hypothesis
                for search in searches
                for hypothesis in self._best(search, [f for s, f in own if s is search])
            ]
            for own, (_, searches) in zip(frontiers, articles, strict=True)
        ]

    def _open(self, search: Search, source: str) -> list[Frontier]:
        end = self.tokenizer.eos_token_id

        def generator(index: int) -> torch.Generator:
            """Seeded by the article, so that neither its place nor its company matters."""
            key = f"{search.seed} {search.kind} {index} {source}".encode(errors="replace")
            seed = int.from_bytes(hashlib.sha256(key).digest()[:7])
            return torch.Generator(self.network.device).manual_seed(seed)

        if search.kind == "sampling":
            return [StochasticBeam(1, end, generator(index)) for index in range(search.width)]
        if search.kind == "stochastic-beam":
            return [StochasticBeam(search.width, end, generator(0))]
        if search.figure:
            moves = self._spellings.moves(search.figure).to(self.network.device)
            return [HeldBeam(search.width, end, moves)]
        return [Greedy(1, end) if search.kind == "greedy" else Beam(search.width, end)]

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.tokenizer.get_vocab(), self.network.config.vocab_size)

    def _ban(self, digits: bool) -> Tensor:
        """[vocabulary], to add to the scores. The output layer is wider than the tokenizer."""
        ban = torch.zeros(self.network.config.vocab_size, device=self.network.device)
        ban[list(forbidden_tokens(self.tokenizer, digits).values())] = -math.inf
        ban[len(self.tokenizer) :] = ban[self.tokenizer.pad_token_id] = -math.inf
        return ban

    def _allowed(self, scores: Tensor, search: Search, step: int) -> Tensor:
        allowed = scores + self._bans[search.digits]
        if not step:
            allowed[:, self.tokenizer.eos_token_id] = -math.inf
        return allowed

    def _best(self, search: Search, frontiers: Sequence[Frontier]) -> list[Hypothesis]:
        paths = sorted((path for f in frontiers for path in f.ended), key=lambda path: -path.mean)
        return [
            Hypothesis(
                self.tokenizer.decode(list(path.tokens), skip_special_tokens=True).strip(),
                path.log_probability,
                len(path.tokens),
                search.kind,
            )
            for path in paths[: search.keep]
        ]


def _openings(frontiers: Sequence[tuple[Search, Frontier]]) -> list[Tokens]:
    return [path.tokens for _, frontier in frontiers for path in frontier.live]
