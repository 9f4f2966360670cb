"""Running a trained MH-NHG: from articles to hypotheses, to what the decoder reads of both."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from mhnhg.beams import Node, Search
from mhnhg.encoder import token_ids
from mhnhg.folder import ModelFolder
from mhnhg.loading import Network, reading_model
from mhnhg.network import Inputs, MultiHypothesis
from mhnhg.torch_beams import Encoded, TorchBeams

_MAX_HYPOTHESIS_TOKENS = 64


def with_fusion(t5: Network, folder: ModelFolder) -> MultiHypothesis:
    settings = folder.manifest.settings if folder.manifest else {}
    with reading_model(folder):
        network = MultiHypothesis(t5, settings["setting"], settings["joint_layers"])
        network.load_fusion(folder.path)
    return network


def hypothesis_ids(tokenizer: Any, texts: Sequence[str]) -> list[list[int]]:
    encoded = tokenizer(list(texts), truncation=True, max_length=_MAX_HYPOTHESIS_TOKENS)
    return list(encoded["input_ids"])


class Fuser:
    def __init__(self, folder: ModelFolder, t5: Network, tokenizer: Any) -> None:
        self.network = with_fusion(t5, folder).to(t5.device, t5.dtype).eval()
        self.beams, self.tokenizer = TorchBeams(t5, tokenizer), tokenizer

    @torch.inference_mode()
    def fuse(
        self, sources: Sequence[str], given: Sequence[Sequence[Node]], searches: Sequence[Search]
    ) -> list[tuple[Encoded, list[Node]]]:
        """Each article, ready for `beams.decode`, and its weighted nodes.

        In the `shared` setting, an article that is given no hypotheses gets them by `searches`,
        from the encoding that the fusion then uses.
        """
        network, device = self.network, self.network.t5.device
        ids = [token_ids(self.tokenizer, source, device) for source in sources]
        read = {
            index: network.article_states(ids[index], None)
            for index, nodes in enumerate(given)
            if not nodes
        }
        found = self.beams.decode(
            [(sources[i], plain[0]) for i, (_, plain) in read.items()], searches
        )
        own = {i: [Node(h.text, h.search) for h in hs] for i, hs in zip(read, found, strict=True)}
        return [
            self._fuse(source, ids[index], given[index] or own[index], read.get(index))
            for index, source in enumerate(sources)
        ]

    def _fuse(
        self, source: str, ids: Tensor, drafts: Sequence[Node], read: tuple[Tensor, Tensor] | None
    ) -> tuple[Encoded, list[Node]]:
        """Searches often agree. Equal hypotheses are encoded once, and weigh as all of them."""
        counts = Counter(draft.text for draft in drafts)
        texts = hypothesis_ids(self.tokenizer, list(counts))
        nodes = self.network.nodes(Inputs.of(ids.tolist(), [texts], ids.device), read)
        repeats = nodes.weights.new_tensor(list(counts.values()))
        each = nodes.weights / (nodes.weights * repeats).sum()
        heaviest = each.argmax(1, keepdim=True)
        memory, present = self.network.memory(replace(nodes, weights=each * repeats), heaviest)
        weights = dict(zip(counts, each[0].tolist(), strict=True))
        return (source, memory[present]), [replace(d, weight=weights[d.text]) for d in drafts]
