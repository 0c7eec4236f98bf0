// Keeps all that the reader has chosen in the URL, so that Back, Reload and a copied link keep it. A
// control only changes a choice, and each part of the page watches the choices that it shows.
const choices = {
  values: new URLSearchParams(location.hash.slice(1)),
  watchers: [],

  get(key) {
    return this.values.get(key) ?? "";
  },

  list(key) {
    return this.get(key).split(".").filter(Boolean);
  },

  // Returns a list choice, such as "3.7", with `item` added if `isIn`, or else removed. Stores nothing.
  listWith(key, item, isIn) {
    const others = this.list(key).filter((other) => other !== String(item));
    return (isIn ? [...others, item] : others).join(".");
  },

  // Stores changed choices in the URL, where an empty value removes its key. With `isStep` they get an
  // entry in the browser's history, so that Back undoes them.
  set(changes, isStep = false) {
    const values = new URLSearchParams(this.values);
    for (const [key, value] of Object.entries(changes)) {
      if (value === "") values.delete(key);
      else values.set(key, value);
    }
    try {
      history[isStep ? "pushState" : "replaceState"](null, "", `#${values}`);
    } catch {
      // A sandboxed frame may not change its URL. The choice still holds while the page is open.
    }
    this.take(values);
  },

  take(values) {
    const before = this.values;
    this.values = values;
    for (const { keys, show } of this.watchers) {
      if (keys.some((key) => before.get(key) !== values.get(key))) show();
    }
  },

  // Calls `show` now, and whenever one of the keys changes.
  watch(keys, show) {
    this.watchers.push({ keys, show });
    show();
  },
};
addEventListener("hashchange", () => choices.take(new URLSearchParams(location.hash.slice(1))));

// Ties an input or a menu to a choice. Using the control also sets the choices in `alsoChanged`.
function bindControl(control, key, alsoChanged = {}) {
  const isBox = control.type === "checkbox";
  const read = () => (isBox ? "1".repeat(control.checked) : control.value);
  control.addEventListener(control.type === "search" ? "input" : "change", () =>
    choices.set({ [key]: read(), ...alsoChanged }));
  if (control.tagName === "SELECT") return;
  choices.watch([key], () => {
    if (isBox) control.checked = Boolean(choices.get(key));
    else if (control.value !== choices.get(key)) control.value = choices.get(key);
  });
}

// Returns the run that the flame graph, a loop's code and a phone's table show first.
function runInFocus(among) {
  const wanted = [choices.get("show"), ...currentView().byInterest].map(String);
  return Number(wanted.find((run) => among.map(String).includes(run)) ?? among[0]);
}

// Returns a link that changes choices. The choice `at` is the id of the element to scroll to.
function linkTo(changes, ...children) {
  const link = element("a", "", ...children);
  link.href = `#${new URLSearchParams(changes)}`;
  link.changes = changes;
  return link;
}

// Returns the choices that open a row and its parents, clear the search, and scroll to the row.
function choicesToOpen(row) {
  const open = new Set(choices.list("open"));
  for (let inner = row; inner; inner = inner.parent) open.add(String(inner.index));
  return { open: [...open].join("."), search: "", shut: "", at: `row-${row.index}` };
}

function rowLink(row, ...children) {
  const link = linkTo({ at: "functions" }, ...children);
  link.dataset.row = row.index;
  return link;
}

// Calls `listener(true)` before printing, and `listener(false)` after it.
function onPrint(listener) {
  let isPrinting = false;
  const report = (now) => now !== isPrinting && listener((isPrinting = now));
  addEventListener("beforeprint", () => report(true));
  addEventListener("afterprint", () => report(false));
  const media = matchMedia("print");
  media.addEventListener("change", () => report(media.matches));
  if (media.matches) queueMicrotask(() => report(true));
}
