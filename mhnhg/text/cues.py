"""Cues: a few words that the decoder reads before it writes, to say what is wanted.

They are no part of the encoder's prompt, so that all of an article's searches share one encoding.
"""

from mhnhg.text.tokenizer import Tokenizer

_END = "<extra_id_0>"  # No search writes it, so no headline opens as a cue does.


def cue_ids(tokenizer: Tokenizer, cue: str) -> tuple[int, ...]:
    return tuple(tokenizer(cue + _END, add_special_tokens=False)["input_ids"]) if cue else ()
