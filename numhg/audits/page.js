// The address holds the view. A control changes the address, and `show` draws from that alone.
const form = document.getElementById("filters");
const bar = document.getElementById("bar");
const heading = document.getElementById("rows");
const selects = [...form.querySelectorAll("select")];
const rows = [...document.querySelectorAll("details")];
const tables = [...document.querySelectorAll("table.sortable")];
const unsorted = new Map(tables.map((table) => [table, [...table.tBodies[0].rows]]));
const searchable = new Map();
const noFilters = Object.fromEntries(selects.map((select) => [select.name, undefined]));

const address = () => new URLSearchParams(location.hash.slice(1));
const numberOf = (row) => row.id.replace("row-", "");
const isKnown = (name) => name in noFilters || ["words", "open", ...tables.map(sortName)].includes(name);
const openRows = () => (address().get("open") ?? "").split(",").filter(Boolean);

function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/(?<=\d),(?=\d)|(?<=\p{L})['‘’ʼ′`](?=\p{L})/gu, "")
    .replace(/(?!(?<=\d)\.\d)[^\p{L}\p{N}\p{Sc}%_]/gu, " ")
    .replace(/[\p{Sc}%]/gu, " $& ")
    .replace(/ +/g, " ")
    .trim();
}

// Each word may stand anywhere, even inside another. A phrase in double quotation marks must
// stand whole, and so has a space at each end, as each part of a row's text does.
function termsOf(search) {
  const parts = search.split(/["“”„]/);
  const phrases = parts.filter((_, at) => at % 2).map(folded).filter(Boolean);
  const words = parts.filter((_, at) => at % 2 === 0).flatMap((part) => part.split(/\s+/));
  return [...phrases.map((phrase) => ` ${phrase} `), ...words.map(folded).filter(Boolean)];
}

function textOf(row) {
  if (!searchable.has(row)) {
    const parts = [...row.querySelectorAll(".text")].map((part) => part.textContent);
    searchable.set(row, [...parts, ...row.dataset.filled.split("|")].map((part) => ` ${folded(part)} `).join("|"));
  }
  return searchable.get(row);
}

function passes(row, view) {
  if (["operation", "kind", "depth"].some((by) => view[by] && row.dataset[by] !== view[by])) {
    return false;
  }
  const causes = row.dataset.causes.split("|");
  const made = view.system ? [causes[view.system]] : causes;
  if (view.cause && !made.some((cause) => cause && [cause, "error"].includes(view.cause))) {
    return false;
  }
  if (!view.compare) return true;
  if (view.compare === "disagree") return "disagree" in row.dataset;
  return causes.every((cause, system) => !cause === (view.compare === `only-${system}`));
}

function show() {
  const wanted = address();
  const { words, shown, ignored, clear } = form.elements;
  if (words.value !== (wanted.get("words") ?? "")) words.value = wanted.get("words") ?? "";
  const terms = termsOf(words.value);
  // The page opens on the errors. A link to a row, or to a search alone, shows all that it names.
  const namesRows = (terms.length || wanted.has("open")) && !wanted.get("system");
  if (!wanted.has("cause") && !namesRows) wanted.set("cause", "error");
  const unknown = [...wanted].filter(([name]) => !isKnown(name));
  for (const select of selects) {
    select.value = wanted.get(select.name) ?? "";
    if (select.selectedIndex < 0) {
      unknown.push([select.name, wanted.get(select.name)]);
      select.value = "";
    }
  }
  for (const number of openRows()) if (!document.getElementById(`row-${number}`)) unknown.push(["open", number]);
  ignored.value = unknown.length ? `This audit has no ${unknown.map((pair) => pair.join("=")).join(" or ")}, so the link's filter is ignored.` : "";
  const view = Object.fromEntries(selects.map((select) => [select.name, select.value]));
  const open = new Set(openRows());
  let [matching, visible] = [0, 0];
  for (const row of rows) {
    const matches = terms.every((term) => textOf(row).includes(term));
    row.hidden = !(matches && passes(row, view));
    row.open = open.has(numberOf(row));
    matching += matches;
    visible += !row.hidden;
  }
  const hidden = terms.length ? matching - visible : 0;
  shown.value = `${visible} of ${rows.length} rows`;
  if (hidden) shown.value += `. The filters hide ${hidden} more that match the search`;
  clear.hidden = !hidden;
  for (const table of tables) sort(table, Number(wanted.get(sortName(table))));
}

function go(changes, replacing = false) {
  const wanted = address();
  // Typing or opening a row must not change which causes are shown.
  if (changes.words || changes.open) wanted.set("cause", form.elements.cause.value);
  for (const [name, value] of Object.entries(changes)) {
    if (value || (name === "cause" && value === "")) wanted.set(name, value);
    else wanted.delete(name);
  }
  history[replacing ? "replaceState" : "pushState"]({}, "", `#${wanted}`);
  show();
}

function toRows() {
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
}

function toOpenRow() {
  const row = document.getElementById(`row-${openRows().at(-1)}`);
  if (!row || row.hidden) return toRows();
  row.querySelector("summary").focus({ preventScroll: true });
  row.scrollIntoView();
}

const sortName = (table) => `sort-${table.closest("section").id}`;

// Columns count from 1, and a negative one is sorted downwards.
function sort(table, column) {
  const header = table.tHead.rows[0].cells[Math.abs(column) - 1];
  for (const other of table.querySelectorAll("[aria-sort]")) other.removeAttribute("aria-sort");
  header?.setAttribute("aria-sort", column > 0 ? "ascending" : "descending");
  const order = (one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[header.cellIndex]);
    const byName = a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    return Math.sign(column) * ("value" in a.dataset ? a.dataset.value - b.dataset.value : byName);
  };
  const sorted = header ? [...unsorted.get(table)].sort(order) : unsorted.get(table);
  if (sorted.some((row, at) => row !== table.tBodies[0].rows[at])) table.tBodies[0].append(...sorted);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  // One search is one step back, however many keys it took.
  const isRetyped = target.name === "words" && address().has("words");
  go({ [target.name]: target.value, open: "" }, isRetyped);
  heading.scrollIntoView();
});
form.elements.restart.addEventListener("click", () => {
  go({ ...noFilters, words: "", open: "" });
  heading.scrollIntoView();
});
form.elements.clear.addEventListener("click", () => {
  go(Object.fromEntries(selects.map((select) => [select.name, ""])));
  form.elements.words.focus();
});
document.addEventListener("click", (event) => {
  const target = event.target.closest("summary, thead button, [data-filter], #skip");
  if (!target) return;
  event.preventDefault();
  if (target.matches("summary")) {
    const row = target.parentElement;
    const others = openRows().filter((number) => number !== numberOf(row));
    go({ open: [...others, ...(row.open ? [] : [numberOf(row)])].join(",") }, true);
  } else if (target.matches("thead button")) {
    const [name, column] = [sortName(target.closest("table")), target.parentElement.cellIndex + 1];
    go({ [name]: Number(address().get(name)) === column ? -column : column }, true);
  } else {
    // A table counts all the rows, so its filter takes the place of any other.
    const { filter } = target.dataset;
    if (filter) go({ ...noFilters, words: "", open: "", [filter]: target.value });
    toRows();
  }
});
addEventListener("popstate", (event) => {
  show();
  if (!event.state) enter();  // A link that was pasted. The browser restores a view of our own.
});

// Whatever takes the focus is scrolled clear of the bar.
function measureBar() {
  const height = getComputedStyle(bar).position === "sticky" ? bar.offsetHeight + 8 : 0;
  document.documentElement.style.setProperty("--bar", `${height}px`);
}
new ResizeObserver(measureBar).observe(bar);

function enter() {
  if ([...address().keys()].some((name) => !name.startsWith("sort-"))) toOpenRow();
}

show();
measureBar();
enter();
