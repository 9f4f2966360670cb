import pytest
from hypothesis import given
from hypothesis import strategies as st

from calc.text.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["Gov. Lee won on Sept. 11. ", "Cpl. Osei paid $5. ", "20 came."],
        ["She told E! that 40 left. ", '"Why?" she asked.'],
        ["Sales: 5\n \n", "costs: 6\r\n\r\n", "7 are\nwrapped"],
        ["Then\xa0A.\xa0B. Osei left. ", "So did 5."],
        ["Tomás 😀 paid \ud800 twice. ", "Then 3 left.\n\n"],
    ],
)
def test_sentences(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@given(st.text("Ab5 .!?\"'(\n\r\t\xa0é😀\0", max_size=40), st.integers(0, 40))
def test_the_spans_cover_the_text_from_the_start(text, start):
    start = min(start, len(text))
    assert "".join(text[a:b] for a, b in sentence_spans(text, start)) == text[start:]
