// One checked headline or sentence: its numerals, each marked with its verdict, and the reasons.

import { button, element, withSpans } from "./dom.js";

const VERDICTS = {
  supported: "Supported",
  doubtful: "Doubtful",
  unsupported: "Unsupported",
  "no-numerals": "No numerals",
};

export const warningsOf = (row) =>
  (row.warnings ?? []).map((warning) => element("p", { className: "warning" }, `Warning: ${warning}`));

// `onChoose` is given a numeral, and the element that shows its formula. `onCorrect` gets a numeral.
export function checked(row, { onChoose, onCorrect }) {
  const details = element("div");
  const spans = [...row.numerals, ...(row.doubted_words ?? [])];
  const sentence = element("p", { className: "sentence" }, withSpans(row.headline, spans, mark));

  function mark(text, numeral) {
    if (!numeral.verdict) return element("mark", { title: "In doubt" }, text);
    const label = [text, " ", element("small", {}, numeral.verdict)];
    return button(label, (event) => choose(event.currentTarget, numeral), {
      className: `numeral ${numeral.verdict}`,
      ariaPressed: "false",
    });
  }

  function choose(chosen, numeral) {
    for (const other of sentence.querySelectorAll("button")) other.ariaPressed = String(other === chosen);
    const formula = numeral.formula ? [" = ", element("code", {}, numeral.formula)] : " has no formula";
    details.replaceChildren(element("p", {}, numeral.text, formula, numeral.reason && `: ${numeral.reason}`));
    onChoose(numeral, details);
  }

  const corrections = row.numerals
    .filter((numeral) => numeral.corrected_headline)
    .map((numeral) => button(`Correct ${numeral.text} to ${numeral.suggestion}`, () => onCorrect(numeral)));
  return element(
    "div",
    { className: `checked ${row.verdict}` },
    sentence,
    element("p", {}, element("span", { className: "verdict" }, VERDICTS[row.verdict]), row.reason && `: ${row.reason}`),
    warningsOf(row),
    corrections.length > 0 && element("div", { className: "row" }, corrections),
    details,
  );
}
