"""Removing what is printed with a story but is no evidence: its title, and teasers.

Each is overwritten with spaces, so that no offset moves.
"""

import re

TEASER_LABEL = re.compile(
    r"""(?ix)(?: related(?:\ (?:stor|article|news|link|content|coverage|post|read|topic|video)\w*)?
      | (?:read|see)\ (?:also|more|next|related) | also\ (?:read|see|(?:in|on|from)(?:\ \w+){1,3})
      | more(?:\ (?:stories|news|like\ this|(?:on|from|in|about)(?:\ [\w'’]+){1,4}))?
      | (?:up|coming)\ next | (?:next|previous)\ (?:story|article|post) | further\ reading
      | recommended(?:\ \w+){0,2} | trending(?:\ \w+)? | most\ (?:read|popular|viewed)
      | (?:top|other|latest|popular)\ (?:stories|headlines|posts|articles)
      | you\ (?:may|might)(?:\ also)?\ (?:like|enjoy|be\ interested\ in) | don['’]t\ miss
      | in\ other\ news | in\ case\ you\ missed\ it | icymi
      | sponsored(?:\ \w+)? )(?=\s*[:|]|\W*$)"""
)
_LINE = re.compile(r"[^\r\n]*\S[^\r\n]*")
_LONGEST_TEASER = 300
_FIRST_LINE = re.compile(
    r"\s*+(?P<line>[^\r\n]{1,200}?)(?P<gap>[^\S\r\n]*+[\r\n]\s*+)(?P<following>[^\sa-z][^\r\n]*)"
)
_MAX_TITLE_WORDS = 20
_SHORTEST_WRAPPED = 60  # Characters in a line that an editor has broken to fit.
_SENTENCE_END = re.compile(r"(?:[a-z]{3}|[\d%)]|\d[a-z]+)[.][\"'”’]?(?:\s|$)")
# A line that runs on, a list's item, or a table's row.
_NO_TITLE = re.compile(r"[.,:;]$|^[-*•]|[|\t]|,\S.*,\S.*,\S|\b(?:and|of|the|a|to|in|by|for)$")
_WORD = re.compile(r"[^\W_]+")
_OPENS_A_PART = re.compile(r"""(?:^|[:|>»›•·/"“‘]|\s[-–—]|\b(?i:share|tweet|email|print))\W*$""")
_ENDS_A_PART = re.compile(r"""[%!?]?\s*(?:$|[|>»›•·/"”’(\[]|[-–—]\s|on [A-Z]|via |By [A-Z])""")


def blanked(text: str, start: int, end: int) -> str:
    """Return the text with a span overwritten by spaces."""
    return text[:start] + " " * (end - start) + text[end:]


def without_teasers(text: str) -> str:
    """Blank out lines such as `Read more: Council Cuts 40 Jobs`."""

    def unless_teaser(line: re.Match[str]) -> str:
        label = TEASER_LABEL.match(line[0].lstrip(" [(*•►>-"))
        is_teaser = label and ":" in line[0] and len(line[0]) < _LONGEST_TEASER
        return " " * len(line[0]) if is_teaser else line[0]

    rest = _LINE.sub(unless_teaser, text)
    return rest if rest.strip() else text


def without_echoes(text: str, title: str, may_have_stop: bool = False) -> str:
    """Blank out `title` wherever it is set off from other words, as in a link to share it.

    A sentence with the same words is the story's own. With `may_have_stop`, a paragraph that has
    only those words and a full stop is blanked out too.
    """
    pattern = _spelling_of(title)

    def unless_echo(match: re.Match[str]) -> str:
        before = text[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
        after = text[match.end() : match.end() + 40].partition("\n")[0]
        after = "" if may_have_stop and after.strip() == "." else after
        is_echo = _OPENS_A_PART.search(before) and _ENDS_A_PART.match(after)
        return " " * len(match[0]) if is_echo else match[0]

    return pattern.sub(unless_echo, text) if pattern else text


def without_title(text: str, title: str, start: int = 0) -> str:
    """Blank out `title` where it heads the text. `start` is the end of any dateline."""
    if not (pattern := _spelling_of(title)):
        return text
    opening = pattern.search(text, start, start + 2 * len(title) + 40)
    if opening and not _WORD.search(text, start, opening.start()):
        rest = text[opening.end() :]
        has_own_line = re.match(r"[^\w\r\n]*[\r\n]\s*[^\sa-z]", rest) or re.match(
            r"\W*\n\s*\n", rest
        )
        is_run_in = _is_title_case(opening[0]) and re.match(r"\W+[A-Z]", rest)
        if (has_own_line or is_run_in) and _WORD.search(rest):
            end = opening.end() + len(re.split(r"\s", rest, maxsplit=1)[0])
            text = blanked(text, start, end)
    prose = re.compile(r"[a-z\d][.!?][\"'”’]?(?:\s+[A-Z]|[^\S\n]*$)", re.MULTILINE).search(
        text, start
    )
    # The prose starts with the last line before its first full stop that opens in a capital.
    openings = re.finditer(r"\n(?=\s*[^\sa-z])", text[: prose.start() if prose else 0])
    head = max((line.end() for line in openings), default=0)
    return text[:start] + without_echoes(text[start:head], title) + text[max(start, head) :]


def without_first_line_title(text: str, start: int = 0) -> str:
    """Blank out a story's own headline: a short first line with no full stop, above prose.

    `start` is the end of any dateline.
    """
    match = _FIRST_LINE.match(text, start)
    if not match or not 3 <= len(words := match["line"].split()) <= _MAX_TITLE_WORDS:
        return text
    line, following = match["line"], match["following"]
    is_wrapped = match["gap"].count("\n") < 2 and len(following) < 1.5 * len(line)
    articles = sum(word.lower() in ("the", "a", "an") for word in words)
    is_a_sentence = words[0] == "The" or articles > 1 or _SENTENCE_END.search(line)
    is_a_title = _is_title_case(line) or line.isupper() or not (is_wrapped or is_a_sentence)
    runs_on = _NO_TITLE.search(line) or (is_wrapped and len(line) >= _SHORTEST_WRAPPED)
    has_prose = _SENTENCE_END.search(text, match.start("following"))
    return blanked(text, *match.span("line")) if is_a_title and has_prose and not runs_on else text


def _spelling_of(title: str) -> re.Pattern[str] | None:
    """Return a pattern for the title's words, in any case and with any punctuation."""
    if len(words := _WORD.findall(title)) < 2:
        return None
    return re.compile(r"(?i)(?<!\w)" + r"[\W_]{0,8}".join(map(re.escape, words)) + r"(?!\w)")


def _is_title_case(text: str) -> bool:
    long_words = re.findall(r"[A-Za-z]{4,}", text)
    return len(long_words) > 1 and all(map(str.istitle, long_words))
