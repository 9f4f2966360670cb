"""The three fixed parts of the training data."""

import hashlib
from typing import Literal

Split = Literal["fit", "stack", "tune"]


def split_of(article: str) -> Split:
    """Return an article's part, by a hash that ignores its file, its position and its spacing.

    `fit` (80%) trains base models, `stack` (15%) trains what learns from their outputs, and `tune`
    (5%) is for choosing settings.
    """
    digest = hashlib.sha256(" ".join(article.split()).encode()).digest()
    bucket = int.from_bytes(digest[:8]) % 100
    return "fit" if bucket < 80 else "stack" if bucket < 95 else "tune"
