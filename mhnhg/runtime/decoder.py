"""T5's decoder over a tree of prefixes, in which no prefix is computed twice.

The searches that run together on an article share one set of cross-attention keys and one KV
cache. Each prefix adds its last token to the cache, and attends only to its ancestors there. So
reordering beams copies nothing.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from calc.preemption import preemption_point
from mhnhg.runtime.encoder import MASKED
from mhnhg.runtime.t5 import Runtime

Tokens = tuple[int, ...]
Prefixes = Sequence[Sequence[Tokens]]
"""The prefixes of each article in a batch."""
_NO_PARENT = -1
# Both caches get room for at least this many tokens. The allocator returns so large a block to the
# system when it is freed, whereas smaller ones fragment the heap. Unused room takes no CPU memory.
_MIN_SLOTS = 512


class Step(NamedTuple):
    """The result of one decoding step."""

    scores: Tensor
    """The next token's log probabilities, [rows, vocabulary]."""
    rows: list[list[int]]
    """Each prefix's row in `scores`. An article's rows are adjacent."""
    states: Tensor
    """The decoder's last hidden states, [rows, d]."""


class CacheMemory:
    """The memory of KV caches, which one batch after another can use, but never two at once.

    On a CPU, the page faults of fresh memory would take a tenth of a search's time. A GPU's
    allocator reuses memory by itself.
    """

    def __init__(self) -> None:
        self._blocks: dict[Hashable, Tensor] = {}

    def empty(self, key: Hashable, like: Tensor, *shape: int) -> Tensor:
        """Return an empty tensor, in the memory that was last used for `key` if it fits there."""
        block, size = self._blocks.get(key), math.prod(shape)
        if block is None or len(block) < size:
            block = like.new_empty(size)
        if like.device.type == "cpu":
            self._blocks[key] = block
        return block[:size].view(shape)


class Decoder:
    """The KV cache of a batch of articles, and the steps that extend it."""

    def __init__(
        self, t5: Runtime, encodings: Sequence[Tensor], memory: CacheMemory | None = None
    ) -> None:
        """Start from each article's encoder output, [tokens, d]."""
        self._t5, self._size = t5, t5.attention_batch.size
        memory = memory or CacheMemory()
        self._groups = [
            _Group(t5, encodings[at : at + self._size], memory, at)
            for at in range(0, len(encodings), self._size)
        ]

    def extend_cache(self, prefixes: Prefixes) -> None:
        """Run the decoder on the new prefixes.

        Each must be empty, or add one token to a prefix that is cached or is also given here.
        """
        distinct = [list(dict.fromkeys(of_article)) for of_article in prefixes]
        for group, wanted in self._by_group(distinct):
            group.add_prefixes(wanted)
        if busy := [group for group in self._groups if group.last_tokens]:
            self._forward(busy)

    def advance(self, prefixes: Prefixes) -> Step:
        """Add the prefixes to the cache, and score the next token after each."""
        distinct = [list(dict.fromkeys(of_article)) for of_article in prefixes]
        self.extend_cache(distinct)
        states = self.states(distinct)
        rows, first = [], 0
        for of_article, its_distinct in zip(prefixes, distinct, strict=True):
            row_of = {tokens: row for row, tokens in enumerate(its_distinct, first)}
            rows.append([row_of[tokens] for tokens in of_article])
            first += len(row_of)
        return Step(self._t5.logits(states).float().log_softmax(-1), rows, states)

    def states(self, prefixes: Prefixes) -> Tensor:
        """Return the last hidden state of each prefix that is in the cache, [prefixes, d]."""
        by_group = self._by_group(prefixes)
        return torch.cat([group.states(wanted) for group, wanted in by_group if any(wanted)])

    def _by_group(self, prefixes: Prefixes) -> Iterator[tuple["_Group", Prefixes]]:
        starts = range(0, len(prefixes), self._size)
        return zip(self._groups, (prefixes[at : at + self._size] for at in starts), strict=True)

    def _forward(self, groups: Sequence["_Group"]) -> None:
        """Run the new prefixes through the layers. All groups share each matrix product."""
        t5, sizes = self._t5, [len(group.last_tokens) for group in groups]

        def by_group(states: Tensor) -> Iterator[tuple[_Group, Tensor]]:
            return zip(groups, torch.split(states, sizes), strict=True)

        last = [token for group in groups for token in group.last_tokens]
        states = t5.encoder.embed(
            torch.tensor(last, device=t5.device)
        )  # [rows, d]. The table is shared.
        for at, layer in enumerate(t5.layers):
            preemption_point()
            mixed = [g.self_attention(at, part) for g, part in by_group(layer.qkv(states))]
            states = layer.attention_output(torch.cat(mixed)).add_(states)
            mixed = [g.cross_attention(at, part) for g, part in by_group(layer.cross_query(states))]
            states = layer.feed_forward(layer.cross_output(torch.cat(mixed)).add_(states))
        for group, part in by_group(t5.norm(states)):
            group.keep(part)


class _Group:
    """Articles that are padded to one shape, and share each attention call."""

    def __init__(
        self, t5: Runtime, encodings: Sequence[Tensor], memory: CacheMemory, key: int
    ) -> None:
        padded = pad_sequence(list(encodings), batch_first=True)
        self._t5, (self._articles, tokens, width) = t5, padded.shape
        shape = len(t5.layers), 2, self._articles, t5.heads
        room = memory.empty((key, "cross"), padded, max(tokens, _MIN_SLOTS), *shape, t5.head_size)
        self._cross_cache = room[:tokens].view(*shape, tokens, t5.head_size)
        for layer_cache, cross_key_values in zip(
            self._cross_cache, t5.cross_key_values(padded), strict=True
        ):
            layer_cache.copy_(self._split(cross_key_values, 2))
        self._padding_bias = None
        if self._articles > 1:
            zeros = [padded.new_zeros(len(article)) for article in encodings]
            self._padding_bias = pad_sequence(zeros, True, MASKED)[:, None, None]
        # The KV cache is [slots, layers, keys and values, articles, heads, d_kv]. Every article
        # has its own prefix in each slot.
        self._cache = memory.empty((key, "self"), padded, _MIN_SLOTS, *shape, t5.head_size)
        self._states = padded.new_empty(_MIN_SLOTS, self._articles, width)
        self._new = slice(0, 0)
        """The slots that are being computed."""
        self._slots: list[dict[Tokens, int]] = [{} for _ in encodings]
        self._parents = np.empty((self._articles, 0), np.int64)
        """The slot of each prefix's parent, [articles, slots]."""
        self.last_tokens: list[int] = []
        """The last token of each new prefix, padded to the same count for each article."""

    def add_prefixes(self, prefixes: Prefixes) -> None:
        """Give each new prefix a slot in the cache, and put its token in `last_tokens`."""
        self.last_tokens = []
        new = [
            [tokens for tokens in of_article if tokens not in known]
            for known, of_article in zip(self._slots, prefixes, strict=True)
        ]
        if not (width := max(map(len, new))):
            return
        self._new = slice(self._new.stop, self._new.stop + width)
        self._reserve_slots()
        parents, start = [], self._t5.start_token
        for known, of_article in zip(self._slots, new, strict=True):
            known.update(zip(of_article, count(self._new.start)))
            # An article with fewer new prefixes is padded with unused copies of the empty prefix.
            filled = of_article + [()] * (width - len(of_article))
            parents.append([known[tokens[:-1]] if tokens else _NO_PARENT for tokens in filled])
            self.last_tokens += [tokens[-1] if tokens else start for tokens in filled]
        self._parents = np.hstack([self._parents, parents])
        self._mask_to_ancestors()

    def _reserve_slots(self) -> None:
        if self._new.stop > len(self._cache):
            room, used = max(2 * len(self._cache), self._new.stop), self._new.start
            self._cache = _resized(self._cache[:used], room)
            self._states = _resized(self._states[:used], room)

    def _ancestors(self) -> NDArray[np.int64]:
        """Return each new prefix's slot, its parent's, and so on: [articles, prefixes, depth]."""
        own = np.tile(np.arange(self._new.start, self._new.stop), (self._articles, 1))
        articles, ancestors = np.arange(self._articles)[:, None], [own]
        # `_NO_PARENT` is -1, so a last column of -1 makes the parent of no parent -1 again.
        parents = np.hstack([self._parents, np.full_like(articles, _NO_PARENT)])
        while ((older := parents[articles, ancestors[-1]]) != _NO_PARENT).any():
            ancestors.append(older)
        return np.stack(ancestors, 2)

    def _mask_to_ancestors(self) -> None:
        """Select the slots that any new prefix attends to, and build the attention bias over them.

        The bias is T5's relative position bias at a prefix's ancestors, and a mask elsewhere.
        """
        ancestors = self._ancestors()
        seen = np.flatnonzero(np.bincount(ancestors[ancestors != _NO_PARENT]))
        # Give each of those slots a column of the bias.
        column = np.full(self._new.stop + 1, len(seen))  # `_NO_PARENT` goes to an extra one.
        column[seen] = np.arange(len(seen))
        depth, device = ancestors.shape[2], self._t5.device
        columns = torch.from_numpy(column[ancestors]).to(device)[:, None]
        columns = columns.expand(-1, self._t5.heads, -1, -1)
        position_bias = self._t5.bias(-torch.arange(depth, device=device))[None, :, None].expand_as(
            columns
        )
        bias = position_bias.new_full((*columns.shape[:3], len(seen) + 1), MASKED).scatter_(
            3, columns, position_bias
        )
        self._seen, self._bias = torch.from_numpy(seen).to(device), bias[..., :-1].contiguous()

    def self_attention(self, layer: int, projected: Tensor) -> Tensor:
        parts, past = self._split(projected, 3), self._cache[:, layer]
        past[self._new] = parts[1:].permute(3, 0, 1, 2, 4)
        needed = past.flatten(1).index_select(0, self._seen).view(-1, *past.shape[1:])
        return self._attend(parts[0], needed.permute(1, 2, 3, 0, 4), self._bias)

    def cross_attention(self, layer: int, queries: Tensor) -> Tensor:
        return self._attend(
            self._split(queries, 1)[0], self._cross_cache[layer], self._padding_bias
        )

    def keep(self, states: Tensor) -> None:
        """Store the new prefixes' last hidden states."""
        self._states[self._new] = states.view(self._articles, -1, states.shape[1]).transpose(0, 1)

    def states(self, prefixes: Prefixes) -> Tensor:
        """Return the stored states of the prefixes, [prefixes, d], article by article."""
        rows = [
            self._slots[article][tokens] * self._articles + article
            for article, of_article in enumerate(prefixes)
            for tokens in of_article
        ]
        return self._states.flatten(0, 1)[torch.tensor(rows, device=self._t5.device)]

    def _split(self, states: Tensor, parts: int) -> Tensor:
        """Reshape projected states to [parts, articles, heads, tokens, d_kv]."""
        heads = (self._t5.heads, self._t5.head_size)
        return states.view(self._articles, -1, parts, *heads).permute(2, 0, 3, 1, 4)

    def _attend(self, queries: Tensor, keys_values: Tensor, bias: Tensor | None) -> Tensor:
        mixed = scaled_dot_product_attention(
            queries, keys_values[0], keys_values[1], bias, scale=1.0
        )
        return mixed.transpose(1, 2).reshape(len(self.last_tokens), -1)


def _resized(rows: Tensor, length: int) -> Tensor:
    longer = rows.new_empty(length, *rows.shape[1:])
    longer[: len(rows)] = rows
    return longer
