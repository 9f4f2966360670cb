// The first view: a story, its headline as it is typed, and suggestions.

import { checked, warningsOf } from "./checked.js";
import { button, byId, charactersOf, element, onFiles, scrollToMark, withSpans } from "./dom.js";
import { keepField, undoable } from "./memory.js";
import { fileWarnings, Question, readFile } from "./service.js";

const TYPING_MS = 350;
const SUGGESTIONS = 4;

const [story, date, headline, style, maxChars, maxWords] =
  ["story", "date", "headline", "style", "max-chars", "max-words"].map(byId);
const verdict = new Question("verify");
const suggestions = new Question("generate");
const figuresInStory = new Question("figures");
const change = undoable(byId("undo-headline"), [story, date, headline]);
let figures = [];

const storyRow = () => ({ news: story.value, date: date.value });
const note = (text, className = "note") => element("p", { className }, text);

function showStory(evidence = []) {
  const overlaps = (one, other) => one.start < other.end && other.start < one.end;
  const spans = [
    ...figures.map((figure) => ({ ...figure, isFigure: true })),
    ...evidence.filter((span) => !figures.some((figure) => overlaps(figure, span))),
  ];
  const parts = withSpans(story.value, spans, (text, span) => {
    const shown = span.isFigure ? button(text, () => suggest(text, span.start), { title: `Write round ${text}` }) : text;
    return evidence.some((marked) => overlaps(marked, span)) ? element("mark", {}, shown) : shown;
  });
  byId("story-text").replaceChildren(...parts);
}

function findFigures() {
  figures = [];
  showStory();
  if (!story.value.trim()) return figuresInStory.withdraw();
  figuresInStory.ask({ news: story.value }, {
    delay: TYPING_MS,
    onAnswer(answer) {
      figures = answer;
      showStory();
    },
    onError: (message) => (byId("story-error").textContent = message),
  });
}

function count() {
  const characters = charactersOf(headline.value.trim()).length;
  const words = headline.value.split(/\s+/).filter(Boolean).length;
  const isLong = characters > (maxChars.value || Infinity) || words > (maxWords.value || Infinity);
  const of = (number, limit, unit) =>
    limit.value ? `${number} of ${limit.value} ${unit}s` : `${number} ${unit}${number === 1 ? "" : "s"}`;
  const length = `${of(characters, maxChars, "character")}, ${of(words, maxWords, "word")}`;
  byId("counter").textContent = isLong ? `${length}: too long` : length;
  byId("counter").className = isLong ? "error" : "";
}

// A verdict on other words would mislead, so it goes at once.
function check() {
  const result = byId("headline-result");
  if (byId("story-text").querySelector("mark")) showStory();
  if (!story.value.trim() || !headline.value.trim()) {
    verdict.withdraw();
    return result.replaceChildren(headline.value.trim() ? note("Add the story, to check this.") : "");
  }
  result.replaceChildren(note("Checking…"));
  verdict.ask({ ...storyRow(), headline: headline.value }, {
    delay: TYPING_MS,
    onAnswer: (row) => result.replaceChildren(checked(row, { onChoose, onCorrect })),
    onError: (message) => result.replaceChildren(note(message, "error")),
  });
}

function onChoose(numeral) {
  showStory(numeral.evidence);
  scrollToMark(byId("story-text"));
}

function onCorrect(numeral) {
  change([headline, numeral.corrected_headline]);
  byId("undo-headline").focus();
}

function suggest(figure = "", offset = 0) {
  const list = byId("suggestions");
  if (!story.value.trim()) return list.replaceChildren(note("Add the story first.", "error"));
  list.replaceChildren(note(figure ? `Writing round ${figure}…` : "Writing…"));
  list.scrollIntoView({ block: "nearest" });
  const number = figure && `${figure}@${offset}`;
  const flags = { n: SUGGESTIONS, number, style: style.value, max_chars: maxChars.value, max_words: maxWords.value };
  suggestions.ask(storyRow(), {
    flags,
    onAnswer(row) {
      const items = [row.headline, ...(row.alternatives ?? [])].map((text) =>
        element("li", {}, button(text, () => change([headline, text]))));
      list.replaceChildren(element("ul", {}, items), ...warningsOf(row));
    },
    onError: (message) => list.replaceChildren(note(message, "error")),
  });
}

function storyChanged() {
  byId("story-error").textContent = "";
  suggestions.withdraw();
  byId("suggestions").replaceChildren();
  findFigures();
  check();
}

let newestFile = null;

async function openStory([file]) {
  newestFile = file;
  try {
    const row = await readFile(file);
    if (file !== newestFile) return;
    change([headline, row.headline ?? headline.value], [story, row.news], [date, row.date?.slice(0, 10) ?? ""]);
    byId("story-warnings").textContent = fileWarnings(file, row);
  } catch (error) {
    if (file === newestFile) byId("story-error").textContent = error.message;
  }
}

export function startHeadlineView() {
  [story, date, headline, style, maxChars, maxWords].forEach(keepField);
  for (const field of [story, date]) field.addEventListener("input", storyChanged);
  story.addEventListener("input", () => {
    if (!story.value) byId("story-warnings").textContent = "";
  });
  for (const field of [headline, maxChars, maxWords]) field.addEventListener("input", count);
  headline.addEventListener("input", check);
  byId("suggest").addEventListener("click", () => suggest());
  onFiles(byId("story-file"), byId("headline-view"), openStory);
  storyChanged();
  count();
}
