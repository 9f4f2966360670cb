// Building the page. Text only ever becomes text nodes, so a story's markup stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, label);
}

// The service counts characters, where JavaScript counts an emoji as two.
export const charactersOf = (text) => Array.from(text);

// `text`, with each span in it replaced by what `wrap` makes of it. Overlapping ones are left out.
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

export function scrollToMark(container) {
  container.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

// Files can be chosen in `input`, or dropped on `area`.
export function onFiles(input, area, take) {
  input.addEventListener("change", () => {
    take([...input.files]);
    input.value = "";
  });
  area.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.stopPropagation();
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}
