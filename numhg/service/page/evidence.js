// Where a figure comes from: its working, and the passage or the table that gives it.

import { charactersOf, element, note, withSpans } from "./dom.js";
import { capitalised, disputesOf, forEditors } from "./words.js";

const CONTEXT = 120; // Characters on each side of a figure.
const TOP_ROWS = 3;
const NEAR_ROWS = 3;
const BAR = /(?<!\\)\|/;
const SEPARATORS = [BAR, /\t/, ...[";", ","].map((mark) => new RegExp(`${mark}(?! )(?=(?:[^"]*"[^"]*")*[^"]*$)`))];
const RULE = /^[\s|:-]+$/;

const marked = (text, spans) => withSpans(text, spans, (inside) => element("mark", {}, inside));
const from = (origin, spans) => spans.map(({ start, end }) => ({ start: start - origin, end: end - origin }));

// Returns all that is known about one numeral of `row`. `textOf` gives a source's text by its name.
export function evidenceFor(row, numeral, textOf) {
  const disputes = disputesOf(row, numeral);
  const spans = [...numeral.evidence, ...disputes.flatMap((dispute) => dispute.evidence)];
  const sources = [...new Set(spans.map((span) => span.source))];
  const isNew = (words) => words && !row.reason?.includes(words);
  return [
    isNew(numeral.working) && element("p", {}, `Worked out: ${numeral.working}.`),
    isNew(numeral.reason) && element("p", {}, `${numeral.text}: ${forEditors(numeral.reason)}`),
    !spans.length && !numeral.reason && element("p", {}, `${numeral.text} follows from the date of publication.`),
    sources.map((name) => [
      note(capitalised(`in ${name ?? "the story"}:`)),
      passages(textOf(name), spans.filter((span) => span.source === name)),
    ]),
  ];
}

// Each passage or table is shown once, with all of the spans in it marked.
function passages(text, spans) {
  const characters = charactersOf(text);
  const shown = [];
  let left = [...spans].sort((one, other) => one.start - other.start);
  while (left.length) {
    const { view, end } = tableAround(characters, left) ?? excerptAround(characters, left);
    shown.push(view);
    left = left.slice(1).filter((span) => span.end > end);
  }
  return shown;
}

function excerptAround(characters, spans) {
  let [start, end] = [Math.max(0, spans[0].start - CONTEXT), Math.min(characters.length, spans[0].end + CONTEXT)];
  while (start > 0 && start < spans[0].start && /\S/.test(characters[start - 1])) start += 1;
  while (end < characters.length && end > spans[0].end && /\S/.test(characters[end])) end -= 1;
  const words = marked(characters.slice(start, end).join(""), from(start, spans.filter((span) => span.end <= end)));
  return { end, view: element("p", { className: "excerpt" }, start > 0 && "…", words, end < characters.length && "…") };
}

// Returns the table that holds the first span, if that is a cell, or stands in a row of bars as a header may.
function tableAround(characters, spans) {
  const lines = pieces(characters.join(""), "\n", 0).filter((line) => line.text.trim());
  const lineOf = (span) => lines.findLastIndex((line) => line.start <= span.start);
  let [first, last] = [lineOf(spans[0]), lineOf(spans[0])];
  const separator = SEPARATORS.find((pattern) => pattern.test(lines[first].text));
  if (!separator || (spans[0].row === null && !lines[first].text.startsWith("|"))) return null;
  const isRow = (at) => separator.test(lines[at]?.text ?? "");
  while (isRow(first - 1)) first -= 1;
  while (isRow(last + 1)) last += 1;
  const wanted = spans.map(lineOf);
  const rows = lines
    .filter((_, at) => at >= first && at <= last && (at < first + TOP_ROWS || wanted.some((line) => Math.abs(line - at) <= NEAR_ROWS)))
    .filter((line) => !RULE.test(line.text))
    .map((line, at) => element("tr", {}, cellsOf(line, separator).map((cell) => {
      const inside = spans.filter((span) => cell.start <= span.start && span.start < cell.end);
      return element(at ? "td" : "th", {}, marked(cell.text, from(cell.start, inside)));
    })));
  return { end: lines[last].end, view: element("div", { className: "table", tabIndex: 0 }, element("table", {}, rows)) };
}

function cellsOf(line, separator) {
  const cells = pieces(line.text, separator, line.start);
  return cells.slice(/^ *\|/.test(line.text) ? 1 : 0, /\|\s*$/.test(line.text) ? -1 : undefined);
}

// Splits `text` at a separator of one character, and gives each piece its offsets, counted from `origin`.
function pieces(text, separator, origin) {
  let start = origin;
  return text.split(separator).map((piece) => {
    const found = { text: piece, start, end: start + charactersOf(piece).length };
    start = found.end + 1;
    return found;
  });
}
