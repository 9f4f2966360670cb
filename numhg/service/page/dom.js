// Building the page. Text only ever becomes text nodes, so a story's markup stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const note = (text, className = "note") => element("p", { className }, text);

// The second half of a double click is ignored, since another button may have moved under it.
export function button(label, act, properties = {}) {
  const onclick = (event) => event.detail <= 1 && act(event);
  return element("button", { type: "button", onclick, ...properties }, label);
}

// The service counts characters, where JavaScript counts an emoji as two.
export const charactersOf = (text) => Array.from(text);

// Returns `text`, with each span in it replaced by what `wrap` makes of it. Overlapping ones are left out.
export function withSpans(text, spans, wrap) {
  const characters = charactersOf(text);
  const parts = [];
  let done = 0;
  for (const span of [...spans].sort((one, other) => one.start - other.start)) {
    if (span.start < done) continue;
    const inside = characters.slice(span.start, span.end).join("");
    parts.push(characters.slice(done, span.start).join(""), wrap(inside, span));
    done = span.end;
  }
  return [...parts, characters.slice(done).join("")];
}

export const overlaps = (one, other) => one.start < other.end && other.start < one.end;

// Gives `parent` these children. One that it has already is not moved, and so keeps its focus.
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const old of [...parent.children]) if (!wanted.has(old)) old.remove();
  children.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null));
}

// Scrolls `frame` until `inside` is in its middle. The page itself stays where it is.
export function scrollWithin(frame, inside) {
  if (!inside) return;
  const [outer, inner] = [frame, inside].map((node) => node.getBoundingClientRect());
  frame.scrollBy(inner.left - outer.left - (outer.width - inner.width) / 2, inner.top - outer.top - (outer.height - inner.height) / 2);
}

export const reveal = (node) => node.scrollIntoView({ block: "nearest" });

// Sends the files that are dropped on `area`, or chosen in `input`, to `take`.
export function onFiles(input, area, take) {
  input.addEventListener("change", () => {
    if (input.files.length) take([...input.files]);
    input.value = "";
  });
  area.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.stopPropagation();
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

// Makes `control` copy the text of `field`. Over plain HTTP a browser forbids that, so the text is selected.
export function copyButton(control, field) {
  control.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(field.value);
      control.textContent = "Copied";
    } catch {
      field.focus();
      field.select();
      control.textContent = "Selected: now copy it";
    }
    setTimeout(() => (control.textContent = "Copy"), 2500);
  });
}
