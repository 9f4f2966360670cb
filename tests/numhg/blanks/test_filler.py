import numhg
from mhnhg.search.requests import Hypothesis
from mhnhg.t5.folder import resolve
from mhnhg.t5.loading import load_tokenizer
from numhg.models import Model


def test_a_proposal_that_no_rule_derives_joins_the_ranking(tiny_t5, monkeypatch):
    searched = []

    class Scripted:
        def search(self, sources, search):
            searched.extend(sources)
            texts = ["Multiply(Add(15,65),65)", "Copy(999)", "Add(15,"]
            return [[Hypothesis(text, -1.0, 8) for text in texts]]

    def likelihoods(network, tokenizer, source, targets):
        return [0 if "5200" in target else -99 for target in targets]

    monkeypatch.setattr(Model, "beams", Scripted())
    monkeypatch.setattr("mhnhg.t5.likelihood.log_likelihoods", likelihoods)
    monkeypatch.setattr(Model, "tokenizer", load_tokenizer(resolve(tiny_t5)))
    filler = numhg.BlankFiller(numhg.BlankOptions(models=[tiny_t5]))
    filled = filler.fill("It has 15 cats and 65 hens.", "____ Pets")
    (answer,) = filled.answers
    assert (answer.value, [span.text for span in answer.evidence]) == ("5200", ["65", "15"])
    assert "999" not in [other.value for other in filled.alternatives[0]]
    assert len(searched) == 1  # Joining and scoring share one search.
