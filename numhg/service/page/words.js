// The service's verdicts and messages, in an editor's words.

// The worst first. Each is also the name of a CSS class.
const STATES = ["contradicted", "missing", "check-this", "confirmed", "no-figures"];
const LABELS = {
  contradicted: "contradicted",
  "check-this": "check this",
  confirmed: "confirmed",
  "no-figures": "no figures to check",
};
const FIELDS = [
  [/^the parameter 'max_chars'.*|^max_chars .*/, "the limit on characters must be a whole number, from 1 up"],
  [/^the parameter 'max_words'.*|^max_words .*/, "the limit on words must be a whole number, from 1 up"],
  [/^format must be .*/, "this kind of file cannot be read. Use Word, PDF, HTML, Markdown, text, CSV or Excel"],
  [/: pip install .*/, ". Ask whoever runs the service to install it"],
  [/[:;,] [^:;,]*--[a-z].*/, ""], // A remedy for the command line.
  [/'sources', (.*?): the (?:article|text)/, "$1"],
  [/'sources' must hold/, "there must be"],
  [/'draft': the text/, "the draft"],
  [/'(headline|draft|sources|date)'/g, "the $1"],
  [/'news'|\bthe article\b/g, "the story"],
  [/ at the offset \d+.*/, " there"],
  [/\bnumeral/g, "figure"],
  [/ is unsupported:/, " is not borne out:"],
  [/ is doubtful:/, " needs checking:"],
];

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// Rewords a message of the service's. Whatever it quotes is left as it is.
export function forEditors(message) {
  const [own, ...quoted] = message.split(/(?=“)/);
  return [FIELDS.reduce((text, [pattern, words]) => text.replace(pattern, words), own), ...quoted].join("");
}

export function refusal(status, message = "") {
  if (status === 422 && message) return `${capitalised(forEditors(message))}.`;
  if (status === 413) return "That is more than the service takes at once. Try it in parts.";
  if (status === 403) return "The service does not accept this address. Ask whoever runs it.";
  return "The service failed on this. Your text is unchanged.";
}

export const disputesOf = (row, numeral) => (row.disagreements ?? []).filter((dispute) => dispute.numeral === numeral.text);

export function stateOfNumeral(row, numeral) {
  // An unsupported figure's evidence is what the story gives instead.
  if (numeral.verdict === "unsupported") return numeral.evidence.length ? "contradicted" : "missing";
  return numeral.verdict === "doubtful" || disputesOf(row, numeral).length ? "check-this" : "confirmed";
}

export function stateOf(row) {
  const states = row.numerals.map((numeral) => stateOfNumeral(row, numeral));
  if (row.verdict === "doubtful") states.push("check-this");
  return STATES.find((state) => states.includes(state)) ?? "no-figures";
}

export const isFlagged = (row) => !["confirmed", "no-figures"].includes(stateOf(row));

// A sentence of a draft has a `start`, and a headline has none.
export const labelOf = (state, row) => LABELS[state] ?? `not in the ${"start" in row ? "sources" : "story"}`;
