"""Every sentence of a draft is found."""

import pytest

from numhg import InputError
from numhg.verification.drafts.splitting import sentence_spans_of


@pytest.mark.parametrize(
    ("draft", "sentences"),
    [
        (" Six died.  It was\nsad. ", ["Six died.", "It was\nsad."]),
        ("Six Die\n\nRead more: 9 jobs go\n\n***", ["Six Die", "Read more: 9 jobs go"]),
        ("(Oct 5, 2011  12:11 PM CDT) ﬁve died.", ["ﬁve died."]),
        ("| Brill | 4 |\n| | 5 |", ["| Brill | 4 |", "| | 5 |"]),
        (
            "<h1>Six Die</h1><p>Six died.<del>9</del></p><h2>In other news</h2><p>Two fled.</p>",
            ["Six Die", "Six died.", "In other news", "Two fled."],
        ),
    ],
)
def test_each_sentence_has_its_offsets_in_the_draft(draft, sentences):
    assert [draft[start:end] for start, end in sentence_spans_of(draft)] == sentences


def test_there_is_no_limit_on_numerals():
    assert len(sentence_spans_of("It killed 14 cows.\n\n" * 2500)) == 2500


@pytest.mark.parametrize(
    ("draft", "error"),
    [(" <p></p>", "'draft' is empty"), ("a" * 1_000_001, "'draft': the text has")],
    ids=["empty", "long"],
)
def test_a_bad_draft_is_refused(draft, error):
    with pytest.raises(InputError, match=error):
        sentence_spans_of(draft)
