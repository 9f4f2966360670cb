// What a reload keeps. It stays in this tab, and goes when the tab is closed.

export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The storage is full or switched off. The page works on without it.
  }
}

export function keepField(field) {
  field.value = recall(field.id) ?? field.value;
  field.addEventListener("input", () => remember(field.id, field.value));
}

export function setField(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input"));
}

// Gives a function that changes fields, as [field, value] pairs, in a way that `button` undoes.
// Typing in one of `fields` ends the undoing, which would otherwise lose what was typed.
export function undoable(button, fields) {
  const history = [];
  for (const field of fields) {
    field.addEventListener("input", (event) => {
      if (!event.isTrusted) return;
      history.length = 0;
      button.disabled = true;
    });
  }
  button.addEventListener("click", () => {
    const earlier = history.pop();
    for (const [field, value] of earlier) setField(field, value);
    button.disabled = !history.length;
    if (button.disabled) earlier[0][0].focus();
  });
  return (...changes) => {
    history.push(changes.map(([field]) => [field, field.value]));
    button.disabled = false;
    for (const [field, value] of changes) setField(field, value);
  };
}
