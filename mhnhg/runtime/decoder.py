"""T5's decoder over a tree of openings, doing no work twice.

An article's openings, of whatever search, share one set of cross-attention keys and one static
cache. Each opening adds its last token to that cache and sees only its own ancestors there, so
beams that change places move nothing. Nothing is read back from the device.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from mhnhg.runtime.encoder import ABSENT
from mhnhg.runtime.t5 import Runtime

Tokens = tuple[int, ...]


class Step(NamedTuple):
    scores: Tensor
    """The next token's log probabilities, [rows, vocabulary]."""
    rows: list[list[int]]
    """Each opening's row. An article's rows lie together."""
    states: Tensor
    """What the scores were made from, [rows, d]."""


class Decoder:
    def __init__(self, t5: Runtime, memories: Sequence[Tensor], room: int) -> None:
        """`memories` is what is read of each article: [tokens, d]. `room` is the sum, over all
        calls of `advance`, of the most openings that one article has in each."""
        self._t5, size = t5, t5.together.size
        self._groups = {
            range(at, min(at + size, len(memories))): _Group(t5, memories[at : at + size], room)
            for at in range(0, len(memories), size)
        }

    def advance(self, openings: Sequence[Sequence[Tokens]]) -> Step:
        """An opening is empty, or is one that was given before it, with a token more."""
        t5, groups = self._t5, []
        last: list[int] = []
        rows: list[list[int]] = []
        for members, group in self._groups.items():
            distinct = [list(dict.fromkeys(openings[article])) for article in members]
            width = max(map(len, distinct))
            for article, of_article in zip(members, distinct, strict=True):
                row_of = {tokens: len(last) + at for at, tokens in enumerate(of_article)}
                rows.append([row_of[tokens] for tokens in openings[article]])
                last += [tokens[-1] if tokens else t5.start_token for tokens in of_article]
                last += [t5.start_token] * (width - len(of_article))
            if width:
                group.grow(distinct, width)
                groups.append(group)

        def shared_out(states: Tensor) -> Iterator[tuple[_Group, Tensor]]:
            return zip(groups, torch.split(states, [g.rows for g in groups]), strict=True)

        states = t5.encoder.embed(torch.tensor(last, device=t5.device))  # [rows, d]
        for at, layer in enumerate(t5.layers):
            mixed = [g.attend_to_past(at, part) for g, part in shared_out(layer.project(states))]
            states = layer.mix(torch.cat(mixed)).add_(states)
            mixed = [g.attend_to_articles(at, part) for g, part in shared_out(layer.ask(states))]
            states = layer.feed_forward(layer.mix_read(torch.cat(mixed)).add_(states))
        states = t5.norm(states)
        return Step(t5.logits(states).float().log_softmax(-1), rows, states)


class _Group:
    """Articles that are padded to one shape, and share each attention call."""

    def __init__(self, t5: Runtime, memories: Sequence[Tensor], room: int) -> None:
        memory = pad_sequence(list(memories), batch_first=True)
        self._t5, self._articles = t5, len(memories)
        shape = (len(t5.layers), 2, len(memories), t5.heads)
        self._read = memory.new_empty(*shape, memory.shape[1], t5.head_size)
        self._past = memory.new_empty(*shape, room, t5.head_size)
        for layer, read in zip(t5.layers, self._read, strict=True):
            read.copy_(self._split(layer.read(memory), 2))
        self._absent = None
        if len(memories) > 1:
            zeros = [memory.new_zeros(len(article)) for article in memories]
            self._absent = pad_sequence(zeros, True, ABSENT)[:, None, None]
        self._used = self.rows = 0
        self._lines: list[dict[Tokens, tuple[int, ...]]] = [{} for _ in memories]

    def grow(self, openings: Sequence[Sequence[Tokens]], width: int) -> None:
        """Give each opening a place in the cache, and a bias that shows it its ancestors alone."""
        lines = []  # An opening's own place, its parent's, and so on.
        for known, of_article in zip(self._lines, openings, strict=True):
            for place, tokens in enumerate(of_article, self._used):
                known[tokens] = (place, *(known[tokens[:-1]] if tokens else ()))
            lines += [known[tokens] for tokens in of_article] + [()] * (width - len(of_article))
        self._new = slice(self._used, self._used + width)
        self._used, self.rows = self._new.stop, len(lines)
        depth, device = max(map(len, lines)), self._t5.device
        nowhere = (self._used,) * depth
        places = torch.tensor([(*line, *nowhere)[:depth] for line in lines], device=device)
        places = places.view(self._articles, 1, width, depth).expand(-1, self._t5.heads, -1, -1)
        near = self._t5.bias(-torch.arange(depth, device=device))[None, :, None].expand_as(places)
        bias = near.new_full((*places.shape[:3], self._used + 1), ABSENT).scatter_(3, places, near)
        self._bias = bias[..., :-1].contiguous()

    def attend_to_past(self, layer: int, projected: Tensor) -> Tensor:
        parts, past = self._split(projected, 3), self._past[layer]
        past[:, :, :, self._new] = parts[1:]
        return self._attend(parts[0], past[:, :, :, : self._used], self._bias)

    def attend_to_articles(self, layer: int, queries: Tensor) -> Tensor:
        return self._attend(self._split(queries, 1)[0], self._read[layer], self._absent)

    def _split(self, states: Tensor, parts: int) -> Tensor:
        """To [parts, articles, heads, tokens, d_kv]."""
        heads = (self._t5.heads, self._t5.head_size)
        return states.view(self._articles, -1, parts, *heads).permute(2, 0, 3, 1, 4)

    def _attend(self, queries: Tensor, pair: Tensor, bias: Tensor | None) -> Tensor:
        mixed = scaled_dot_product_attention(queries, pair[0], pair[1], bias, scale=1.0)
        return mixed.transpose(1, 2).reshape(self.rows, -1)
