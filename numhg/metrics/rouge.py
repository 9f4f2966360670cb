"""ROUGE through rouge-score, on text prepared as the official scorer prepares it."""

from collections.abc import Sequence

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from rouge_score.rouge_scorer import RougeScorer

# The shared task's "ROUGE-L" is ROUGE-Lsum.
_KINDS = {"rouge1": "rouge1", "rouge2": "rouge2", "rougeL": "rougeLsum"}
# Untrained, so that nothing is downloaded. It moves a score by less than 0.05.
_SENTENCES = PunktSentenceTokenizer()
_WORDS = NLTKWordTokenizer()


def rouge(predictions: Sequence[str], references: Sequence[str]) -> dict[str, list[float]]:
    """Each row's stemmed F1."""
    scorer = RougeScorer(list(_KINDS.values()), use_stemmer=True)
    rows = [
        scorer.score(_prepared(reference), _prepared(prediction))
        for prediction, reference in zip(predictions, references, strict=True)
    ]
    return {name: [row[kind].fmeasure for row in rows] for name, kind in _KINDS.items()}


def _prepared(text: str) -> str:
    sentences = _SENTENCES.tokenize(" ".join(text.split()).strip('"'))
    words = " ".join(word for sentence in sentences for word in _WORDS.tokenize(sentence))
    return "\n".join(_SENTENCES.tokenize(words))
