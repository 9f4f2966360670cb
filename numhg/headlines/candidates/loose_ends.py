"""Headlines that break off, and quotation marks that have no partner."""

import re

# Words that need something after them: determiners, conjunctions and transitive verbs.
_NEVER_LAST = frozenset(
    """an the and or but nor as at of from with than that its their your our my into onto amid
    despite after because who whose which vs
    accuses adds allows announces approves asks becomes blames brings buys defends denies donates
    executes fetches frees gets gives has includes injures joins keeps kills makes owes
    praises predicts proposes puts seeks seizes sends shoots slams slashes stabs suspends takes
    tells threatens unveils urges wants""".split()
)
_BARE_CURRENCY = re.compile(r"[$£€](?!\w|[ .]\d)")
_OPENING = re.compile(r"(?i)(?<![^\s(\[\"“:—-])['‘](?!\d\ds?\b|(?:em|til|n|tis|round)\b)")
_CLOSING = re.compile(r"(?<=\S)['’](?!\w)")
_APOSTROPHE_AFTER = re.compile(r"(?i)(?:s|z|in|\d|\b[no]|\bol)$")  # `Workers'`, `Talkin'`, `6'`


def is_broken_off(headline: str) -> bool:
    """Return whether it stops short, as `Father of Boy Killed in Alley Shoots` does."""
    last = "".join(headline.split()[-1:])
    is_open = (last.lower() in _NEVER_LAST and not last.isupper()) or last == "a"
    ends_in_a_pause = headline.endswith((",", ":", ";", "-", "&", "("))
    return is_open or ends_in_a_pause or bool(_BARE_CURRENCY.search(headline))


def without_stray_quotes(headline: str) -> str:
    """Remove each quotation mark that nothing closes or opens. Apostrophes and inches stay."""
    marks = [mark.start() for mark in re.finditer('["“”]', headline)]
    stray = [at for at in marks if not headline[:at][-1:].isdigit()][-1:] if len(marks) % 2 else []
    opened = None
    for mark in re.finditer("['‘’]", headline):
        at = mark.start()
        if _OPENING.match(headline, at):
            stray += [] if opened is None else [opened]
            opened = at
        elif _CLOSING.match(headline, at):
            if opened is None and not _APOSTROPHE_AFTER.search(headline, 0, at):
                stray.append(at)
            opened = None
    stray += [] if opened is None else [opened]
    return " ".join("".join(c for at, c in enumerate(headline) if at not in stray).split())
