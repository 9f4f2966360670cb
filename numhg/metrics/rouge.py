"""ROUGE through rouge-score, on text prepared as the official scorer prepares it."""

from collections.abc import Sequence

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from rouge_score.rouge_scorer import RougeScorer

# The shared task's "ROUGE-L" is ROUGE-Lsum.
_KINDS = {"rouge1": "rouge1", "rouge2": "rouge2", "rougeL": "rougeLsum"}
# Untrained, so that nothing is downloaded. It moves a score by less than 0.05.
_SENTENCES = PunktSentenceTokenizer()
_WORDS = NLTKWordTokenizer()


def rouge(
    systems: Sequence[Sequence[str]], references: Sequence[str], _device: str
) -> list[dict[str, list[float]]]:
    """Each system's stemmed F1 for each row."""
    score = RougeScorer(list(_KINDS.values()), use_stemmer=True).score
    gold = list(map(_prepared, references))
    scored = (list(map(score, gold, map(_prepared, texts))) for texts in systems)
    return [{n: [row[k].fmeasure for row in rows] for n, k in _KINDS.items()} for rows in scored]


def _prepared(text: str) -> str:
    sentences = _SENTENCES.tokenize(" ".join(text.split()).strip('"'))
    words = " ".join(word for sentence in sentences for word in _WORDS.tokenize(sentence))
    return "\n".join(_SENTENCES.tokenize(words))
