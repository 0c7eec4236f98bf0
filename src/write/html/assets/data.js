// Reads the figures that data.c wrote. All scripts share one scope, and they put a user's text into
// the page only as text nodes. A list "by run" is in the order of `data.runs`, and a "text" is an
// index into `data.texts`.
//
// Each of `data.rows` has a name, a shorter label if the name is long, and some of these members:
//   kind     "runtime", "loop", "line", "remainder" or "total"; a function has no kind
//   parent   the index of the row that it is a part of
//   values   by run: a value for each metric, or none if the run lacks the row
//   symbols  by run: the texts of the symbols that the row joins
//   facts    by run, for a loop or line: [position, text, ...a value for each of `data.features`]
//   callers, callees   {row or name, costs by run} for each caller or callee
//
// Each of `data.views` has the figures that depend on the choice of baseline:
//   changes  by row and then by run. A remainder or the total has [value, change] in the cost metric.
//            Any other row has [status, is significant, ...a change for each metric], or UNKNOWN, or 0
//            if the run is not compared or neither it nor its baseline has the row.
//   loops    {row, run, lines}, where a line has [number, cost, text, listing] or null, first for the
//            baseline and then for the run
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
  row.parent = data.rows[row.parent];
  row.parent?.children.push(row);
  row.depth = row.parent ? row.parent.depth + 1 : 0;
});

const currentView = () => data.views[byId("baseline")?.selectedIndex ?? 0];
const textOf = (index) => data.texts[index] ?? "";

// Returns a row's value and change in one run, with null for a figure that is absent.
function figuresOf(view, row, run, metric) {
  const change = view.changes[row.index][run];
  if (isSum(row)) {
    const [value, delta] = metric === costMetric ? change : [null, null];
    return { value, delta, status: "" };
  }
  const value = row.values[run][metric] ?? null;
  if (!Array.isArray(change)) return { value, delta: null, status: "", isUnknown: change === UNKNOWN };
  const isSignificant = Boolean(change[1]) && metric === costMetric;
  return { value, delta: change[2 + metric], status: change[0], isSignificant };
}

const symbolsOf = (row) => [...new Set(row.symbols?.flat())];

function searchText(row) {
  row.searchText ??= [row.name, row.source, row.module, row.category, ...symbolsOf(row).map(textOf)].join("\n").toLowerCase();
  return row.searchText;
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}
