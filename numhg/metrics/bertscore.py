"""BERTScore through bert-score."""

import warnings
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import bert_score

from mhnhg.devices import BatchSize, choose_device
from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import reporting_load_errors

MODEL = "FacebookAI/roberta-large"
LAYER = 17
_BATCH = 64


def open_scorer(device: str) -> Any:
    """Load bert-score's scorer, with the shared task's settings."""
    folder, chosen = resolve(MODEL), choose_device(device)
    # bert-score looks for its baseline by the model's name, and finds none for a path.
    baseline = files("bert_score") / "rescale_baseline" / "en" / "roberta-large.tsv"
    with reporting_load_errors(folder):
        scorer = bert_score.BERTScorer(
            # It also takes any model whose path holds "t5" for a T5, as a cache's path may.
            model_type=MODEL if "t5" in str(folder.path) else str(folder.path),
            num_layers=LAYER,
            lang="en",
            rescale_with_baseline=True,
            baseline_path=str(baseline),
            device=str(chosen),
        )
    scorer._model.float()  # Rescaling magnifies any rounding sixfold.
    # A tokenizer with no limit has 1e30 for one. RoBERTa's first two positions are not for text.
    limit = scorer._model.config.max_position_embeddings - 2
    scorer._tokenizer.model_max_length = min(scorer._tokenizer.model_max_length, limit)
    return scorer


def bertscore(
    systems: Sequence[Sequence[str]], references: Sequence[str], device: str
) -> list[dict[str, list[float]]]:
    """Return each system's precision, recall and F1 for each row.

    All systems go in one call, because bert-score encodes each distinct text of a call once. It
    mishandles empty predictions, so those are left out and score zero.
    """
    filled = [
        (system, row)
        for system, texts in enumerate(systems)
        for row, text in enumerate(texts)
        if text.strip()
    ]
    names = ("bertscore.p", "bertscore.r", "bertscore.f1")
    scores = [{name: [0.0] * len(references) for name in names} for _ in systems]
    if filled:
        candidates = [systems[system][row] for system, row in filled]
        gold, scorer = [references[row] for _, row in filled], open_scorer(device)
        with warnings.catch_warnings():  # It reads its baseline, and never writes to it.
            warnings.filterwarnings("ignore", "The given NumPy array is not writable")
            columns = BatchSize(_BATCH).attempt(
                lambda size: scorer.score(candidates, gold, batch_size=size)
            )
        for name, column in zip(names, columns, strict=True):
            for (system, row), value in zip(filled, column.tolist(), strict=True):
                scores[system][name][row] = value
    return scores
