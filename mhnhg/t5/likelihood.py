"""How likely a T5 model finds each of several outputs for one input."""

from collections.abc import Sequence

import torch

from mhnhg.t5.parts import T5
from mhnhg.t5.tokenizer import Tokenizer


@torch.inference_mode()
def log_likelihoods(
    network: T5, tokenizer: Tokenizer, source: str, targets: Sequence[str]
) -> list[float]:
    """log P(target | source), for each target.

    T5's positions are relative, so the targets can stand end to end in one decoder input, each
    masked from the others. They then share the encoding and the cross-attention keys.
    """
    device, start = network.device, network.config.decoder_start_token_id
    pieces = tokenizer(list(targets), verbose=False)["input_ids"]
    labels = torch.tensor([token for piece in pieces for token in piece], device=device)
    inputs = [token for piece in pieces for token in (start, *piece[:-1])]
    owner = torch.tensor([i for i, piece in enumerate(pieces) for _ in piece], device=device)
    visible = (owner[:, None] == owner[None, :]).tril()  # [tokens, tokens]
    mask = torch.zeros(visible.shape, dtype=network.dtype, device=device)
    logits = network(
        input_ids=torch.tensor([tokenizer(source, verbose=False)["input_ids"]], device=device),
        decoder_input_ids=torch.tensor([inputs], device=device),
        decoder_attention_mask=mask.masked_fill(~visible, torch.finfo(mask.dtype).min)[None, None],
        use_cache=False,
    ).logits[0]
    losses = torch.nn.functional.cross_entropy(logits.float(), labels, reduction="none")
    return [-float(part.sum()) for part in torch.split(losses, [len(piece) for piece in pieces])]
