// Asking the service, and telling the editor how it is doing.

import { byId } from "./dom.js";
import { recall, remember } from "./memory.js";

const RETRY_MS = 3000;
const TROUBLES = {
  down: "The service is not answering. Trying again…",
  busy: "The service is busy. Trying again…",
  token: "The service needs its token.",
  wrongToken: "That token was refused.",
};

let token = recall("token") ?? "";
let working = 0;
let trouble = null;

function showStatus() {
  byId("status").textContent = TROUBLES[trouble] ?? (working ? "Working…" : "Ready");
  byId("status").className = trouble ? "error" : "";
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function tokenEntered() {
  byId("token-form").hidden = false;
  return new Promise((resolve) => byId("token-form").addEventListener("submit", resolve, { once: true }));
}

byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  token = byId("token").value.trim();
  remember("token", token);
  byId("token").value = "";
  byId("token-form").hidden = true;
});

// Gives the reply, or null where it is worth asking again.
async function attempt(address, body, signal) {
  const sent = token;
  const bytes = String.fromCharCode(...new TextEncoder().encode(token));
  const headers = token ? { Authorization: `Bearer ${bytes}` } : {};
  const response = await fetch(address, { method: "POST", headers, body, signal }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  // A token that was entered meanwhile has not been refused.
  if (response?.status === 401 && token !== sent) return attempt(address, body, signal);
  if (response?.status === 401) trouble = token ? "wrongToken" : "token";
  else if (!response || [502, 504].includes(response.status)) trouble = "down";
  else trouble = response.status === 503 ? "busy" : null;
  if (trouble) return null;
  if (!response.ok || !reply) throw new Error(reply?.error ?? `the service answered ${response.status}`);
  return reply;
}

async function post(path, body, flags = {}, signal = undefined) {
  const query = new URLSearchParams(Object.entries(flags).filter(([, value]) => value));
  working += 1;
  try {
    for (;;) {
      showStatus();
      const reply = await attempt(`v1/${path}?${query}`, body, signal);
      if (reply) return reply;
      showStatus();
      await (trouble === "down" || trouble === "busy" ? pause(RETRY_MS) : tokenEntered());
    }
  } finally {
    working -= 1;
    showStatus();
  }
}

// A question that is asked again and again. Only its newest answer is ever shown.
export class Question {
  #current = new AbortController();

  constructor(path) {
    this.path = path;
  }

  withdraw() {
    this.#current.abort();
    this.#current = new AbortController();
  }

  async ask(row, { flags, delay = 0, onAnswer, onError }) {
    this.withdraw();
    const { signal } = this.#current;
    await pause(delay);
    try {
      signal.throwIfAborted();
      const answer = await post(this.path, JSON.stringify(row), flags, signal);
      if (!signal.aborted) onAnswer(answer);
    } catch (error) {
      if (!signal.aborted) onError(error.message);
    }
  }
}

export async function readFile(file, flags = {}) {
  try {
    return await post("read", await file.arrayBuffer(), { format: file.name.split(".").pop(), ...flags });
  } catch (error) {
    throw new Error(`${file.name}: ${error.message}`);
  }
}

// What was not read in a file, as sentences for the editor.
export const fileWarnings = (file, row) =>
  (row.warnings ?? []).map((warning) => `Warning: ${file.name}: ${warning}.`).join(" ");

// An empty list costs nothing, and shows at once whether the service is up and wants a token.
export const greet = () => post("verify", "[]").catch(() => {});
