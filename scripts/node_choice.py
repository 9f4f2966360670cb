"""Which of MH-NHG's nodes to decode: the gold headlines' loss a token, on the tune split.

python scripts/node_choice.py TRAIN.json ROWS [MODEL]
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch

from mhnhg.model.loss import Trainable
from mhnhg.model.network import Inputs, form_of
from mhnhg.search.requests import SEARCHES
from mhnhg.t5.pretrained import load_merged
from mhnhg.t5.window import WINDOW
from numhg.headlines.hypotheses import hypotheses_of
from numhg.metrics.statistics import difference
from numhg.models import Model, named
from numhg.training.splits import split_of
from numhg.training.tasks import TASKS, Window


@torch.inference_mode()
def main(data: str, count: str, name: str = "shipped:base") -> None:
    rows = [row for row in json.loads(Path(data).read_bytes()) if split_of(row["news"]) == "tune"]
    rows, model = rows[: int(count)], Model("mhnhg", named(name, "mhnhg"), "cpu")
    network = Trainable(load_merged(model.folder), *form_of(model.folder))
    network.load_fusion(model.folder)
    tokenizer, losses = model.tokenizer, defaultdict(list)
    found = hypotheses_of(model, [row["news"] for row in rows], SEARCHES, 0)
    for row, hypotheses in zip(rows, found, strict=True):
        source, target = TASKS["mhnhg"].example(model, row, Window(WINDOW))
        article, gold, *drafts = tokenizer(
            [source, target, *(h.text for h in hypotheses)]
        ).input_ids
        nodes = network.nodes(Inputs.of([article], [drafts], torch.device("cpu")))
        every, weights = torch.arange(len(drafts))[None], nodes.weights[0]
        each = network.token_losses(nodes, every, torch.tensor([gold]))[0]  # [nodes, tokens]
        base = network.t5(torch.tensor([article]), labels=torch.tensor([gold])).loss
        losses["The heaviest node"].append(float(each[weights.argmax()].mean()))
        losses["The first node"].append(float(each[0].mean()))
        losses["All, mixed by weight"].append(float(-(weights @ (-each).exp()).log().mean()))
        losses["No fusion"].append(float(base))
    print("| Decoding from | Loss | Less the heaviest node's |\n|---|---|---|")
    for label, values in losses.items():
        gap = difference(values, losses["The heaviest node"])
        interval = f"{gap.value / 100:+.4f} ({gap.low / 100:.4f} to {gap.high / 100:.4f})"
        print(f"| {label} | {np.mean(values):.4f} | {interval} |")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
