// The second view: a whole draft against its sources.

import { checked, warningsOf } from "./checked.js";
import { button, byId, charactersOf, copyButton, element, onFiles, reveal, scrollWithin, setChildren } from "./dom.js";
import { History } from "./history.js";
import { keepSetting } from "./memory.js";
import { markedDraft, summaryOf, writeReport } from "./report.js";
import { Results } from "./results.js";
import { fileOpener, Question } from "./service.js";
import { filled, FIRST_SOURCE, startSources, withTitle } from "./sources.js";
import { isFlagged } from "./words.js";

const TYPING_MS = 800;

export const draftHistory = new History({ draft: "", draftWarnings: [], sources: [FIRST_SOURCE] });
const history = draftHistory;
const results = new Results(history.now.draft);
const verdicts = new Question("verify-draft");
const cards = new WeakMap();
let current = null;
let isChecking = false;

const textOf = (name) => filled(history.now.sources).find((source) => source.name === name).news;
const inUnits = (offset) => charactersOf(history.now.draft).slice(0, offset).join("").length;

function cardOf(row) {
  if (!cards.has(row)) {
    const dismiss = button("", () => {
      results.toggleDismissed(row);
      show();
    }, { className: "dismiss" });
    const actions = [button("Edit", () => editAt(row)), isFlagged(row) && dismiss].filter(Boolean);
    cards.set(row, checked(row, { textOf, actions, onChoose: () => choose(row), onCorrect: (numeral) => correct(row, numeral) }));
  }
  const card = cards.get(row);
  card.classList.toggle("current", row === current);
  card.classList.toggle("dismissed", results.isDismissed(row));
  card.querySelector(".dismiss")?.replaceChildren(results.isDismissed(row) ? "Restore the flag" : "Dismiss");
  return card;
}

function show() {
  const list = byId("draft-results");
  const hadFocus = list.contains(document.activeElement);
  setChildren(list, (byId("only-flags").checked ? results.flags : results.rows).map(cardOf));
  if (hadFocus && !list.contains(document.activeElement)) byId("next-flag").focus();
  byId("draft-behind").replaceChildren(...markedDraft(history.now.draft, results, current));
  const summary = results.isWanted ? summaryOf(results, isChecking) : "";
  if (byId("draft-summary").textContent !== summary) byId("draft-summary").textContent = summary;
  // Each row repeats the warnings about the sources, beside its own disagreements.
  const ofSources = (results.rows[0]?.warnings ?? []).filter((warning) => !warning.startsWith("the sources disagree"));
  byId("draft-warnings").replaceChildren(...warningsOf([...history.now.draftWarnings, ...ofSources]));
  const at = results.flags.indexOf(current);
  byId("flag-position").textContent = at < 0 ? "" : `Flag ${at + 1} of ${results.flags.length}`;
  for (const id of ["previous-flag", "next-flag"]) byId(id).ariaDisabled = String(!results.flags.length);
}

function choose(row) {
  current = row;
  show();
  scrollWithin(byId("draft-frame"), byId("draft-behind").querySelector(".current"));
}

// Goes to the next flag, or with a `step` of -1 to the one before. Both wrap around.
function goToFlag(step) {
  const flags = step > 0 ? results.flags : results.flags.reverse();
  const flag = flags.find((row) => current && (row.start - current.start) * step > 0) ?? flags[0];
  if (!flag) return;
  choose(flag);
  reveal(cards.get(flag));
}

// Puts the caret in the draft, after the sentence.
function editAt(row) {
  byId("draft").setSelectionRange(inUnits(row.end), inUnits(row.end));
  byId("draft").focus({ preventScroll: true });
  choose(row);
  reveal(byId("draft-frame"));
}

function chooseAtCaret() {
  const caret = charactersOf(history.now.draft.slice(0, byId("draft").selectionStart)).length;
  current = results.rows.find((row) => row.start <= caret && caret <= row.end) ?? null;
  show();
  if (current && cards.get(current)?.isConnected) scrollWithin(byId("results"), cards.get(current));
}

function correct(row, numeral) {
  const characters = charactersOf(history.now.draft);
  characters.splice(row.start, row.end - row.start, numeral.corrected_headline);
  current = row;
  history.change({ draft: characters.join("") });
}

function check(delay = 0) {
  const { draft } = history.now;
  const sources = filled(history.now.sources);
  const end = (error) => {
    isChecking = false;
    byId("draft-error").textContent = error;
    show();
  };
  verdicts.withdraw();
  if (!draft.trim() || !sources.length) return end("Add the draft, and at least one source.");
  isChecking = true;
  byId("draft-error").textContent = "";
  show();
  verdicts.ask(() => ({ draft, sources, skip: results.settled }), {
    delay,
    onRow(row) {
      results.add(row);
      show();
    },
    onAnswer() {
      results.finish();
      end("");
    },
    onError: end,
  });
}

function followChange(before) {
  const { draft, sources } = history.now;
  const hasOtherSources = sources !== before.sources && JSON.stringify(filled(sources)) !== JSON.stringify(filled(before.sources));
  if (hasOtherSources) results.clear();
  else if (draft !== before.draft) results.followEdit(before.draft, draft);
  if (!draft.trim()) results.update({ isWanted: false });
  if (results.isWanted && !results.isComplete) return check(TYPING_MS);
  verdicts.withdraw();
  isChecking = false;
  byId("draft-error").textContent = "";
  show();
}

const openDraft = fileOpener((row, draftWarnings) => history.change({ draft: withTitle(row), draftWarnings }), { draft: true });

export function startDraftView() {
  history.bind(byId("draft"), "draft", (draft) => (draft ? { draft } : { draft, draftWarnings: [] }));
  history.onChange(followChange);
  startSources(history);
  keepSetting(byId("only-flags"));
  byId("only-flags").addEventListener("input", show);
  byId("draft").addEventListener("click", chooseAtCaret);
  byId("check-draft").addEventListener("click", () => {
    results.update({ isWanted: true, ...(results.isComplete && { rows: [], isComplete: false }) });
    check();
  });
  byId("previous-flag").addEventListener("click", () => goToFlag(-1));
  byId("next-flag").addEventListener("click", () => goToFlag(1));
  copyButton(byId("copy-draft"), byId("draft"));
  onFiles(byId("draft-file"), byId("draft-frame"), openDraft);

  const fillReport = () => byId("report").replaceChildren(byId("draft-view").hidden ? "" : element("div", {}, writeReport(history.now, results, textOf)));
  byId("print-report").addEventListener("click", () => print());
  addEventListener("beforeprint", fillReport);
  addEventListener("afterprint", () => byId("report").replaceChildren());
  followChange(history.now);
}
