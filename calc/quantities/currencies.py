"""Currencies by sign, code and name. Codes and names come from the Unicode CLDR, through Babel."""

import re
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_currency_name


class Money(NamedTuple):
    """A currency's unit, and its code where the text gives the nation."""

    unit: str
    """`dollar`"""
    code: str | None = None
    """`CAD`, where the text says whose dollar it is."""


def _pairs(text: str) -> dict[str, str]:
    """Parse `a,b=X c=Y` into a dictionary."""
    entries = (entry.replace("_", " ").split("=") for entry in text.split())
    return {key: value for keys, value in entries for key in keys.split(",")}


# Names that the press uses, and the CLDR does not.
_OTHER_NAMES = _pairs(
    "dlr,dlrs,bucks=dollar stg,quid,sterling,pounds_sterling=sterling rouble,roubles=ruble "
    "renminbi,rmb=yuan krona,kronor,kronur,koruna,korun,crown,crowns=krone lire=lira reais=real "
    "ecu,ecus=ecu sdr,sdrs=sdr deutschmark,deutschmarks,deutschemarks=mark bitcoin,bitcoins=bitcoin"
)
_OTHER_NATIONS = _pairs(
    "american=us nz=new_zealand hk=hong_kong taiwan,taiwanese=new_taiwan korean=south_korean "
    "deutsche,west_german=german singaporean=singapore zimbabwe=zimbabwean "
    "aus,aussie=australian can=canadian"
)
_NO_CURRENCY = frozenset("account gold silver platinum palladium unit units value rights".split())
# Ordinary words as well, which are money only after a scale word or a nation.
_EVERYDAY = frozenset(
    "won mark marks crown crowns sol soles som dong kip dram drams leone lei ley zaire sucre "
    "austral colón tala lari kina sterling real".split()
)
# Codes that are words or well-known initials, and are money only when joined to the figure.
_EVERYDAY_CODES = frozenset(
    "ALL TOP TRY CUP PEN GEL MAD SOS BOB COP RUB MOP BAM AMD RON NAD NPR SAR BSD STN SRD".split()
)
_DOLLARS = _pairs(
    "US,U.S.,USD=USD C,CA,CAN,CDN=CAD A,AU,AUS=AUD NZ=NZD HK=HKD S,SG=SGD NT=TWD "
    "R=BRL MX,MEX=MXN EC=XCD J=JMD Z=ZWL TT=TTD"
)
_SIGNS = _pairs("€=EUR £=GBP ₩=KRW ₦=NGN ₽=RUB ₺=TRY ₱=PHP ₪=ILS ฿=THB ₫=VND ₴=UAH")
_LOCAL = _pairs("RM=MYR Rp=IDR Tk=BDT KSh,Ksh=KES DM=DEM SFr,Sfr=CHF FFr=FRF Dh=AED RMB,Rmb=CNY")
_INITIALS = _pairs("N=NGN R=ZAR P=PHP W=KRW")  # `N20bn`, but not the road N20.
_OF_SEVERAL_NATIONS = {
    "$": "dollar",
    "¥": "yen or yuan",
    "₹": "rupee",
    "Rs": "rupee",
    "RS": "rupee",
}


def _read_cldr() -> tuple[dict[str, str], dict[str, Money], dict[tuple[str, str], Money]]:
    """Return tables of each name's unit, each code's money, and each nation's money by unit."""
    units, codes, nations = dict(_OTHER_NAMES), {}, {}
    english = Locale("en")
    for code in map(str, english.currencies):
        one, many = (get_currency_name(code, n, english).split("(")[0].lower() for n in (1, 2))
        nation, _, name = one.strip().rpartition(" ")
        if not name or name in _NO_CURRENCY:
            continue
        unit = units.setdefault(name, name)
        units.setdefault(many.split()[-1], unit)
        money = Money("sterling" if code == "GBP" else unit, code)
        if code in english.currency_symbols:  # Those in use today.
            codes[code] = nations[nation, unit] = money
        nations.setdefault((nation, unit), money)
    return units, codes, nations


_UNITS, _CODES, _NATIONS = _read_cldr()
_NATIONALITIES = frozenset(nation for nation, _ in _NATIONS if nation)
_ANY_CODE = {money.code: money for money in _NATIONS.values()} | _CODES
CURRENCIES = frozenset({*_UNITS.values(), "yen or yuan", "cent", "penny"} - {"pound"})
SIGN_OF = {
    "dollar": "$",
    "euro": "€",
    "sterling": "£",
    "yen": "¥",
    "yen or yuan": "¥",
    "rupee": "₹",
}
SIGNS = "$¥₹" + "".join(_SIGNS)

_BEFORE = re.compile(
    rf"(?:(?:(?<![\w.])(?<!\w['’])(?P<nation>[A-Za-z]{{1,3}}|U\.S\.))?(?P<sign>[{SIGNS}])"
    r"|(?<![\w.])(?P<letters>[A-Za-z]{1,3})\.?)(?P<space>\s?)$"
)
_SIGN_AFTER = re.compile(r" ?([$€£])(?! ?\.?\d)")
_WORDS = re.compile(r"[-\s]?((?:(?:[A-Z]\.){2}|[^\W\d_]+)(?:\s[^\W\d_]+){0,2})")
_NATION = re.compile(r" \(?([A-Z][A-Za-z.]+)(?=[,.;)]|$| (?:in|for|to|on|a|per|and)\b)")
_AFTER_A_VERB = re.compile(r"(?i)(?: (?:the|an?|his|her|its|their)|['’]t)\b")
_AFTER_A_MILESTONE = re.compile(r"(?i)\W*$|[,.;:]| (?:for|in|on|as|at|with|after|by|this|last)\b")


def money_before(text: str, start: int, scaled: bool) -> tuple[Money, int] | None:
    """Return the sign or code before a figure, and its start. `scaled` is true for `20bn`."""
    if not (match := _BEFORE.search(text, max(0, start - 6), start)):
        return None
    sign, nation, letters = match["sign"], match["nation"], match["letters"]
    nation = nation if nation in (None, "a") else nation.upper()
    if letters and letters.islower():
        if not (scaled or not match["space"]) or letters.upper() in _EVERYDAY_CODES:
            return None
        letters = letters.upper() if len(letters) > 1 else letters
    if sign == "$" and nation in _DOLLARS:
        return _ANY_CODE.get(_DOLLARS[nation], Money("dollar")), match.start()
    if sign:
        money = _CODES[_SIGNS[sign]] if sign in _SIGNS else Money(_OF_SEVERAL_NATIONS[sign])
        return _CODES.get(nation, money), match.start("nation" if nation in _CODES else "sign")
    if letters in _OF_SEVERAL_NATIONS:
        return Money(_OF_SEVERAL_NATIONS[letters]), match.start()
    code = _LOCAL.get(letters, letters if letters in _CODES else None)
    if scaled and not match["space"]:
        code = code or _INITIALS.get(letters)
    if code and not (match["space"] and letters in _EVERYDAY_CODES):
        return _ANY_CODE[code], match.start()
    return None


def money_after(text: str, end: int, scaled: bool) -> tuple[Money, int] | None:
    """Return the name or code after a figure, such as `euros` or `CHF`, and its end."""
    if sign := _SIGN_AFTER.match(text, end):
        return (_CODES[_SIGNS[sign[1]]] if sign[1] in _SIGNS else Money("dollar")), sign.end()
    if not (match := _WORDS.match(text, end)):
        return None
    words = match[1].split()
    if words[0] in _CODES and words[0] not in _EVERYDAY_CODES:
        return _CODES[words[0]], match.start(1) + 3
    if local := _LOCAL.get(words[0].title()) or _LOCAL.get(words[0]):
        return _ANY_CODE[local], match.start(1) + len(words[0])
    for count in range(len(words), 0, -1):
        phrase = " ".join(words[:count])
        stop, name = match.start(1) + len(phrase), phrase.lower().replace(".", "")
        nation, _, last = name.rpartition(" ")
        if money := _NATIONS.get((_OTHER_NATIONS.get(nation, nation), _UNITS.get(last, ""))):
            return money, stop
        if _OTHER_NATIONS.get(nation, nation) in _NATIONALITIES and last not in _EVERYDAY:
            name = last
        if (unit := _UNITS.get(name)) and (name not in _EVERYDAY or scaled):
            is_verb = name in _EVERYDAY and _AFTER_A_VERB.match(
                text, stop
            )  # `won the draw`, `won't`
            is_milestone = name == "mark" and _AFTER_A_MILESTONE.match(text, stop)
            if not (is_verb or is_milestone or name == "real"):
                return Money(unit, "GBP" if unit == "sterling" else None), stop
    return None


def with_nation(money: Money, text: str, end: int) -> Money:
    """Add the nation in `$75 million Canadian`, but not in `a $75 million Canadian mine`."""
    nation = match[1].lower().replace(".", "") if (match := _NATION.match(text, end)) else ""
    return _NATIONS.get((_OTHER_NATIONS.get(nation, nation), money.unit), money)


def dollar_sign(code: str | None) -> str:
    """Return a dollar's sign, such as `C$` for CAD."""
    return next((letters for letters, its in _DOLLARS.items() if its == code), "") + "$"
