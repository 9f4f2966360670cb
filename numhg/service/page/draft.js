// The second view: a whole draft against its sources.

import { checked, warningsOf } from "./checked.js";
import { button, byId, charactersOf, element, onFiles, scrollToMark, withSpans } from "./dom.js";
import { keepField, recall, remember, undoable } from "./memory.js";
import { fileWarnings, Question, readFile } from "./service.js";

const draft = byId("draft");
const verdicts = new Question("verify-draft");
const change = undoable(byId("undo-draft"), [draft]);
let sources = recall("sources") ?? [{ name: "Source 1", news: "" }];

function outdate() {
  verdicts.withdraw();
  byId("draft-error").textContent = "";
  byId("draft-summary").textContent = "";
  byId("draft-results").replaceChildren();
}

function sourcesChanged() {
  remember("sources", sources);
  outdate();
}

function showSources() {
  const editors = sources.map((source, at) => {
    const text = element("textarea", { id: `source-${at}`, rows: 4, value: source.news, spellcheck: false });
    text.addEventListener("input", () => {
      source.news = text.value;
      sourcesChanged();
    });
    const remove = button("Remove", () => removeSource(source), { ariaLabel: `Remove ${source.name}` });
    const label = element("label", { htmlFor: text.id }, source.name);
    return element("div", {}, element("div", { className: "row" }, label, remove), text, warningsOf(source));
  });
  byId("sources").replaceChildren(...editors);
}

function addSource(wanted, news = "", date = null, warnings = []) {
  let name = wanted;
  for (let copy = 2; sources.some((source) => source.name === name); copy += 1) name = `${wanted} (${copy})`;
  sources.push({ name, news, date, warnings });
  sourcesChanged();
  showSources();
}

function removeSource(unwanted) {
  sources = sources.filter((source) => source !== unwanted);
  sourcesChanged();
  showSources();
  byId("add-source").focus();
}

async function openFiles(files, take, flags) {
  const failures = [];
  for (const file of files) {
    await readFile(file, flags).then((row) => take(row, file), (error) => failures.push(error.message));
  }
  byId("draft-error").textContent = failures.join(" ");
}

// A title that is also a table's caption is in the text already.
function withTitle({ headline, news }) {
  return headline && !news.startsWith(`${headline}\n\n`) ? `${headline}\n\n${news}` : news;
}

function showEvidence(spans, details) {
  for (const source of sources.filter(({ name }) => spans.some((span) => span.source === name))) {
    const inside = spans.filter((span) => span.source === source.name);
    const text = element("div", { className: "text", tabIndex: 0 },
      withSpans(source.news, inside, (marked) => element("mark", {}, marked)));
    details.append(element("p", { className: "note" }, `In ${source.name}:`), text);
    scrollToMark(text);
  }
}

function sentenceView(row) {
  return checked(row, {
    onChoose(numeral, details) {
      const disputes = (row.disagreements ?? []).filter((dispute) => dispute.numeral === numeral.text);
      showEvidence([...numeral.evidence, ...disputes.flatMap((dispute) => dispute.evidence)], details);
    },
    onCorrect(numeral) {
      const characters = charactersOf(draft.value);
      characters.splice(row.start, row.end - row.start, numeral.corrected_headline);
      change([draft, characters.join("")]);
      byId("undo-draft").focus();
      check();
    },
  });
}

function summaryOf(rows) {
  if (!rows.length) return "The draft has no numerals.";
  const flagged = rows.filter((row) => row.verdict !== "supported").length;
  const disputed = rows.filter((row) => row.disagreements).length;
  return `Sentences with numerals: ${rows.length}. Flagged: ${flagged}. Where the sources disagree: ${disputed}.`;
}

function check() {
  outdate();
  const filled = sources.filter((source) => source.news.trim());
  if (!draft.value.trim() || !filled.length) {
    byId("draft-error").textContent = "Add the draft, and at least one source.";
    return;
  }
  byId("draft-summary").textContent = "Checking…";
  verdicts.ask({ draft: draft.value, sources: filled }, {
    onAnswer(rows) {
      byId("draft-summary").textContent = summaryOf(rows);
      byId("draft-results").replaceChildren(...rows.map(sentenceView));
    },
    onError(message) {
      byId("draft-summary").textContent = "";
      byId("draft-error").textContent = message;
    },
  });
}

export function startDraftView() {
  keepField(draft);
  draft.addEventListener("input", () => {
    if (!draft.value) byId("draft-warnings").textContent = "";
    outdate();
  });
  byId("check-draft").addEventListener("click", check);
  byId("add-source").addEventListener("click", () => {
    addSource(`Source ${sources.length + 1}`);
    byId(`source-${sources.length - 1}`).focus();
  });
  onFiles(byId("draft-file"), byId("draft-view"), ([file]) =>
    openFiles([file], (row) => {
      change([draft, withTitle(row)]);
      byId("draft-warnings").textContent = fileWarnings(file, row);
    }, { draft: true }));
  onFiles(byId("source-files"), byId("sources-area"), (files) =>
    openFiles(files, (row, file) => {
      sources = sources.filter((source) => source.news.trim());
      for (const part of row.sources ?? [row]) {
        addSource([file.name, part.name].filter(Boolean).join(", "), withTitle(part), part.date, part.warnings);
      }
    }));
  showSources();
}
