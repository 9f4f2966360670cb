import pytest

from calc.article import read_article
from numhg.model_choice import shipped
from numhg.ranking.ranker import Ranker
from numhg.reader.passages import LONG, SHORT, closest_sentence, hypothesis, premise
from numhg.verification.checker import Checker
from numhg.verification.statements import statement_of

FILLER = "Nothing else of any note was said. " * 60


def statement(news, headline):
    article = read_article(news)
    findings = Checker(article, Ranker.load(shipped("ranker", "base"))).findings(headline)
    return statement_of(article, headline, findings)


@pytest.mark.parametrize(
    ("news", "headline", "passage"),
    [
        ("He left $640,000 to it.", "He Leaves $640K", "He left $640,000 ($640K) to it."),
        ("He left $640,000 to it.", "He Leaves $640,000", "He left $640,000 to it."),
        ("It shuts at 23:00.", "It Shuts at 11pm", "It shuts at 23:00 (11pm)."),
        ("It has six cows.", "It Has 6 Cows", "It has six cows."),
        ("It took 21 days.", "It Took 3 Weeks", "It took 21 days. That is 3 weeks."),
        (
            "Fire killed 3 and hurt 11.",
            "14 Killed or Hurt",
            "Fire killed 3 and hurt 11. Together that is 14. So 14 were killed or hurt.",
        ),
        (
            "(May 1, 2019) A ring lost in 1987 is back.",
            "Ring Back After 32 Years",
            "(May 2019) A ring lost in 1987 is back. That is 32 years.",
        ),
    ],
)
def test_the_reader_is_told_the_calculators_result(news, headline, passage):
    assert premise(statement(news, headline)) == passage


def test_a_passage_has_the_figure_its_rival_and_the_lead_however_far_apart():
    lead, middle, rival = "Tarn saw a riot.", "Police arrested 71.", "Three were killed."
    read = statement(f"{lead} {FILLER}{middle} {FILLER}{rival}", "71 Killed")
    assert premise(read) == f"{lead} Nothing else of any note was said. {middle} {rival}"
    assert SHORT < len(premise(read, LONG)) <= LONG + 20
    assert closest_sentence(read) == middle


def test_a_sentence_that_never_ends_is_cut_round_its_figure():
    passage = premise(statement("word " * 900 + "71 arrested " + "word " * 900, "71 Arrested"))
    assert "71 arrested" in passage and len(passage) < SHORT


@pytest.mark.parametrize("headline", ["Tarn Pays NASA $5M", "TARN <TRN> PAYS NASA $5M"])
def test_only_names_keep_their_capitals(headline):
    assert hypothesis(statement("The firm Tarn paid NASA $5M.", headline)) == "Tarn pays NASA $5M"
