import { byId } from "./dom.js";
import { startDraftView } from "./draft.js";
import { startHeadlineView } from "./headline.js";
import { recall, remember } from "./memory.js";
import { greet } from "./service.js";

const VIEWS = ["headline", "draft"];

function show(chosen) {
  for (const view of VIEWS) {
    byId(`${view}-view`).hidden = view !== chosen;
    byId(`show-${view}`).ariaPressed = String(view === chosen);
  }
  remember("view", chosen);
}

for (const view of VIEWS) byId(`show-${view}`).addEventListener("click", () => show(view));

// Otherwise the browser would leave this page, to show a file that missed its target.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

show(recall("view") ?? "headline");
startHeadlineView();
startDraftView();
greet();
