"""Running MH-NHG's joint network: from hypotheses to the decoder's memory."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from calc.errors import ModelError
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.weight_files import load_fusion
from mhnhg.model.joint import Inputs, JointNetwork, form_of
from mhnhg.runtime.encoder import IGNORED, padded
from mhnhg.search.engine import Encoded, Searcher
from mhnhg.search.requests import Node, Search
from mhnhg.search.scoring import hypothesis_ids


@dataclass(frozen=True)
class TokenizedArticle:
    """An article before it is joined with any hypothesis."""

    source: str
    ids: list[int]
    states: Tensor | None
    """The result of `article_states` as [2, tokens, d]. Only a gated network has it."""

    @property
    def unfused(self) -> Encoded:
        """The article as the base model encodes it."""
        if self.states is None:
            raise ModelError("a model of the paper setting cannot write without hypotheses")
        return self.source, self.states[1]


Fused = tuple[Encoded, list[Node]]
ArticleWithNodes = tuple[TokenizedArticle, Sequence[Node]]


class Fuser:
    """Fuses articles with their hypotheses, for inference."""

    def __init__(self, folder: ModelFolder, searcher: Searcher) -> None:
        self.searcher, self._t5, self._tokenizer = searcher, searcher.t5, searcher.tokenizer
        self.network = JointNetwork(self._t5.encoder, form_of(folder))
        load_fusion(self.network, folder)
        self.network.to(self._t5.encoder.gains).eval()

    @torch.inference_mode()
    def read(self, sources: Sequence[str]) -> list[TokenizedArticle]:
        """Tokenize the articles and, for a gated network, encode each alone."""

        def states_of(batch: Sequence[list[int]]) -> list[Tensor | None]:
            if not self.network.form.gated:
                return [None] * len(batch)
            ids = padded(batch, self._t5.device)
            mask = ids != IGNORED if len(batch) > 1 else None
            both = torch.stack(self.network.article_states(ids.clamp(min=0), mask), 1)
            return [states[:, : len(text)] for states, text in zip(both, batch, strict=True)]

        ids = [self._tokenizer(source, verbose=False)["input_ids"] for source in sources]
        return list(
            map(TokenizedArticle, sources, ids, self._t5.attention_batch.map(states_of, ids, len))
        )

    def hypotheses(
        self, articles: Sequence[TokenizedArticle], searches: Sequence[Search]
    ) -> list[list[Node]]:
        """Write the base model's hypotheses, from the encoding that the fusion will reuse."""
        written = self.searcher.decode([(article.unfused, searches) for article in articles])
        return [[Node(h.text, h.search) for h in hypotheses] for hypotheses in written]

    @torch.inference_mode()
    def fuse(self, articles: Sequence[ArticleWithNodes]) -> list[Fused]:
        """Return each article's fused memory, and its nodes with their weights."""
        return self._t5.attention_batch.map(self._fuse, articles, lambda pair: len(pair[0].ids))

    def _fuse(self, articles: Sequence[ArticleWithNodes]) -> list[Fused]:
        """Fuse one batch. A repeated hypothesis is encoded once, and counts once for each copy."""
        counts = [Counter(node.text for node in given) for _, given in articles]
        texts = [hypothesis_ids(self._tokenizer, list(count)) for count in counts]
        inputs = Inputs.of([article.ids for article, _ in articles], texts, self._t5.device)
        nodes = self.network.nodes(inputs, _stacked([article.states for article, _ in articles]))
        repeats = padded([list(count.values()) for count in counts], self._t5.device).clamp(min=0)
        each = nodes.weights / (nodes.weights * repeats).sum(1, keepdim=True)
        weights = each.tolist()
        heaviest = [row.index(max(row)) for row in weights]
        chosen = repeats.new_tensor(heaviest)[:, None]
        memories, _ = self.network.memory(replace(nodes, weights=each * repeats), chosen)
        length, fused = inputs.article.shape[1], []
        for at, (article, given) in enumerate(articles):
            # With a gate, a memory ends where its article does.
            span = slice(length - len(article.ids), length + len(texts[at][heaviest[at]]))
            weight_of = dict(zip(counts[at], weights[at], strict=False))
            weighted = [replace(node, weight=weight_of[node.text]) for node in given]
            fused.append(((article.source, memories[at, 0, span]), weighted))
        return fused


def _stacked(states: Sequence[Tensor | None]) -> tuple[Tensor, Tensor] | None:
    """Stack the articles' states, padded on the left as in `Inputs`."""
    by_token = [pair.transpose(0, 1) for pair in states if pair is not None]
    if not by_token:
        return None
    lower, upper = pad_sequence(by_token, True, padding_side="left").unbind(2)
    return lower, upper
