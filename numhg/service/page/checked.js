// One checked headline or sentence: its figures, each marked with its verdict, and the reasons.

import { button, element, note, reveal, scrollWithin, withSpans } from "./dom.js";
import { evidenceFor } from "./evidence.js";
import { capitalised, forEditors, labelOf, stateOf, stateOfNumeral } from "./words.js";

const SURE = 0.85; // Below this support, `generate` would not print a headline either.

export const warningsOf = (warnings = []) => warnings.map((warning) => note(`Warning: ${forEditors(warning)}`, "warning"));

// Returns the card that the page and the report both show. `wrap` makes each figure's element from its label.
export function card(row, wrap, ...below) {
  const state = stateOf(row);
  const parts = withSpans(row.headline, [...row.numerals, ...(row.doubted_words ?? [])], (text, span) => {
    if (!span.verdict) return element("mark", { title: "In doubt" }, text);
    const own = stateOfNumeral(row, span);
    return wrap([text, " ", element("small", {}, labelOf(own, row))], `numeral ${own}`, span);
  });
  const verdict = element("span", { className: "verdict" }, capitalised(labelOf(state, row)));
  return element(
    "div",
    { className: `checked ${state}` },
    element("p", { className: "sentence" }, parts),
    element("p", {}, verdict, row.reason && `: ${forEditors(row.reason)}`),
    (row.disagreements ?? []).map((dispute) => note(`The sources disagree on ${dispute.numeral}: ${dispute.reason}`, "warning")),
    state === "confirmed" && (row.support ?? 1) < SURE && note("The check is less sure than usual, so read the evidence.", "warning"),
    below,
  );
}

// Returns a card whose figures show their evidence when they are chosen. `actions` are more buttons for it.
export function checked(row, { textOf, onChoose, onCorrect, actions = [] }) {
  const details = element("div", { className: "details" });

  function choose(chosen, numeral) {
    for (const other of view.querySelectorAll(".numeral")) other.ariaPressed = String(other === chosen);
    details.replaceChildren(element("div", {}, evidenceFor(row, numeral, textOf)));
    for (const table of details.querySelectorAll(".table")) scrollWithin(table, table.querySelector("mark"));
    onChoose?.(numeral);
    // If the two do not fit on the screen together, the figure stays in sight.
    [details, chosen].forEach(reveal);
  }

  const corrections = row.numerals
    .filter((numeral) => numeral.corrected_headline)
    .map((numeral) => button(`Correct ${numeral.text} to ${numeral.suggestion}`, () => onCorrect(numeral)));
  const buttons = [...corrections, ...actions];
  const view = card(
    row,
    (label, className, numeral) => button(label, (event) => choose(event.currentTarget, numeral), { className, ariaPressed: "false" }),
    buttons.length > 0 && element("div", { className: "row" }, buttons),
  );
  view.querySelector(".sentence").after(details);
  return view;
}
