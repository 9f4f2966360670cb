"""Words that turn a true headline into a false one, for `reader_pairs.py`.

A group holds words that may stand for one another. Each word lists its forms in one order, so that
`rose` is swapped for `fell`, and `rises` for `falls`.
"""

Word = tuple[str, ...]
Group = list[Word]


def _group(words: str) -> Group:
    return [tuple(word.strip().split("/")) for word in words.split(",")]


_GROUPS = {
    "rise": "rise/rises/rose/rising, jump/jumps/jumped/jumping, climb/climbs/climbed/climbing,"
    "soar/soars/soared/soaring, surge/surges/surged/surging, grow/grows/grew/growing,"
    "increase/increases/increased/increasing, spike/spikes/spiked/spiking",
    "fall": "fall/falls/fell/falling, drop/drops/dropped/dropping, slip/slips/slipped/slipping,"
    "plunge/plunges/plunged/plunging, slump/slumps/slumped/slumping, dip/dips/dipped/dipping,"
    "decline/declines/declined/declining, tumble/tumbles/tumbled/tumbling,"
    "slide/slides/slid/sliding, shrink/shrinks/shrank/shrinking",
    "raise": "raise/raises/raised/raising, boost/boosts/boosted/boosting, hike/hikes/hiked/hiking",
    "cut": "cut/cuts/cut/cutting, slash/slashes/slashed/slashing, lower/lowers/lowered/lowering,"
    "reduce/reduces/reduced/reducing, trim/trims/trimmed/trimming",
    "kill": "kill/kills/killed/killing",
    "injure": "injure/injures/injured/injuring, wound/wounds/wounded/wounding,"
    "hurt/hurts/hurt/hurting",
    "arrest": "arrest/arrests/arrested/arresting, detain/detains/detained/detaining",
    "rescue": "rescue/rescues/rescued/rescuing, save/saves/saved/saving",
    "evacuate": "evacuate/evacuates/evacuated/evacuating",
    "free": "release/releases/released/releasing",
    "buy": "buy/buys/bought/buying, acquire/acquires/acquired/acquiring",
    "sell": "sell/sells/sold/selling",
    "win": "win/wins/won/winning",
    "lose": "lose/loses/lost/losing",
    "gain": "gain/gains/gained/gaining, add/adds/added/adding",
    "seek": "seek/seeks/sought/seeking, demand/demands/demanded/demanding,"
    "want/wants/wanted/wanting",
    "receive": "receive/receives/received/receiving, get/gets/got/getting",
    "face": "face/faces/faced/facing",
    "pay": "pay/pays/paid/paying",
    "give": "donate/donates/donated/donating, give/gives/gave/giving",
    "steal": "steal/steals/stole/stealing",
    "lend": "lend/lends/lent/lending",
    "borrow": "borrow/borrows/borrowed/borrowing",
    "approve": "approve/approves/approved/approving, back/backs/backed/backing,"
    "accept/accepts/accepted/accepting",
    "reject": "reject/rejects/rejected/rejecting, block/blocks/blocked/blocking,"
    "oppose/opposes/opposed/opposing",
    "propose": "propose/proposes/proposed/proposing",
    "expect": "expect/expects/expected/expecting, forecast/forecasts/forecast/forecasting,"
    "predict/predicts/predicted/predicting, see/sees/saw/seeing",
    "report": "post/posts/posted/posting",
    "hire": "hire/hires/hired/hiring",
    "dismiss": "lay off/lays off/laid off/laying off",
    "open": "open/opens/opened/opening",
    "close": "close/closes/closed/closing, shut/shuts/shut/shutting",
    "widen": "widen/widens/widened/widening",
    "narrow": "narrow/narrows/narrowed/narrowing",
    "lead": "lead/leads/led/leading",
    "trail": "trail/trails/trailed/trailing",
    "deny": "deny/denies/denied/denying",
    "admit": "admit/admits/admitted/admitting, confirm/confirms/confirmed/confirming",
    "dead": "dead",
    "missing": "missing",
    "sick": "sick",
    "deaths": "death/deaths",
    "cases": "case/cases",
    "charged": "charged, indicted",
    "convicted": "convicted",
    "acquitted": "acquitted, cleared",
    "up": "up",
    "down": "down",
    "high": "high/higher/highest",
    "low": "low/lower/lowest",
    "profit": "profit/profits",
    "loss": "loss/losses",
    "sales": "revenue/sales",
    "surplus": "surplus",
    "deficit": "deficit",
    "exports": "export/exports",
    "imports": "import/imports",
    "oldest": "oldest",
    "youngest": "youngest",
    "best": "best",
    "worst": "worst",
    "men": "man/men",
    "women": "woman/women",
    "children": "child/children, kid/kids",
    "adults": "adult/adults",
    "civilians": "civilian/civilians",
    "soldiers": "soldier/soldiers",
    "democrats": "Democrat/Democrats",
    "republicans": "Republican/Republicans",
}
GROUPS = {name: _group(words) for name, words in _GROUPS.items()}

_OPPOSITES = (
    "rise fall, raise cut, kill injure, kill arrest, kill rescue, injure arrest, injure rescue,"
    "injure evacuate, arrest free, buy sell, win lose, gain lose, pay receive, give steal,"
    "lend borrow, approve reject, hire dismiss, open close, widen narrow, lead trail, deny admit,"
    "dead missing, dead sick, deaths cases, convicted acquitted, up down, high low,"
    "profit loss, profit sales, surplus deficit, exports imports, oldest youngest, best worst,"
    "men women, children adults, civilians soldiers, democrats republicans"
)
OPPOSITES = [tuple(pair.split()) for pair in _OPPOSITES.split(",")]
# What may happen, and the same thing as a fact. The reverse is seldom false.
_OVERSTATED = (
    "seek win, seek receive, face receive, propose approve, expect report, charged convicted"
)
OVERSTATED = [tuple(pair.split()) for pair in _OVERSTATED.split(",")]
# These have other senses, and are trusted only close to the figure.
AMBIGUOUS = frozenset(
    "up down rise fall raise cut gain give receive approve expect open close free lead"
    " high low rescue cases pay seek face report".split()
)
# Swapping these throughout an article reverses what it says.
REVERSIBLE = frozenset(
    "kill arrest injure buy sell win lose rise fall raise cut profit loss surplus deficit exports"
    " imports oldest youngest widen narrow".split()
)
OTHER_WORDS_FOR_DEATH = r"\b(?:dead|die[sd]?|death|fatal|bodies|toll)"

DENIALS = [
    "Officials denied a report that",
    "A spokesman said it was not true that",
    "It was wrongly reported that",
    "There is no truth to the rumor that",
    "Authorities rejected claims that",
    "An early account, since withdrawn, said that",
]
CONFIRMATIONS = [
    "Officials confirmed a report that",
    "A spokesman said it was true that",
    "It was widely reported that",
    "There is no doubt that",
    "Authorities admitted that",
    "Nobody denies that",
]
DENYING_HEADLINES = ["False report: {}", "Claim denied: {}", "No truth to story that {}"]
EACH = [" each", " apiece", " per person"]
IN_ALL = [" in all", " in total", " combined", " altogether"]
# Patterns that hedge or attribute a claim, and what makes a fact of each.
HEDGES = {
    r"\b(?:may|might|could) have\b": "definitely",
    r"\b(?:may|might|could)\b(?= [a-z])": "will",
    r"\b(?:accused of|charged with|suspected of)\b": "guilty of",
    r"\ballegedly\b": "found to have",
    r"\b(?:claims|alleges)(?= [A-Za-z])": "proves",
    r"(?<=[a-z]s )up to(?= \W?\d)": "a full",
}
