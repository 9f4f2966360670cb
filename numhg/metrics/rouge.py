"""ROUGE through rouge-score, on text prepared as the official scorer prepares it."""

import logging
import re
from collections.abc import Sequence

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from rouge_score.rouge_scorer import RougeScorer

log = logging.getLogger(__name__)
# The shared task's "ROUGE-L" is ROUGE-Lsum.
_KINDS = {"rouge1": "rouge1", "rouge2": "rouge2", "rougeL": "rougeLsum"}
# Untrained, so that nothing is downloaded. It moves a score by less than 0.05.
_SENTENCES = PunktSentenceTokenizer()
_WORDS = NLTKWordTokenizer()


def rouge(
    systems: Sequence[Sequence[str]], references: Sequence[str], _device: str
) -> list[dict[str, list[float]]]:
    """Return each system's stemmed ROUGE F1 for each row."""
    score = RougeScorer(list(_KINDS.values()), use_stemmer=True).score
    gold = list(map(_prepared, references))
    scored = (list(map(score, gold, map(_prepared, texts))) for texts in systems)
    return [{n: [row[k].fmeasure for row in rows] for n, k in _KINDS.items()} for rows in scored]


def warn_of_unread_rows(name: str, texts: Sequence[str]) -> None:
    """Warn of rows that score zero only because they are not in the Latin alphabet."""
    if rows := [row for row, text in enumerate(texts, 1) if _is_unread(text)]:
        log.warning(
            "ROUGE reads only a to z and digits, as the official scorer does. It finds no word "
            "in %d of the rows of %s, the first being row %d.",
            *(len(rows), name, rows[0]),
        )


def _is_unread(text: str) -> bool:
    return any(map(str.isalpha, text)) and not re.search("[a-z]", text.lower())


def _prepared(text: str) -> str:
    sentences = _SENTENCES.tokenize(" ".join(text.split()).strip('"'))
    words = " ".join(word for sentence in sentences for word in _WORDS.tokenize(sentence))
    return "\n".join(_SENTENCES.tokenize(words))
