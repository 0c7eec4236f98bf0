// Reads the figures that table_data.c wrote. All scripts share one scope, and they put users' text
// into the page as text nodes alone. "By run" means in the order of `data.runs`.
//
// #data has the rows. Each has a name, a label if the name is long, and may have:
//   kind     "runtime", "loop", "line", "remainder" or "total"; a function has none
//   parent   the index of the row that it is a part of
//   values   by run: a value for each metric, or 0 if the run lacks the row
//   symbols  [name, ...runs] for each
//   facts    of a loop or line, by run: [source, text, ...a value for each of `data.features`]
//   callers, callees   {row or name, costs by run} for each
// A text, such as a line of source or a listing of instructions, is an index into `data.texts`.
//
// .changes, in the view, has what depends on the baseline:
//   rows     each row's changes under its index, by run. A sum has [value, change] in the cost
//            metric. Others have [status, is significant, ...a change for each metric], or UNKNOWN,
//            or 0 for no change.
//   loops    {row, run, lines}; a line has [number, cost, text, listing] or null for each side
const UNKNOWN = 1;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const costMetric = data.metrics.findIndex((metric) => metric.isCost);
const isSum = (row) => row.kind === "remainder" || row.kind === "total";
const isHotspot = (row) => row.kind === "loop" || row.kind === "line";
const labelOf = (named) => named.label ?? named.name;

data.rows.forEach((row, index) => {
  row.index = index;
  row.children = [];
  row.holder = data.rows[row.parent];
  row.holder?.children.push(row);
  row.depth = row.holder ? row.holder.depth + 1 : 0;
});

function currentChanges() {
  const script = byId("view").querySelector(".changes");
  return (script.changes ??= JSON.parse(script.textContent));
}

// A figure that is absent is null.
function figuresOf(changes, row, run, metric) {
  const change = changes.rows[row.index][run];
  if (isSum(row)) {
    const [value, delta] = metric === costMetric ? change : [null, null];
    return { value, delta, status: "" };
  }
  const value = row.values[run][metric] ?? null;
  if (!Array.isArray(change)) return { value, delta: null, status: "", isUnknown: change === UNKNOWN };
  const isSignificant = Boolean(change[1]) && metric === costMetric;
  return { value, delta: change[2 + metric], status: change[0], isSignificant };
}

function searchText(row) {
  const symbols = (row.symbols ?? []).map(([name]) => name);
  row.searchText ??= [row.name, row.source, row.module, row.category, ...symbols].join("\n").toLowerCase();
  return row.searchText;
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}
