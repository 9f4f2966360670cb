// The list of a draft's sources, each with its name, date and text.

import { warningsOf } from "./checked.js";
import { button, byId, element, onFiles, setChildren } from "./dom.js";
import { showIn } from "./history.js";
import { readFiles } from "./service.js";

export const FIRST_SOURCE = { id: 1, name: "Source 1", date: "", news: "", warnings: [] };

// A title that is also a table's caption is in the text already.
export function withTitle({ headline, news }) {
  return headline && !news.startsWith(`${headline}\n\n`) ? `${headline}\n\n${news}` : news;
}

// Returns the sources that have text, as the service takes them. No two have the same name.
export function filled(sources) {
  const taken = new Set();
  return sources.filter(({ news }) => news.trim()).map(({ name, date, news }) => {
    const wanted = name.trim() || "Unnamed source";
    let unique = wanted;
    for (let copy = 2; taken.has(unique); copy += 1) unique = `${wanted} (${copy})`;
    taken.add(unique);
    return { name: unique, date, news };
  });
}

export function startSources(history) {
  const editors = new Map();
  const nextId = () => Math.max(0, ...history.now.sources.map(({ id }) => id)) + 1;

  function editorOf(id) {
    const fields = {
      name: element("input", { autocomplete: "off" }),
      date: element("input", { type: "date" }),
      news: element("textarea", { rows: 4, spellcheck: false }),
    };
    for (const [key, field] of Object.entries(fields)) {
      history.follow(field, (value) => ({
        sources: history.now.sources.map((source) => (source.id === id ? { ...source, [key]: value } : source)),
      }));
    }
    const remove = button("Remove", () => history.change({ sources: history.now.sources.filter((source) => source.id !== id) }));
    const warnings = element("div");
    const head = element("div", { className: "row" }, element("label", {}, "Name ", fields.name), element("label", {}, "Published ", fields.date), remove);
    const view = element("div", { className: "source" }, head, fields.news, warnings);
    function show(source) {
      for (const [key, field] of Object.entries(fields)) showIn(field, source[key]);
      fields.news.ariaLabel = source.name;
      remove.ariaLabel = `Remove ${source.name}`;
      warnings.replaceChildren(...warningsOf(source.warnings));
      return view;
    }
    return show;
  }

  function show() {
    const hadFocus = byId("sources").contains(document.activeElement);
    setChildren(byId("sources"), history.now.sources.map((source) => {
      if (!editors.has(source.id)) editors.set(source.id, editorOf(source.id));
      return editors.get(source.id)(source);
    }));
    if (hadFocus && !byId("sources").contains(document.activeElement)) byId("add-source").focus();
  }

  function addFile(row, file) {
    const id = nextId();
    const added = (row.sources ?? [row]).map((part, at) => ({
      id: id + at,
      name: [file.name, part.name].filter(Boolean).join(", "),
      date: part.date?.slice(0, 10) ?? "",
      news: withTitle(part),
      warnings: part.warnings ?? [],
    }));
    const isUntouched = (source) => !source.news && !source.date && /^Source \d+$/.test(source.name);
    history.change({ sources: [...history.now.sources.filter((source) => !isUntouched(source)), ...added] });
  }

  history.onChange((before) => before.sources !== history.now.sources && show());
  byId("add-source").addEventListener("click", () => {
    const id = nextId();
    history.change({ sources: [...history.now.sources, { ...FIRST_SOURCE, id, name: `Source ${id}` }] });
    byId("sources").lastChild.querySelector("textarea").focus();
  });
  // A file that is dropped anywhere but on the draft itself is a source.
  onFiles(byId("source-files"), byId("draft-view"), (files) => readFiles(files, addFile));
  show();
}
