// The checked sentences of a draft. They follow its edits, so that only what changed is checked again.

import { charactersOf, overlaps } from "./dom.js";
import { difference } from "./history.js";
import { recall, remember } from "./memory.js";
import { isFlagged } from "./words.js";

// A flag stays dismissed for as long as the sentence and the reason stay the same.
const keyOf = (row) => JSON.stringify([row.headline, row.reason, row.disagreements?.map(({ reason }) => reason)]);

export class Results {
  // `rows` are the service's, in the draft's order. One that `isStale` is shown, and will be checked again.
  rows = [];
  dismissed = [];
  // Whether the editor has asked for a check, and whether it has reached the draft's end.
  isWanted = false;
  isComplete = false;

  constructor(draft) {
    Object.assign(this, recall("results"));
    const characters = charactersOf(draft);
    if (this.rows.some((row) => characters.slice(row.start, row.end).join("") !== row.headline)) this.clear();
  }

  get flags() {
    return this.rows.filter((row) => this.needsAttention(row));
  }

  // The spans of the sentences that need no check.
  get settled() {
    return this.rows.filter((row) => !row.isStale).map(({ start, end }) => [start, end]);
  }

  isDismissed(row) {
    return this.dismissed.includes(keyOf(row));
  }

  needsAttention(row) {
    return isFlagged(row) && !this.isDismissed(row);
  }

  update(changes) {
    Object.assign(this, changes);
    remember("results", { ...this });
  }

  clear() {
    this.update({ rows: [], isComplete: false });
  }

  toggleDismissed(row) {
    const others = this.dismissed.filter((key) => key !== keyOf(row));
    this.update({ dismissed: this.isDismissed(row) ? others : [...others, keyOf(row)] });
  }

  add(row) {
    const { warnings, isStale, ...checked } = row;
    const same = this.rows.find((old) => JSON.stringify({ ...old, warnings: undefined, isStale: undefined }) === JSON.stringify(checked));
    // A stale row that came out the same is kept, and so is its card.
    const rows = [...this.rows.filter((old) => !overlaps(old, row)), same ? Object.assign(same, { isStale: false }) : row];
    this.update({ rows: rows.sort((one, other) => one.start - other.start) });
  }

  finish() {
    this.update({ rows: this.rows.filter((row) => !row.isStale), isComplete: true });
  }

  // Drops the sentences that an edit touches, and moves those after it.
  followEdit(before, after) {
    const { start, oldEnd, newEnd } = difference(charactersOf(before), charactersOf(after));
    const earlier = this.rows.filter((row) => row.end <= start);
    const later = this.rows.filter((row) => row.start >= oldEnd);
    for (const row of later) Object.assign(row, { start: row.start + newEnd - oldEnd, end: row.end + newEnd - oldEnd });
    // The edit may have lengthened the sentence before it. The one after it may draw on its figures.
    if (earlier.at(-1)?.end === start) earlier.pop();
    if (later[0]?.start === newEnd && !/^\s?$/.test(charactersOf(after)[newEnd - 1] ?? "")) later.shift();
    if (later.length) later[0].isStale = true;
    this.update({ rows: [...earlier, ...later], isComplete: false });
  }
}
