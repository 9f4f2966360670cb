// Asking the service, again and again until it answers.

import { Call, showNotice } from "./status.js";
import { askForToken, currentToken, tokenHeaders } from "./token.js";
import { forEditors, refusal } from "./words.js";

const RETRY_MS = 3000;
const PATIENCE_SECONDS = 150; // Longer than the service gives a file.
const JSON_LINES = "application/x-ndjson";

// The service will not do this, however often it is asked. The message is for an editor.
class Refused extends Error {}

// Waits until `start` calls back, or the signal is aborted.
const until = (start, signal) =>
  new Promise((resolve) => {
    start(resolve);
    signal.addEventListener("abort", resolve, { once: true });
  });

const pause = (milliseconds, signal) => until((done) => setTimeout(done, milliseconds), signal);

// Yields each whole line of a reply, parsed.
async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// Gives each row of a streamed reply to `onRow`. Throws if its last line never comes.
async function readRows(response, onRow, call, signal) {
  const [version, models] = ["Numhg-Version", "Numhg-Models"].map((name) => response.headers.get(name));
  for await (const line of linesOf(response)) {
    signal.throwIfAborted();
    if (line.done) return;
    if (line.error) throw new Refused(refusal(500));
    call.report();
    onRow({ ...line, checkedBy: `numhg ${version} (${models})` });
  }
  throw new RangeError("the reply was cut off");
}

// Returns the `reply`, or else the `trouble` that makes it worth asking again.
async function attempt(address, body, onRow, call, withdrawn) {
  const [sent, givenUp, begun] = [currentToken(), new AbortController(), performance.now()];
  const signal = AbortSignal.any([withdrawn, givenUp.signal]);
  const watch = setInterval(() => {
    if (performance.now() - Math.max(begun, call.lastHeard) > PATIENCE_SECONDS * 1000) givenUp.abort();
  }, 1000);
  let response;
  try {
    const headers = { ...tokenHeaders(), Accept: onRow ? JSON_LINES : "application/json" };
    response = await fetch(address, { method: "POST", headers, body, signal });
    if (response.status === 401) {
      // A token that was entered meanwhile has not been refused.
      return { trouble: currentToken() !== sent ? null : sent ? "wrongToken" : "token" };
    }
    if ([408, 502, 503, 504].includes(response.status)) return { trouble: response.status === 503 ? "busy" : "down" };
    if (!response.ok) throw new Refused(refusal(response.status, (await response.json().catch(() => null))?.error));
    return { reply: await (onRow ? readRows(response, onRow, call, signal) : response.json()) };
  } catch (error) {
    if (error instanceof Refused) throw Object.assign(error, { status: response.status });
    return { trouble: response ? "cut" : "down" };
  } finally {
    clearInterval(watch);
  }
}

// `bodyNow` is called for each try, since part of a streamed answer may have come already.
async function post(path, bodyNow, { flags = {}, onRow, signal = new AbortController().signal } = {}) {
  const query = new URLSearchParams(Object.entries(flags).filter(([, value]) => value));
  const call = new Call();
  let hasFailed;
  try {
    for (;;) {
      const { reply, trouble } = await attempt(`v1/${path}?${query}`, bodyNow(), onRow, call, signal);
      signal.throwIfAborted();
      if (trouble === undefined) {
        hasFailed = false;
        return reply;
      }
      call.report(trouble);
      if (trouble === "token" || trouble === "wrongToken") {
        await until(askForToken, signal);
        if (!signal.aborted) call.report();
      } else if (trouble) {
        await pause(RETRY_MS, signal);
      }
      signal.throwIfAborted();
    }
  } catch (error) {
    if (error instanceof Refused) hasFailed = ![413, 422].includes(error.status);
    throw error;
  } finally {
    call.end(hasFailed);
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

  // `rowNow` returns what to send. With `onRow`, the answer's rows are given to that as they come.
  async ask(rowNow, { flags, delay = 0, onRow, onAnswer, onError }) {
    this.withdraw();
    const { signal } = this.#current;
    await pause(delay, signal);
    if (signal.aborted) return;
    await post(this.path, () => JSON.stringify(rowNow()), { flags, onRow, signal }).then(
      (answer) => signal.aborted || onAnswer(answer),
      (error) => signal.aborted || onError(error.message),
    );
  }
}

// Reads each file in turn, and gives its row to `take`. A file that cannot be read changes nothing.
export async function readFiles(files, take, flags = {}) {
  const failures = [];
  showNotice("");
  for (const file of files) {
    const format = file.name.split(".").pop();
    await file
      .arrayBuffer()
      .catch(() => Promise.reject(new Error("It could not be opened. It may be a folder.")))
      .then((bytes) => post("read", () => bytes, { flags: { format, ...flags } }))
      .then((row) => take(row, file), (error) => failures.push(`${file.name}: ${error.message}`));
    if (failures.length) showNotice(failures.join(" "));
  }
}

// Reads the one file that a field can hold. Of two that are opened soon after each other, the later one stays.
export function fileOpener(take, flags = {}) {
  let newest;
  return (files) => {
    if (files.length > 1) return showNotice(`Only one file fits there, so none of those ${files.length} was opened.`);
    [newest] = files;
    return readFiles(files, (row, file) => {
      if (file === newest) take(row, (row.warnings ?? []).map((warning) => `${file.name}: ${forEditors(warning)}`));
    }, flags);
  };
}

// An empty list costs nothing, and shows at once whether the service is up and wants a token.
export const greet = () => post("verify", () => "[]").catch((error) => showNotice(error.message));
