// Starts the two views, and gives the Undo buttons and keys to whichever is shown.

import { byId } from "./dom.js";
import { draftHistory, startDraftView } from "./draft.js";
import { headlineHistory, startHeadlineView } from "./headline.js";
import { recall, remember } from "./memory.js";
import { greet } from "./service.js";

const HISTORIES = { headline: headlineHistory, draft: draftHistory };
let shown;

function show(chosen) {
  shown = HISTORIES[chosen];
  for (const view of Object.keys(HISTORIES)) {
    byId(`${view}-view`).hidden = view !== chosen;
    byId(`show-${view}`).ariaPressed = String(view === chosen);
  }
  byId("flag-buttons").hidden = chosen !== "draft";
  remember("view", chosen);
  showUndo();
}

// They are never really disabled, which would take the focus away from them.
function showUndo() {
  byId("undo").ariaDisabled = String(!shown.canUndo);
  byId("redo").ariaDisabled = String(!shown.canRedo);
}

// Returns "undo" or "redo" for a key or a menu command that asks for one.
function commandOf(event) {
  if (event.type === "beforeinput") return { historyUndo: "undo", historyRedo: "redo" }[event.inputType];
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return null;
  // A keyboard with no Latin letters has them where a US one does.
  const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : { KeyZ: "z", KeyY: "y" }[event.code];
  if (key === "z") return event.shiftKey ? "redo" : "undo";
  return key === "y" && event.ctrlKey ? "redo" : null;
}

for (const [view, history] of Object.entries(HISTORIES)) {
  byId(`show-${view}`).addEventListener("click", () => show(view));
  history.onChange(showUndo);
}
for (const command of ["undo", "redo"]) byId(command).addEventListener("click", () => shown[command]());

// The browser's own history knows nothing of the page's changes, and would undo the wrong text.
for (const kind of ["keydown", "beforeinput"]) {
  addEventListener(kind, (event) => {
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    if (event.target !== byId("token")) shown[command]();
  });
}

// Otherwise the browser would leave this page, to show a file that missed its target.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--header-height", `${target.offsetHeight}px`);
}).observe(document.querySelector("header"));

show(recall("view") ?? "headline");
startHeadlineView();
startDraftView();
greet();
