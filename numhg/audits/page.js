// The address holds the view. A control changes the address, and `show` draws from that alone.
const form = document.getElementById("filters");
const bar = document.getElementById("bar");
const heading = document.getElementById("rows");
const selects = [...form.querySelectorAll("select")];
const rows = [...document.querySelectorAll("details")];
const searchable = new Map();

const address = () => new URLSearchParams(location.hash.slice(1));
const numberOf = (row) => row.id.replace("row-", "");
const openRows = () => (address().get("open") ?? "").split(",").filter(Boolean);

function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[‘’ʼ′`]/g, "'")
    .replace(/["“”„″]/g, " ")
    .replace(/[‐-―−]/g, "-")
    .toLowerCase();
}

function textOf(row) {
  if (!searchable.has(row)) {
    const parts = [...row.querySelectorAll(".text")].map((part) => part.textContent);
    searchable.set(row, folded(parts.join(" ")));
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
  const { words, shown, clear } = form.elements;
  if (words.value !== (wanted.get("words") ?? "")) words.value = wanted.get("words") ?? "";
  const terms = folded(words.value).split(/\s+/).filter(Boolean);
  // The page opens on the errors, but a search looks everywhere unless a cause was chosen.
  if (!wanted.has("cause") && (!terms.length || wanted.get("system"))) wanted.set("cause", "error");
  for (const select of selects) {
    select.value = wanted.get(select.name) ?? "";
    if (select.selectedIndex < 0) select.value = "";
  }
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
}

function go(changes, replacing = false) {
  const wanted = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value || name === "cause") wanted.set(name, value);
    else wanted.delete(name);
  }
  history[replacing ? "replaceState" : "pushState"](null, "", `#${wanted}`);
  show();
}

function toRows() {
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
}

function sort(header) {
  const table = header.closest("table");
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.querySelectorAll("[aria-sort]")) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const order = (one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[header.cellIndex]);
    const byName = a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    return direction * ("value" in a.dataset ? a.dataset.value - b.dataset.value : byName);
  };
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  // One search is one step back, however many keys it took.
  const isRetyped = target.name === "words" && address().has("words");
  go({ [target.name]: target.value, open: "" }, isRetyped);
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
    go({ open: [...others, ...(row.open ? [] : [numberOf(row)])].join(",") });
  } else if (target.matches("thead button")) {
    sort(target.parentElement);
  } else {
    if (target.dataset.filter) go({ [target.dataset.filter]: target.value, open: "" });
    toRows();
  }
});
addEventListener("popstate", show);

// Whatever takes the focus is scrolled clear of the bar.
function measureBar() {
  const height = getComputedStyle(bar).position === "sticky" ? bar.offsetHeight + 8 : 0;
  document.documentElement.style.setProperty("--bar", `${height}px`);
}
new ResizeObserver(measureBar).observe(bar);

show();
measureBar();
if (location.hash) (document.getElementById(`row-${openRows().at(-1)}`) ?? heading).scrollIntoView();
