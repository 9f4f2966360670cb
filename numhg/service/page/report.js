// A draft's whole check at a glance: its summary, the draft with its marks, and a report to print.

import { card, warningsOf } from "./checked.js";
import { element, note, withSpans } from "./dom.js";
import { evidenceFor } from "./evidence.js";
import { filled } from "./sources.js";
import { isFlagged, stateOf, stateOfNumeral } from "./words.js";

export function summaryOf(results, isChecking = false) {
  const { rows, flags, isComplete } = results;
  if (isComplete && !rows.length) return "The draft has no figures to check.";
  const dismissed = rows.filter(isFlagged).length - flags.length;
  const counts = `Sentences checked: ${rows.length}. Flagged: ${flags.length}.${dismissed ? ` Dismissed: ${dismissed}.` : ""}`;
  if (isComplete) return counts;
  return `${isChecking ? "Checking…" : "The check is not finished."} ${rows.length ? counts : ""}`.trim();
}

// Returns the draft's text, with each checked sentence and each of its figures marked.
export function markedDraft(draft, results, current = null) {
  return withSpans(draft, results.rows, (sentence, row) => {
    const isDismissed = results.isDismissed(row);
    const classes = ["in-draft", stateOf(row), results.needsAttention(row) && "flagged", row === current && "current"];
    const spans = isDismissed ? [] : [...row.numerals, ...(row.doubted_words ?? [])];
    return element("span", { className: classes.filter(Boolean).join(" ") }, withSpans(sentence, spans, (text, span) =>
      element("u", { className: span.verdict ? stateOfNumeral(row, span) : "check-this" }, text)));
  });
}

export function writeReport({ draft, draftWarnings, sources }, results, textOf) {
  const checkers = [...new Set(results.rows.map((row) => row.checkedBy))];
  const used = sources.filter(({ news }) => news.trim());
  return [
    element("h1", {}, "A check of this draft's figures"),
    note(`Printed on ${new Date().toLocaleString()}.${checkers.length ? ` Checked by ${checkers.join(" and ")}.` : ""}`),
    element("p", {}, summaryOf(results)),
    note("A program made this check, and can be wrong. It compares the figures with the sources, and checks no sentence that lacks one."),
    element("h2", {}, "Sources"),
    element("ul", {}, filled(used).map(({ name, date }, at) => element("li", {}, name, date && `, published ${date}`, warningsOf(used[at].warnings)))),
    element("h2", {}, "Draft"),
    warningsOf(draftWarnings),
    element("div", { className: "text" }, markedDraft(draft, results)),
    element("h2", {}, "Sentences"),
    results.rows.map((row) => card(
      row,
      (label, className) => element("span", { className }, label),
      results.isDismissed(row) && note("The editor dismissed this flag."),
      row.numerals.map((numeral) => evidenceFor(row, numeral, textOf)),
    )),
  ];
}
