"""T5's decoder over a tree of openings, doing no work twice.

An article's openings, of whatever search, share one set of cross-attention keys and one cache.
Each opening adds its last token to that cache and sees only its own ancestors there. So beams that
change places move nothing, and a later search pays only for the openings that are new.
Nothing is read back from the device.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from calc.preemption import preemption_point
from mhnhg.runtime.encoder import ABSENT
from mhnhg.runtime.t5 import Runtime

Tokens = tuple[int, ...]
Openings = Sequence[Sequence[Tokens]]
"""Article by article."""
_NOWHERE = -1
# The least places in a cache. A block so large goes back to the system when it is freed, where
# smaller ones would fragment the heap. On a CPU, what is never written takes no memory.
_ROOM = 512


class Step(NamedTuple):
    scores: Tensor
    """The next token's log probabilities, [rows, vocabulary]."""
    rows: list[list[int]]
    """Each opening's row. An article's rows lie together."""
    states: Tensor
    """What the scores were made from, [rows, d]."""


class Decoder:
    def __init__(self, t5: Runtime, memories: Sequence[Tensor]) -> None:
        """`memories` is what is read of each article: [tokens, d]."""
        self._t5, self._size = t5, t5.together.size
        self._groups = [
            _Group(t5, memories[at : at + self._size]) for at in range(0, len(memories), self._size)
        ]

    def take_in(self, openings: Openings) -> None:
        """An opening is empty, or is one that was given before it, with a token more."""
        distinct = [list(dict.fromkeys(of_article)) for of_article in openings]
        if grown := [group for group, wanted in self._by_group(distinct) if group.grow(wanted)]:
            self._through_the_layers(grown)

    def advance(self, openings: Openings) -> Step:
        """Take `openings` in, and score what may follow each."""
        distinct = [list(dict.fromkeys(of_article)) for of_article in openings]
        self.take_in(distinct)
        states = self._states(distinct)
        rows, first = [], 0
        for of_article, its_distinct in zip(openings, distinct, strict=True):
            row_of = {tokens: row for row, tokens in enumerate(its_distinct, first)}
            rows.append([row_of[tokens] for tokens in of_article])
            first += len(row_of)
        return Step(self._t5.logits(states).float().log_softmax(-1), rows, states)

    def states_along(self, texts: Sequence[Sequence[Tokens]]) -> list[Tensor]:
        """For each article's written texts in turn, [tokens, d]: the state before each token."""
        openings = [[text[:n] for text in its for n in range(len(text))] for its in texts]
        lengths = [len(text) for its in texts for text in its]
        return list(self._states(openings).split_with_sizes(lengths)) if lengths else []

    def _states(self, openings: Openings) -> Tensor:
        by_group = self._by_group(openings)
        return torch.cat([group.states(wanted) for group, wanted in by_group if any(wanted)])

    def _by_group(self, openings: Openings) -> Iterator[tuple["_Group", Openings]]:
        starts = range(0, len(openings), self._size)
        return zip(self._groups, (openings[at : at + self._size] for at in starts), strict=True)

    def _through_the_layers(self, groups: Sequence["_Group"]) -> None:
        """All the groups' new openings share the linear layers."""
        t5, sizes = self._t5, [len(group.last_tokens) for group in groups]

        def shared_out(states: Tensor) -> Iterator[tuple[_Group, Tensor]]:
            return zip(groups, torch.split(states, sizes), strict=True)

        last = [token for group in groups for token in group.last_tokens]
        states = t5.encoder.embed(torch.tensor(last, device=t5.device))  # [rows, d]
        for at, layer in enumerate(t5.layers):
            preemption_point()
            mixed = [g.attend_to_past(at, part) for g, part in shared_out(layer.project(states))]
            states = layer.mix(torch.cat(mixed)).add_(states)
            mixed = [g.attend_to_articles(at, part) for g, part in shared_out(layer.ask(states))]
            states = layer.feed_forward(layer.mix_read(torch.cat(mixed)).add_(states))
        for group, part in shared_out(t5.norm(states)):
            group.keep(part)


class _Group:
    """Articles that are padded to one shape, and share each attention call."""

    def __init__(self, t5: Runtime, memories: Sequence[Tensor]) -> None:
        memory = pad_sequence(list(memories), batch_first=True)
        self._t5, self._articles = t5, len(memories)
        tokens, shape = memory.shape[1], (len(t5.layers), 2, len(memories), t5.heads)
        self._read = memory.new_empty(*shape, max(tokens, _ROOM), t5.head_size)[..., :tokens, :]
        for place, read in zip(self._read, t5.read(memory), strict=True):
            place.copy_(self._split(read, 2))
        self._absent = None
        if len(memories) > 1:
            zeros = [memory.new_zeros(len(article)) for article in memories]
            self._absent = pad_sequence(zeros, True, ABSENT)[:, None, None]
        # A place holds one opening of each article.
        self._past = memory.new_empty(0, len(t5.layers), 2, len(memories), t5.heads, t5.head_size)
        self._states = memory.new_empty(0, len(memories), memory.shape[2])
        self._new = slice(0, 0)
        self._places: list[dict[Tokens, int]] = [{} for _ in memories]
        self._parents = np.empty((len(memories), 0), np.int64)
        """The place of the opening that each one continues, [articles, places]."""
        self.last_tokens: list[int] = []
        """Of the newest openings, with as many for each article."""

    def grow(self, openings: Openings) -> bool:
        """Give each new opening a place. False if there is none."""
        new = [
            [tokens for tokens in of_article if tokens not in known]
            for known, of_article in zip(self._places, openings, strict=True)
        ]
        if not (width := max(map(len, new))):
            return False
        self._new = slice(self._new.stop, self._new.stop + width)
        self._make_room()
        parents, start, self.last_tokens = [], self._t5.start_token, []
        for known, of_article in zip(self._places, new, strict=True):
            known.update(zip(of_article, count(self._new.start)))
            # An article with fewer new openings fills its places with empty ones.
            filled = of_article + [()] * (width - len(of_article))
            parents.append([known[tokens[:-1]] if tokens else _NOWHERE for tokens in filled])
            self.last_tokens += [tokens[-1] if tokens else start for tokens in filled]
        self._parents = np.hstack([self._parents, parents])
        self._show_ancestors()
        return True

    def _make_room(self) -> None:
        if self._new.stop > len(self._past):
            room, used = max(_ROOM, 2 * len(self._past), self._new.stop), self._new.start
            self._past = _lengthened(self._past[:used], room)
            self._states = _lengthened(self._states[:used], room)

    def _lines(self) -> NDArray[np.int64]:
        """[articles, new openings, depth]: each one's own place, its parent's, and so on."""
        own = np.tile(np.arange(self._new.start, self._new.stop), (self._articles, 1))
        articles, lines = np.arange(self._articles)[:, None], [own]
        # Its last column is what the place `_NOWHERE` reads.
        parents = np.hstack([self._parents, np.full_like(articles, _NOWHERE)])
        while ((older := parents[articles, lines[-1]]) != _NOWHERE).any():
            lines.append(older)
        return np.stack(lines, 2)

    def _show_ancestors(self) -> None:
        """Only the places on some line are attended to, and a bias hides the others' from each."""
        lines = self._lines()
        seen = np.flatnonzero(np.bincount(lines[lines != _NOWHERE]))
        column = np.full(self._new.stop + 1, len(seen))  # `_NOWHERE` gets a spare one.
        column[seen] = np.arange(len(seen))
        depth, device = lines.shape[2], self._t5.device
        columns = torch.from_numpy(column[lines]).to(device)[:, None]
        columns = columns.expand(-1, self._t5.heads, -1, -1)
        near = self._t5.bias(-torch.arange(depth, device=device))[None, :, None].expand_as(columns)
        bias = near.new_full((*columns.shape[:3], len(seen) + 1), ABSENT).scatter_(3, columns, near)
        self._seen, self._bias = torch.from_numpy(seen).to(device), bias[..., :-1].contiguous()

    def attend_to_past(self, layer: int, projected: Tensor) -> Tensor:
        parts, past = self._split(projected, 3), self._past[:, layer]
        past[self._new] = parts[1:].permute(3, 0, 1, 2, 4)
        seen = past.flatten(1).index_select(0, self._seen).view(-1, *past.shape[1:])
        return self._attend(parts[0], seen.permute(1, 2, 3, 0, 4), self._bias)

    def attend_to_articles(self, layer: int, queries: Tensor) -> Tensor:
        return self._attend(self._split(queries, 1)[0], self._read[layer], self._absent)

    def keep(self, states: Tensor) -> None:
        """The newest openings' last states."""
        self._states[self._new] = states.view(self._articles, -1, states.shape[1]).transpose(0, 1)

    def states(self, openings: Openings) -> Tensor:
        """[openings, d], article by article."""
        rows = [
            self._places[article][tokens] * self._articles + article
            for article, of_article in enumerate(openings)
            for tokens in of_article
        ]
        return self._states.flatten(0, 1)[torch.tensor(rows, device=self._t5.device)]

    def _split(self, states: Tensor, parts: int) -> Tensor:
        """To [parts, articles, heads, tokens, d_kv]."""
        heads = (self._t5.heads, self._t5.head_size)
        return states.view(self._articles, -1, parts, *heads).permute(2, 0, 3, 1, 4)

    def _attend(self, queries: Tensor, pair: Tensor, bias: Tensor | None) -> Tensor:
        mixed = scaled_dot_product_attention(queries, pair[0], pair[1], bias, scale=1.0)
        return mixed.transpose(1, 2).reshape(len(self.last_tokens), -1)


def _lengthened(rows: Tensor, length: int) -> Tensor:
    longer = rows.new_empty(length, *rows.shape[1:])
    longer[: len(rows)] = rows
    return longer
