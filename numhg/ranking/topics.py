"""What a number counts, from the words around it: the dead, the injured, a price, a sentence."""

import re

_WORDS = {
    "dead": "dead death deaths die dies died dying kill kills killed killing killings fatal "
    "fatally fatalities toll bodies slain slays murder murders murdered perished lives drown "
    "drowns drowned executes executed",
    "injured": "injured injures injure injuring injuries injury hurt hurts wound wounds wounded "
    "wounding hospitalized hospitalizes hospital hospitals critical critically",
    "missing": "missing unaccounted vanish vanished disappeared trapped",
    "rescued": "rescued rescue rescues saved saves survivors survived survive survives",
    "arrested": "arrested arrests arrest charged busted nabbed detained custody indicted suspects",
    "sick": "sick sickens sickened ill infected infections cases positive illnesses",
    "evacuated": "evacuated evacuate evacuates evacuations displaced flee fled homeless",
    "prison": "prison jail sentence sentenced bars term probation",
    "jobs": "jobs workers employees layoffs positions staff staffers",
    "penalty": "fine fined fines penalty settle settles settlement awarded damages sues suit",
    "price": "cost costs price sells sold sale fetches auction buy buys bought worth pay pays paid",
    "rise": "up rise rises rose rising gain gains gained jump jumps jumped climb climbs climbed "
    "soar soars soared increase increased surge surges surged",
    "fall": "down off fall falls fell drop drops dropped lose loses lost loss plunge plunges "
    "plunged slide slides slid decline declined sinks dips",
    "later": "later after ago since earlier anniversary",
    "children": "kids kid children child students sons daughters boys girls teens teenagers babies",
    "police": "cops cop police officers officer deputies",
    "troops": "troops soldiers marines forces",
}
TOPICS = tuple(_WORDS)
# What may happen to a person. A number that counts one of these does not count another.
FATES = frozenset(TOPICS[:7])
_HARMED = frozenset("casualties victims shot stabbed struck hit attacked bitten harmed".split())
_TOPIC_OF = {word: topic for topic, words in _WORDS.items() for word in words.split()}
_WORD = re.compile(r"[^\W\d_]+")
_CLAUSE_END = re.compile(r"[;:—(]|,\s|\s(?:and|but|while|with|as|after|when)\s|\d")
_TRANSITIVE = re.compile(r"(?:ing|s)$|^(?:kill|injure|wound|hurt|toll)$")
_FILLERS = frozenset(
    "at least about some nearly almost more than over up to another a an the total of as many "
    "rises rose climbs climbed hits hit reaches reached now is was stands".split()
)


def topics_in(words: list[str]) -> set[str]:
    """Return the topics that the words belong to."""
    return {_TOPIC_OF[word] for word in filter(_TOPIC_OF.__contains__, words)}


def fate(before: str, after: str) -> str | None:
    """Return what happened to the people that a number counts: `killing 3`, or `3 were hurt`."""
    leading = [word for word in words_of(before) if word not in _FILLERS][-1:]
    clause = words_of(_CLAUSE_END.split(after.lower(), maxsplit=1)[0])[:7]
    following = [_TOPIC_OF[word] for word in clause if _TOPIC_OF.get(word) in FATES]
    if leading and _TOPIC_OF.get(leading[0]) in FATES and not re.search(r"[,;:]\s*$", before):
        if not following or _TRANSITIVE.search(leading[0]) or leading[0].endswith("ed"):
            return _TOPIC_OF[leading[0]]
    return following[0] if following else None


def fates_counted(before: str, after: str) -> set[str]:
    """Return every fate that a headline's number may count, as in `14 Killed or Hurt`."""
    left = words_of(before)
    near = left[-3 if left[-2:-1] == ["or"] else -2 :] + words_of(after)[:3]
    if first := fate(before, after):
        return {first} | (topics_in(near) & FATES if "or" in near else set())
    return set() if _HARMED.isdisjoint(near) else {"dead", "injured"}


def words_of(text: str) -> list[str]:
    """Return the text's words in lower case."""
    return _WORD.findall(text.lower())
