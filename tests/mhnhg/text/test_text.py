import pytest

from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_tokenizer
from mhnhg.text.excerpts import excerpt
from mhnhg.text.spelling import article_case, fold, is_title_case, title_case, unfold


def test_what_the_vocabulary_lacks_is_folded_away_and_put_back():
    article = "Tomás Ibáñez of the band A~ha said “hi” in Łódź, for £2½."
    assert fold(article) == 'Tomas Ibanez of the band Aha said "hi" in Lodz, for £2 1/2.'
    assert unfold("Ibanez's Aha plays lodz", article) == "Ibáñez's A~ha plays Łódź"


def test_a_plain_word_keeps_its_spelling_beside_an_accented_twin():
    assert unfold("talks resume", "Talks resume on her résumé.") == "talks resume"


@pytest.mark.parametrize(
    ("headline", "cased"),
    [
        ("Boston's Mayor Fined $5K by the FBI", "Boston's mayor fined $5K by the FBI"),
        ("Cops: A 9-Year-Old Took the iPhone", "cops: a 9-year-old took the iPhone"),
        ("3rd Airbus A380 Is What He Longs For", "3rd airbus a380 is what he longs for"),
    ],
)
def test_title_case_goes_and_comes_back(headline, cased):
    assert is_title_case(headline)
    assert article_case(headline, "The mayor of Boston lost an iPhone.") == cased
    assert title_case(cased) == headline


def test_a_long_article_keeps_its_lead_its_anchor_and_what_is_relevant(tiny_t5):
    tokenizer = load_tokenizer(resolve(tiny_t5))
    filler = "Nothing else happened. " * 50
    article = f"(May 1, 2020  9:00 AM) A barn burned. {filler}It held 14 cows. {filler}Zebras fled."
    shown = excerpt(article, tokenizer, 60, about="zebras", anchors=[article.index("14")])
    assert shown == "(May 1, 2020) A barn burned. It held 14 cows. Zebras fled."
    assert excerpt("A barn burned.", tokenizer) == "A barn burned."
    assert len(excerpt("word " * 500, tokenizer, 50)) <= 50
