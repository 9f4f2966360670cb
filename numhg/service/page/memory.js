// What a reload keeps. It stays in this tab, and goes when the tab is closed.
//
// Session storage holds about 5 MB. What does not fit goes into the state of the tab's history entry,
// which holds far more, but is not kept if the address is typed again.

import { showUnsaved } from "./status.js";

const unsaved = new Set();

export function recall(key) {
  try {
    return history.state?.[key] ?? JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  const { [key]: earlier, ...others } = history.state ?? {};
  const inSession = () => {
    sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify(value));
    if (earlier !== undefined) history.replaceState(others, "");
  };
  const inHistory = () => history.replaceState({ ...others, [key]: value }, "");
  if (succeeds(inSession) || succeeds(inHistory)) unsaved.delete(key);
  else unsaved.add(key);
  showUnsaved(unsaved.size > 0);
}

function succeeds(saving) {
  try {
    saving();
    return true;
  } catch {
    return false;
  }
}

addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});

// Keeps a setting, which has no place in the undo history.
export function keepSetting(field) {
  const property = field.type === "checkbox" ? "checked" : "value";
  field[property] = recall(field.id) ?? field[property];
  field.addEventListener("input", () => remember(field.id, field[property]));
}
