"""The thing that a figure counts."""

import re

_COUNTED = re.compile(
    r"(?i) (?!(?:of|in|on|to|for|and|or|as|is|was|has|at|by|with|from|a|the|per)\b)"
    r"(?:\w+ )??(\w{2,}[^su\W]s|people|children|(?:wo)?men|dead|more)\b"
)
_PEOPLE = frozenset(
    """people persons men women children kids boys girls teens teenagers adults youths babies dead
    others victims patients residents citizens villagers civilians families workers employees jobs
    posts positions layoffs redundancies staffers members students pupils teachers doctors nurses
    soldiers troops marines officers cops deputies firefighters passengers drivers tourists visitors
    fans viewers voters customers users subscribers readers protesters demonstrators marchers
    activists migrants immigrants refugees prisoners inmates detainees suspects militants rebels
    miners farmers sailors players athletes runners guests lives deaths fatalities bodies casualties
    arrests survivors hostages""".split()
)
_OF_PEOPLE = re.compile(r"(?:ists|ians|ans|men|ees|ers|ents|ants|is|ese)$")


def counted(after: str) -> str | None:
    """Return the plural noun that the text after a figure starts with: `jobs`, for ` new jobs`."""
    return match[1].lower() if (match := _COUNTED.match(after)) else None


def is_people(noun: str) -> bool:
    """Return whether a count of this noun is a count of people, as one of jobs or deaths is."""
    return noun in _PEOPLE


def may_be_people(noun: str) -> bool:
    """Return whether a noun is one for people, or has an ending that such nouns have."""
    return noun in _PEOPLE or noun == "more" or bool(_OF_PEOPLE.search(noun))
