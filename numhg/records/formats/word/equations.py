"""Word's equations as running text: `4 1/2`, `10⁶`, `(a+b)/2`."""

import re
from collections.abc import Iterator

from calc.text.markup.tree import Element
from numhg.records.formats.word.package import M, W, text_run

_FRACTION = "\u2064"  # Unicode's invisible plus, which stands between the 4 and the ½ of 4½.
_AFTER_A_WHOLE_NUMBER = re.compile(rf"(\d(?:<[^<>]*>)*){_FRACTION}")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_CONTAINERS = frozenset("oMath r e num den sub sup deg box borderBox ins moveTo".split())
_DELETED = ("del", "moveFrom")


def write_out_equations(part: Element) -> Iterator[str]:
    """Replace each equation with its text, and yield a warning for any that loses its layout."""
    for equation in list(part.iter(f"{M}oMath")):
        unknown: list[str] = []
        text = _linear(equation, unknown)
        parent = equation.getparent()
        run = text_run(f" {text} " if parent.tag == f"{M}oMathPara" else text)
        parent.replace(equation, run)
        if unknown:
            words = " ".join(spaced_fractions(text).split())
            yield f"an equation is read without its layout, as {words[:60]!r}"
    for display in part.iter(f"{M}oMathPara"):
        display[:] = display.findall(f"{W}r")
        is_in_a_paragraph = next(display.iterancestors(f"{W}p"), None) is not None
        display.tag = f"{W}smartTag" if is_in_a_paragraph else f"{W}p"  # Both are plain wrappers.


def spaced_fractions(html: str) -> str:
    """Put a space between a whole number and the fraction that an equation adds to it."""
    return _AFTER_A_WHOLE_NUMBER.sub(r"\1 ", html).replace(_FRACTION, "")


def _linear(element: Element | None, unknown: list[str]) -> str:
    if element is None or (name := element.tag.rpartition("}")[2]).endswith("Pr"):
        return ""

    def part(child: str) -> str:
        return _linear(element.find(M + child), unknown)

    def setting(child: str, default: str) -> str:
        chosen = element.find(f"{M}{name}Pr/{M}{child}")
        return default if chosen is None else str(chosen.get(f"{M}val", default))

    if name == "t":
        return element.text or ""
    if name == "f":
        return f"{_FRACTION}{_grouped(part('num'))}/{_grouped(part('den'))}"
    if name == "sSup":
        base, power = part("e"), part("sup")
        is_whole = re.fullmatch(r"[-−]?\d+", power)
        return base + (power.translate(_SUPERSCRIPTS) if is_whole else f"^{_grouped(power)}")
    if name == "sSub":
        base = part("e")
        return base + ("_" if base[-1:].isdigit() else "") + part("sub")
    if name == "d":
        inside = (_linear(child, unknown) for child in element.iterchildren(f"{M}e"))
        return setting("begChr", "(") + setting("sepChr", "|").join(inside) + setting("endChr", ")")
    if name in _DELETED:
        return ""
    texts = [_linear(child, unknown) for child in element]
    if name in _CONTAINERS or not any(texts):
        return "".join(texts)
    unknown.append(name)
    return f" {'√' if name == 'rad' else ''}({'; '.join(filter(None, texts))}) "


def _grouped(term: str) -> str:
    return term if re.fullmatch(r"[\w.,]+", term) else f"({term})"
