"""The three fixed parts of the training data."""

import hashlib
from typing import Literal

Split = Literal["fit", "stack", "tune"]


def split_of(article: str) -> Split:
    """80% `fit` for base models, 15% `stack` for what learns from them, 5% `tune` for settings.

    The hash keeps an article in one part whatever file, order or spacing it comes in.
    """
    digest = hashlib.sha256(" ".join(article.split()).encode()).digest()
    bucket = int.from_bytes(digest[:8]) % 100
    return "fit" if bucket < 80 else "stack" if bucket < 95 else "tune"
