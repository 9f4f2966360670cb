// The service's token, and the form that asks for it.

import { byId } from "./dom.js";
import { recall, remember } from "./memory.js";

const form = byId("token-form");
let token = recall("token") ?? "";
let focusedBefore = null;

export const currentToken = () => token;

// A header holds bytes, so the token is sent as UTF-8.
export const tokenHeaders = () =>
  token ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` } : {};

// Shows the form, and calls `done` when a token has been entered. It interrupts no one's typing.
export function askForToken(done) {
  form.hidden = false;
  if (document.activeElement === document.body) byId("token").focus();
  form.addEventListener("submit", done, { once: true });
}

byId("token").addEventListener("focus", ({ relatedTarget }) => {
  if (relatedTarget?.closest("main")) focusedBefore = relatedTarget;
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  token = byId("token").value.trim();
  remember("token", token);
  byId("token").value = "";
  form.hidden = true;
  const firstField = document.querySelector("main > :not([hidden]) textarea");
  (focusedBefore?.offsetParent ? focusedBefore : firstField).focus();
});
