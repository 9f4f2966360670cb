// The texts of one view, with one undo history for typing and for the page's own changes.

import { recall, remember } from "./memory.js";

const MOST_STEPS = 300;
const PAUSE_MS = 1500;

// Returns the one stretch in which two sequences differ: `start`, and its end in each.
export function difference(before, after) {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  let tail = 0;
  while (start < shorter && before[start] === after[start]) start += 1;
  while (tail < shorter - start && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return { start, oldEnd: before.length - tail, newEnd: after.length - tail };
}

// Gives a field its text, with the caret after whatever changed.
export function showIn(field, text) {
  if (field.value === text) return;
  const { newEnd } = difference(field.value, text);
  field.value = text;
  if (field.selectionEnd !== null) field.setSelectionRange(newEnd, newEnd);
}

export class History {
  #past = [];
  #future = [];
  #listeners = [];
  #typing = null;

  // `now` is never changed in place. Each change makes a new one, which a reload keeps.
  constructor(empty) {
    this.now = Object.fromEntries(Object.entries(empty).map(([key, value]) => [key, recall(key) ?? value]));
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  // `listener` gets the state before each change.
  onChange(listener) {
    this.#listeners.push(listener);
  }

  change(changes, joinsLastStep = false) {
    if (Object.entries(changes).every(([key, value]) => this.now[key] === value)) return;
    if (!joinsLastStep) this.#past = [...this.#past.slice(-MOST_STEPS), this.now];
    this.#future = [];
    this.#become({ ...this.now, ...changes });
  }

  undo() {
    if (!this.canUndo) return;
    this.#future.push(this.now);
    this.#become(this.#past.pop());
  }

  redo() {
    if (!this.canRedo) return;
    this.#past.push(this.now);
    this.#become(this.#future.pop());
  }

  // Records what is typed in `field`, as the changes that `changesFor` makes of its text.
  // A run of keystrokes is one step. Typing over a selection starts another, so that the selected text is kept.
  follow(field, changesFor) {
    field.addEventListener("beforeinput", () => {
      if (field.selectionStart !== field.selectionEnd) this.#typing = null;
    });
    field.addEventListener("input", ({ inputType, timeStamp }) => {
      const last = this.#typing;
      const goesOn = last?.field === field && last.inputType === inputType && timeStamp - last.timeStamp < PAUSE_MS;
      const before = this.now;
      this.change(changesFor(field.value), goesOn || (last?.field === field && inputType === "insertCompositionText"));
      if (this.now !== before) this.#typing = { field, inputType, timeStamp };
    });
  }

  // Keeps `field` and the text called `key` the same.
  bind(field, key, changesFor = (text) => ({ [key]: text })) {
    field.value = this.now[key];
    this.follow(field, changesFor);
    this.onChange((before) => before[key] !== this.now[key] && showIn(field, this.now[key]));
  }

  #become(next) {
    const before = this.now;
    this.now = next;
    this.#typing = null;
    for (const [key, value] of Object.entries(next)) if (value !== before[key]) remember(key, value);
    for (const listener of this.#listeners) listener(before);
  }
}
