"""MH-NHG against plain loops written from the paper's equations."""

import pytest
import torch

from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_merged
from mhnhg.model.fusion import Fusion
from mhnhg.model.joint import Inputs, JointForm
from mhnhg.runtime.encoder import padded
from mhnhg.training.joint import Trainable

CPU, D, LENGTH = torch.device("cpu"), 6, 4
ARTICLES = [[5, 6, 7, 1], [8, 9, 10, 11, 12, 13, 14, 1]]
HYPOTHESES = [[[20, 21, 1], [22, 1]], [[23, 1], [24, 25, 26, 27, 1], [28, 29, 1]]]
LABELS = [[30, 31, 1], [32, 33, 34, 35, 1]]
each_form = pytest.mark.parametrize("form", [JointForm(), JointForm(1), JointForm(1, gated=True)])


def randomised(module):
    torch.manual_seed(0)
    for name, weight in module.named_parameters():
        if not name.startswith("t5."):
            weight.data = 0.5 * torch.randn_like(weight)
    return module.requires_grad_(False)


def close(one, other):
    return torch.allclose(one, other, atol=1e-4)


@pytest.fixture
def case():
    """One article of three tokens after one of padding, with hypotheses of 3, 1 and 2 tokens."""
    fusion = randomised(Fusion(D, sharpness=1.5))
    states = torch.randn(1, 3, LENGTH + 3, D)
    mask = torch.tensor([[[0, 1, 1, 1] + [1] * n + [0] * (3 - n) for n in (3, 1, 2)]]).bool()
    nodes = [states[0, k][mask[0, k]] for k in range(3)]
    return fusion, states, mask, nodes


def gathered(fusion, token, node):
    """Equations 2 and 3."""
    inter = fusion.inter(torch.eye(D))
    alpha = torch.stack([token @ inter @ other / D**0.5 for other in node]).softmax(0)
    return sum(weight * other for weight, other in zip(alpha, node, strict=True))


def summaries(fusion, node):
    """Equations 5 to 7."""
    article, hypothesis, intra = node[:3], node[3:], fusion.intra(torch.eye(D)).T
    match = torch.tensor([[a @ intra @ h / D**0.5 for h in hypothesis] for a in article])
    source = sum(match[:, j].softmax(0) for j in range(len(hypothesis))) / len(hypothesis)
    template = sum(match[i].softmax(0) for i in range(len(article))) / len(article)
    return source @ article, template @ hypothesis


def test_inter_node_attention(case):
    fusion, states, mask, nodes = case
    ours = fusion.inter_node(states, states, mask)[0]
    for p in range(3):
        for k in range(3):
            loop = torch.stack([gathered(fusion, token, nodes[p]) for token in nodes[k]])
            assert close(ours[p, k][mask[0, k]], loop)


def test_intra_node_attention(case):
    fusion, states, mask, nodes = case
    ours = fusion.intra_node(states, mask, LENGTH)
    for k, node in enumerate(nodes):
        assert all(close(a[0, k], b) for a, b in zip(ours, summaries(fusion, node), strict=True))


def test_node_selection(case):
    fusion, states, mask, nodes = case
    pairs = [summaries(fusion, node) for node in nodes]
    gamma = torch.cat([fusion.selection(torch.cat([s * t, s, t])) for s, t in pairs]).softmax(0)
    weights = fusion.node_weights(states, mask, LENGTH)
    assert close(weights[0], gamma)
    ours = fusion(states, states, mask, weights)[0]
    for k, node in enumerate(nodes):
        loop = [sum(gamma[p] * gathered(fusion, t, nodes[p]) for p in range(3)) for t in node]
        assert close(ours[k][mask[0, k]], torch.stack(loop))


@pytest.fixture(scope="module")
def t5(tiny_t5):
    return load_merged(resolve(tiny_t5))


def loss(network, rows, **options):
    inputs = Inputs.of([ARTICLES[i] for i in rows], [HYPOTHESES[i] for i in rows], CPU)
    return network(inputs, padded([LABELS[i] for i in rows], CPU), **options)


def test_a_node_of_the_paper_setting_is_t5_reading_both_texts(t5):
    nodes = Trainable(t5, JointForm()).nodes(Inputs.of(ARTICLES, HYPOTHESES, CPU))
    joint = t5.encoder(torch.tensor([ARTICLES[0] + HYPOTHESES[0][1]])).last_hidden_state[0]
    assert close(nodes.states[0, 1][nodes.mask[0, 1]], joint)


@each_form
def test_the_loss_is_the_decoders_over_each_node(t5, form):
    network = randomised(Trainable(t5, form))
    nodes, total = network.nodes(Inputs.of(ARTICLES[1:], HYPOTHESES[1:], CPU)), 0
    for k in range(3):
        fused = network.fusion(nodes.states, nodes.states, nodes.mask, nodes.weights)[0, k]
        memory = fused[nodes.mask[0, k]]
        if form.gated:
            plain = t5.encoder(torch.tensor(ARTICLES[1:])).last_hidden_state[0]
            memory = plain + network.gate(memory[: len(plain)])
        mean = t5(encoder_outputs=(memory[None],), labels=torch.tensor(LABELS[1:])).loss
        total += mean * len(LABELS[1])
    assert close(loss(network, [1]), total / 3)
    drawn = torch.stack([loss(network, [1], all_nodes=False) for _ in range(30)])
    assert close(drawn.unique().mean(), total / 3)


@each_form
def test_padding_and_batch_company_change_nothing(t5, form):
    network = randomised(Trainable(t5, form))
    assert close(loss(network, [0, 1]), loss(network, [0]) + loss(network, [1]))
    together = network.nodes(Inputs.of(ARTICLES, HYPOTHESES, CPU)).weights[0]
    alone = network.nodes(Inputs.of(ARTICLES[:1], HYPOTHESES[:1], CPU)).weights[0]
    assert close(together[:2], alone) and together[2] == 0


def test_an_untrained_gated_network_equals_its_base(t5):
    base = t5(torch.tensor(ARTICLES[:1]), labels=torch.tensor(LABELS[:1])).loss * len(LABELS[0])
    assert close(loss(Trainable(t5, JointForm(2, gated=True)), [0]), base)
