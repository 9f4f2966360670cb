// The header's two lines: how the service is doing, and anything that has gone wrong.

import { byId } from "./dom.js";

const SLOW_SECONDS = 10;
// The most pressing first.
const TROUBLES = {
  wrongToken: "That token was refused.",
  token: "The service needs its token.",
  down: "The service is not answering. Trying again…",
  cut: "The answer was cut off. Trying again…",
  busy: "The service is busy. Trying again…",
};
const UNSAVED = "This browser cannot save the text, so a reload would lose it. Copy it somewhere safe.";

const calls = new Set();
let lastFailed = false;
let notice = "";
let isUnsaved = false;

// One question to the service, from its first try to its end. The status is made from these alone.
export class Call {
  trouble = null;
  lastHeard = performance.now();

  constructor() {
    calls.add(this);
    showStatus();
  }

  get silentSeconds() {
    return Math.floor((performance.now() - this.lastHeard) / 1000);
  }

  report(trouble = null) {
    this.trouble = trouble;
    this.lastHeard = performance.now();
    showStatus();
  }

  // A call that is withdrawn before any answer tells nothing new about the service.
  end(hasFailed = Boolean(this.trouble) || lastFailed) {
    lastFailed = hasFailed;
    calls.delete(this);
    showStatus();
  }
}

function showStatus() {
  const trouble = Object.keys(TROUBLES).find((name) => [...calls].some((call) => call.trouble === name));
  const silence = Math.max(0, ...[...calls].map((call) => call.silentSeconds));
  let [text, isBad] = calls.size ? ["Working…", false] : ["Ready", false];
  if (trouble) [text, isBad] = [TROUBLES[trouble], true];
  else if (silence >= SLOW_SECONDS) [text, isBad] = [`No answer for ${silence - (silence % SLOW_SECONDS)} seconds. Still waiting…`, true];
  else if (!calls.size && lastFailed) [text, isBad] = ["The last request did not get through.", true];
  if (byId("status").textContent !== text) Object.assign(byId("status"), { textContent: text, className: isBad ? "error" : "" });
}

setInterval(showStatus, 1000);

// For an error that has no place of its own, such as a dropped file's. The header is always in sight.
export function showNotice(text) {
  notice = text;
  const whole = [notice, isUnsaved && UNSAVED].filter(Boolean).join(" ");
  if (byId("notice").textContent !== whole) byId("notice").textContent = whole;
}

export function showUnsaved(is) {
  isUnsaved = is;
  showNotice(notice);
}

addEventListener("beforeinput", () => showNotice(""));
byId("notice").addEventListener("click", () => showNotice(""));
