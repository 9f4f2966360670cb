"""Running a trained MH-NHG: from articles to hypotheses, to what the decoder reads of both."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from calc.errors import ModelError
from mhnhg.model.network import Inputs, MultiHypothesis
from mhnhg.search.requests import Node, Search
from mhnhg.search.torch_engine import Encoded, TorchBeams
from mhnhg.t5.encoder import token_ids
from mhnhg.t5.folder import ModelFolder
from mhnhg.t5.loading import reading_model
from mhnhg.t5.parts import T5
from mhnhg.t5.tokenizer import Tokenizer

_MAX_HYPOTHESIS_TOKENS = 64


def with_fusion(t5: T5, folder: ModelFolder) -> MultiHypothesis:
    setting, joint_layers = folder.settings.setting, folder.settings.joint_layers
    if setting is None or joint_layers is None:
        raise ModelError(f"{folder.name} is damaged: its manifest lacks setting or joint_layers")
    with reading_model(folder):
        network = MultiHypothesis(t5, setting, joint_layers)
        network.load_fusion(folder.path)
    return network


def hypothesis_ids(tokenizer: Tokenizer, texts: Sequence[str]) -> list[list[int]]:
    encoded = tokenizer(list(texts), truncation=True, max_length=_MAX_HYPOTHESIS_TOKENS)
    return list(encoded["input_ids"])


@dataclass(frozen=True)
class Reading:
    """An article, before it meets any hypothesis."""

    source: str
    ids: Tensor
    states: tuple[Tensor, Tensor] | None
    """`article_states`, which only the `shared` setting has."""

    @property
    def unfused(self) -> Encoded:
        """What the base model's decoder would read."""
        if self.states is None:
            raise ModelError("a model of the paper setting cannot write without hypotheses")
        return self.source, self.states[1][0]


class Fuser:
    def __init__(self, folder: ModelFolder, t5: T5, tokenizer: Tokenizer) -> None:
        self.network = with_fusion(t5, folder).to(t5.device, t5.dtype).eval()
        self.beams, self.tokenizer = TorchBeams(t5, tokenizer), tokenizer

    @torch.inference_mode()
    def read(self, source: str) -> Reading:
        network = self.network
        ids = token_ids(self.tokenizer, source, network.t5.device)
        is_shared = network.setting == "shared"
        return Reading(source, ids, network.article_states(ids, None) if is_shared else None)

    def hypotheses(
        self, articles: Sequence[Reading], searches: Sequence[Search]
    ) -> list[list[Node]]:
        """The base model's, from the encoding that the fusion then uses."""
        found = self.beams.decode([article.unfused for article in articles], searches)
        return [[Node(h.text, h.search) for h in own] for own in found]

    @torch.inference_mode()
    def fuse(self, article: Reading, drafts: Sequence[Node]) -> tuple[Encoded, list[Node]]:
        """The article, ready for `beams.decode`, and its weighted nodes.

        Searches often agree. Equal hypotheses are encoded once, and weigh as all of them.
        """
        counts, ids = Counter(draft.text for draft in drafts), article.ids
        texts = hypothesis_ids(self.tokenizer, list(counts))
        nodes = self.network.nodes(Inputs.of(ids.tolist(), [texts], ids.device), article.states)
        repeats = nodes.weights.new_tensor(list(counts.values()))
        each = nodes.weights / (nodes.weights * repeats).sum()
        heaviest = each.argmax(1, keepdim=True)
        memory, present = self.network.memory(replace(nodes, weights=each * repeats), heaviest)
        weights = dict(zip(counts, each[0].tolist(), strict=True))
        weighted = [replace(draft, weight=weights[draft.text]) for draft in drafts]
        return (article.source, memory[present]), weighted
