// The first view: a story, its headline as it is typed, and suggestions.

import { checked, warningsOf } from "./checked.js";
import { button, byId, charactersOf, copyButton, element, note, onFiles, overlaps, reveal, scrollWithin, withSpans } from "./dom.js";
import { History } from "./history.js";
import { keepSetting } from "./memory.js";
import { fileOpener, Question } from "./service.js";

const TYPING_MS = 350;
const SUGGESTIONS = 4;

export const headlineHistory = new History({ story: "", date: "", headline: "", storyWarnings: [] });
const history = headlineHistory;
const [style, maxChars, maxWords] = ["style", "max-chars", "max-words"].map(byId);
const verdict = new Question("verify");
const suggestions = new Question("generate");
const figuresInStory = new Question("figures");
let figures = [];

const storyRow = () => ({ news: history.now.story, date: history.now.date });
const onOneLine = (text) => text.replace(/\s*\n\s*/g, " ");

function showStory(evidence = []) {
  const spans = [
    ...figures.map((figure) => ({ ...figure, isFigure: true })),
    ...evidence.filter((span) => !figures.some((figure) => overlaps(figure, span))),
  ];
  const parts = withSpans(history.now.story, spans, (text, span) => {
    const shown = span.isFigure ? button(text, () => suggest(span), { title: `Write around ${text}` }) : text;
    return evidence.some((marked) => overlaps(marked, span)) ? element("mark", {}, shown) : shown;
  });
  byId("story-text").replaceChildren(...parts);
  scrollWithin(byId("story-text"), byId("story-text").querySelector("mark"));
}

function findFigures() {
  const say = (textContent, className) => Object.assign(byId("figures-note"), { textContent, className });
  figures = [];
  showStory();
  say("Choose a figure to write a headline around it.", "note");
  if (!history.now.story.trim()) return figuresInStory.withdraw();
  figuresInStory.ask(storyRow, {
    delay: TYPING_MS,
    onAnswer(answer) {
      figures = answer;
      showStory();
    },
    onError: (message) => say(message, "error"),
  });
}

function count() {
  const { headline } = history.now;
  const characters = charactersOf(headline.trim()).length;
  const words = headline.split(/\s+/).filter(Boolean).length;
  const isLong = characters > (maxChars.value || Infinity) || words > (maxWords.value || Infinity);
  const of = (number, limit, unit) =>
    limit.value ? `${number} of ${limit.value} ${unit}s` : `${number} ${unit}${number === 1 ? "" : "s"}`;
  const length = `${of(characters, maxChars, "character")}, ${of(words, maxWords, "word")}`;
  byId("counter").textContent = isLong ? `${length}: too long` : length;
  byId("counter").className = isLong ? "error" : "";
}

// A verdict on other words would mislead, so it goes at once.
function check() {
  const { story, headline } = history.now;
  const result = byId("headline-result");
  if (result.contains(document.activeElement)) byId("headline").focus();
  if (byId("story-text").querySelector("mark")) showStory();
  if (!story.trim() || !headline.trim()) {
    verdict.withdraw();
    return result.replaceChildren(headline.trim() ? note("Add the story, to check this.") : "");
  }
  result.replaceChildren(note("Checking…"));
  const handlers = {
    textOf: () => story,
    onChoose: (numeral) => showStory(numeral.evidence),
    onCorrect: (numeral) => history.change({ headline: numeral.corrected_headline }),
  };
  verdict.ask(() => ({ ...storyRow(), headline }), {
    delay: TYPING_MS,
    onAnswer: (row) => result.replaceChildren(checked(row, handlers), ...warningsOf(row.warnings)),
    onError: (message) => result.replaceChildren(note(message, "error")),
  });
}

// Asks for headlines: around one of the story's figures, if one is given.
function suggest(figure) {
  const list = byId("suggestions");
  if (!history.now.story.trim()) return list.replaceChildren(note("Add the story first.", "error"));
  list.replaceChildren(note(figure ? `Writing around ${figure.text}…` : "Writing…"));
  // The story's figure may be a screen away from the list, so the focus goes along.
  byId("suggest").focus();
  reveal(list);
  const number = figure && `${figure.text}@${figure.start}`;
  const flags = { n: SUGGESTIONS, number, style: style.value, max_chars: maxChars.value, max_words: maxWords.value };
  const show = (...nodes) => {
    list.replaceChildren(...nodes);
    if (document.activeElement === byId("suggest")) [list, byId("suggest")].forEach(reveal);
  };
  suggestions.ask(storyRow, {
    flags,
    onAnswer(row) {
      const items = [row.headline, ...(row.alternatives ?? [])].map((headline) =>
        element("li", {}, button(headline, () => history.change({ headline }))));
      show(element("ul", {}, items), ...warningsOf(row.warnings));
    },
    onError: (message) => show(note(message, "error")),
  });
}

function clearSuggestions() {
  suggestions.withdraw();
  if (byId("suggestions").contains(document.activeElement)) byId("suggest").focus();
  byId("suggestions").replaceChildren();
}

function show(before) {
  const { story, date, headline, storyWarnings } = history.now;
  if (story !== before.story || date !== before.date) {
    clearSuggestions();
    findFigures();
  }
  byId("headline-behind").textContent = headline;
  byId("story-warnings").replaceChildren(...warningsOf(storyWarnings));
  count();
  check();
}

const openStory = fileOpener((row, storyWarnings) => {
  const headline = onOneLine(row.headline ?? history.now.headline);
  history.change({ story: row.news, date: row.date?.slice(0, 10) ?? "", headline, storyWarnings });
});

export function startHeadlineView() {
  history.bind(byId("story"), "story", (story) => (story ? { story } : { story, storyWarnings: [] }));
  history.bind(byId("date"), "date");
  history.bind(byId("headline"), "headline", (text) => ({ headline: onOneLine(text) }));
  byId("headline").addEventListener("beforeinput", (event) => event.inputType === "insertLineBreak" && event.preventDefault());
  history.onChange(show);
  for (const setting of [style, maxChars, maxWords]) {
    keepSetting(setting);
    setting.addEventListener("input", count);
    setting.addEventListener("input", clearSuggestions);
  }
  byId("suggest").addEventListener("click", () => suggest());
  copyButton(byId("copy-headline"), byId("headline"));
  onFiles(byId("story-file"), byId("headline-view"), openStory);
  show({});
}
