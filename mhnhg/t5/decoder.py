"""T5's decoder, a token at a time, doing no work twice.

All of an article's hypotheses, of whatever search, read one set of cross-attention keys, and
those with the same opening are one row. Nothing is padded.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from mhnhg.t5.parts import T5, Sublayer

Tokens = tuple[int, ...]


class Decoder:
    def __init__(self, t5: T5, output: nn.Module, memories: Sequence[Tensor]) -> None:
        """`output` gives logits. `memories` is what is read of each article: [tokens, d]."""
        self._t5, self._blocks, self._output = t5, t5.decoder.block, output
        self._heads = t5.config.num_heads
        self._rows: dict[tuple[int, Tokens], int] = {}
        self._past: dict[tuple[int, str], Tensor] = {}  # [steps, rows, heads, d_kv]
        self._cross = [
            [
                [self._split(part(memory)).transpose(0, 1)[None].contiguous() for part in parts]
                for memory in memories
            ]
            for attention in (block.layer[1].EncDecAttention for block in self._blocks)
            for parts in [(attention.k, attention.v)]
        ]

    def advance(self, openings: Sequence[Sequence[Tokens]]) -> list[Tensor]:
        """For each article, [its openings, vocabulary]: the next token's log probabilities.

        Openings are empty at first. After that, each is one of the last call's, and a token more.
        """
        t5, device = self._t5, self._t5.device
        distinct = [list(dict.fromkeys(tokens)) for tokens in openings]
        rows = [(article, tokens) for article, own in enumerate(distinct) for tokens in own]
        step, start = len(rows[0][1]), t5.config.decoder_start_token_id
        parents = [self._rows[article, tokens[:-1]] for article, tokens in rows if step]
        self._parents = torch.tensor(parents, dtype=torch.long, device=device)
        self._rows = {row: index for index, row in enumerate(rows)}

        last = torch.tensor([tokens[-1] if step else start for _, tokens in rows], device=device)
        states = t5.decoder.embed_tokens(last)  # [rows, d]
        bias = self._blocks[0].layer[0].SelfAttention.compute_bias(step + 1, step + 1)[:, :, -1:]
        for layer, block in enumerate(self._blocks):
            own, cross, feed_forward = block.layer
            states = states + self._attend_to_past(layer, own, states, bias.contiguous())
            states = states + self._attend_to_articles(layer, cross, states, distinct)
            states = feed_forward(states)
        states = t5.decoder.final_layer_norm(states)
        if t5.config.scale_decoder_outputs:
            states = states * t5.config.d_model**-0.5
        scores = self._output(states).float().log_softmax(-1)
        return [
            scores[[self._rows[article, tokens] for tokens in own]]
            for article, own in enumerate(openings)
        ]

    def _split(self, states: Tensor) -> Tensor:
        return states.reshape(len(states), self._heads, -1)

    def _attend_to_past(self, layer: int, own: Sublayer, states: Tensor, bias: Tensor) -> Tensor:
        attention, normed = own.SelfAttention, own.layer_norm(states)
        seen = []
        for name in ("k", "v"):
            newest = self._split(getattr(attention, name)(normed))
            grown = newest.new_empty(bias.shape[-1], *newest.shape)
            if len(grown) > 1:
                torch.index_select(self._past[layer, name], 1, self._parents, out=grown[:-1])
            grown[-1] = newest
            self._past[layer, name] = grown
            seen.append(grown.permute(1, 2, 0, 3))
        query = self._split(attention.q(normed))[:, :, None]
        mixed = scaled_dot_product_attention(query, seen[0], seen[1], bias, scale=1.0)
        return attention.o(mixed.flatten(1))

    def _attend_to_articles(
        self, layer: int, cross: Sublayer, states: Tensor, openings: list[list[Tokens]]
    ) -> Tensor:
        attention = cross.EncDecAttention
        queries = self._split(attention.q(cross.layer_norm(states))).transpose(0, 1)[None]
        parts = torch.split(queries, [len(own) for own in openings], dim=2)
        mixed = [
            scaled_dot_product_attention(query, key, value, scale=1.0)
            for query, (key, value) in zip(parts, self._cross[layer], strict=True)
            if query.shape[2]
        ]
        return attention.o(torch.cat(mixed, dim=2)[0].transpose(0, 1).flatten(1))
