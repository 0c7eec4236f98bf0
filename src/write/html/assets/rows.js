// Builds the HTML of the table's rows. Most functions take a `display`, which says what to show:
//   view, metric, showsValues   which figures the cells have
//   columns, hasFastest         which columns there are; a wide table is printed in several parts
//   largest, longest            the change with the darkest colour, and the value with a full bar
const showsChange = (display, column) => "baseline" in column && !display.showsValues;

function figureCell(display, row, column) {
  const figures = figuresOf(display.view, row, column.run, display.metric);
  const text = (showsChange(display, column) ? changeText : valueText)(figures, display.metric);
  const cell = element("td", "number", text, ...(row.facts ? hotspotFacts(row, column.run) : []));
  if (!showsChange(display, column) && row.kind !== "total" && display.longest) {
    cell.classList.add("sized");
    cell.style.setProperty("--share", Math.min(1, figures.value / display.longest));
  }
  // The parts of a runtime or a remainder are not coloured, only their sum. An OpenMP or MPI
  // runtime's functions differ between vendors.
  if (!row.parent?.kind && row.kind !== "total") shade(cell, figures.delta, display.metric, display.largest);
  return cell;
}

function fastestCell(row) {
  if (row.fastest === undefined) return element("td", "fastest");
  const name = nameElement("span", data.runs[row.fastest]);
  if (!row.isClearlyFastest) name.lastChild.replaceWith("\u00a0~");
  return element("td", row.isClearlyFastest ? "fastest" : "fastest quiet", name);
}

function tableRow(display, className, depth, heading, cells, fastest = element("td", "fastest")) {
  const line = element("tr", className, heading, ...cells, ...(display.hasFastest ? [fastest] : []));
  line.style.setProperty("--depth", depth);
  return line;
}

function headingCell(...children) {
  const cell = element("th", "label", ...children);
  cell.scope = "row";
  return cell;
}

function mainRow(display, row, isOpen) {
  const opens = !isSum(row) || row.children.length > 0;
  const name = nameElement(opens ? "button" : "span", row);
  name.className = "name";
  if (opens) name.setAttribute("aria-expanded", isOpen);
  const heading = headingCell(name, element("span", "where", whereText(row)));
  const quote = row.facts && !isOpen ? distinctQuotes(display, row).at(-1) : null;
  if (quote) heading.append(element("code", "excerpt", quote.text.trim().split("\n")[0]));
  const cells = display.columns.map((column) => figureCell(display, row, column));
  const line = tableRow(display, isSum(row) ? `sum ${row.kind}` : "row", row.depth, heading, cells, fastestCell(row));
  line.classList.toggle("nested", Boolean(row.parent));
  if (!display.isPrinted) line.id = `row-${row.index}`;
  if (opens) line.dataset.index = row.index;
  return line;
}

// Returns a line with one fact about a row in each run, unless no run has it.
function factRow(display, row, title, factOf) {
  const texts = display.columns.map(({ run }) => factOf(run));
  if (texts.every((text) => text === ABSENT)) return [];
  const cells = texts.map((text) => element("td", "number", text));
  return [tableRow(display, "detail", row.depth + 1, headingCell(title), cells)];
}

function proseRow(display, row, ...paragraphs) {
  const cell = element("td", "", element("div", "prose", ...paragraphs));
  cell.colSpan = 1 + display.columns.length + display.hasFastest;
  const line = element("tr", "detail", cell);
  line.style.setProperty("--depth", row.depth + 1);
  return line;
}

function groupTitle(display, row, title) {
  const line = proseRow(display, row, element("h3", "", title));
  line.classList.add("group");
  return line;
}

// Returns the first line of an open row: its whole name, its position, and a link to the flame graph.
function summaryRow(display, row) {
  const facts = [row.within, row.source, row.module, row.category].filter(Boolean).join(" \u00b7 ");
  const paths = row.isInFlame ? [" \u00b7 ", linkTo({ find: row.name, zoom: "", up: "", at: "flame" }, "find it in the flame graph")] : [];
  return proseRow(display, row, element("p", "", element("strong", "", row.name), " ", facts, ...paths));
}

function neighbourFigures(costs, { run, baseline }) {
  const [value, before] = [costs[run], costs[baseline] ?? null];
  const isUnknown = [run, baseline].some((side) => costs[side] === null && !data.runs[side].hasAllPaths);
  if (isUnknown || (value === null && before === null)) return { value, delta: null, status: "", isUnknown };
  return { value, delta: value - before, status: (before === null && "new") || (value === null && "gone") || "" };
}

// Lists a function's callers or callees, each with the cost that passes through it.
function neighbourRows(display, row, key, title) {
  if (!row[key]?.length || display.metric !== costMetric) return [];
  const lines = row[key].map((neighbour) => {
    const other = data.rows[neighbour.row];
    const cells = display.columns.map((column) => {
      const figures = neighbourFigures(neighbour.costs, column);
      return element("td", "number", (showsChange(display, column) ? changeText : valueText)(figures, costMetric));
    });
    const name = nameElement("span", other ?? neighbour);
    const isLinked = other && other.index in display.view.changes;
    return tableRow(display, `detail ${key}`, row.depth + 1, headingCell(isLinked ? rowLink(other, name) : name), cells);
  });
  return [groupTitle(display, row, title), ...lines];
}

function symbolText(row, symbol) {
  const runs = data.runs.filter((_, run) => row.symbols[run].includes(symbol));
  const users = runs.length === data.runs.length ? "every build" : runs.map(labelOf).join(", ");
  return element("p", "", element("code", "", textOf(symbol)), ` in ${users}`);
}

// Returns the last lines of an open row: a loop's code and features, all metrics, and the symbols.
function detailRows(display, row) {
  const featureText = (run, index) => row.facts[run][2 + index]?.toFixed(2).replace(/\.?0+$/, "") ?? ABSENT;
  const features = (row.facts ? data.features : []).flatMap((title, index) =>
    row.facts.some((facts) => facts[2 + index]) ? factRow(display, row, title, (run) => featureText(run, index)) : []);
  const metrics = data.metrics.flatMap(({ title }, metric) =>
    factRow(display, row, title, (run) => valueText(figuresOf(display.view, row, run, metric), metric)));
  const code = row.facts ? codeOf(display, row) : [];
  const symbols = symbolsOf(row).map((symbol) => symbolText(row, symbol));
  return [
    ...(code.length ? [proseRow(display, row, ...code)] : []),
    groupTitle(display, row, "Values in each build"), ...features, ...metrics,
    ...(symbols.length ? [groupTitle(display, row, "Symbols"), proseRow(display, row, ...symbols)] : []),
  ];
}

// Returns a line for what `whole` has beyond the `listed` rows, if anything, so that columns add up.
function restRows(display, whole, listed, title) {
  const texts = display.columns.map((column) => {
    const isChange = showsChange(display, column);
    const figure = (row) => figuresOf(display.view, row, column.run, display.metric)[isChange ? "delta" : "value"];
    const rest = listed.reduce((left, row) => left - figure(row), figure(whole) ?? 0);
    // The parts' medians can add up to more than the whole's, but a negative cost is not shown.
    return figureText(isChange ? rest : Math.max(0, rest), display.metric, isChange);
  });
  if (!texts.some((text) => /[1-9]/.test(text))) return [];
  const cells = texts.map((text) => element("td", "number", text));
  const depth = whole.kind === "total" ? 0 : whole.depth + 1;
  return [tableRow(display, depth ? "sum remainder nested" : "sum remainder", depth, headingCell(title), cells)];
}

function titleRow(display, sort) {
  const title = (className, key, button, ...more) => {
    const cell = element("th", className, button, ...more);
    cell.scope = "col";
    cell.dataset.sort = key;
    if (!display.isPrinted) cell.id = `title-${key}`;
    if (sort.key === key) cell.setAttribute("aria-sort", sort.isDescending ? "descending" : "ascending");
    return cell;
  };
  const baselines = new Set(display.view.columns.map(({ baseline }) => baseline));
  const runs = display.columns.map(({ run }) =>
    title(baselines.has(run) ? "number is-baseline" : "number", String(run), nameElement("button", data.runs[run])));
  const name = title("label", "name", element("button", "", "Name"));
  return tableRow(display, "", 0, name, runs, element("th", "fastest", "Fastest"));
}

function captionText(display) {
  const baselines = new Set(display.view.columns.flatMap(({ baseline }) => baseline ?? []));
  const { title } = data.metrics[display.metric];
  if (display.showsValues || !baselines.size) return `${title}.`;
  if (baselines.size > 1) return `${title}: each baseline's value, and beside it the change from it.`;
  return `${title}: the value in ${data.runs[[...baselines][0]].name}, and the change from it in the others.`;
}

// Returns the table's legend, which explains only the colours and marks that are in use.
function keyItems(table) {
  const texts = [...table.querySelectorAll("tr:not(.detail) > :is(td.number, td.fastest)")].map((cell) => cell.textContent);
  const marks = [
    [/^new/, "new", "only in this build"],
    [/^gone/, "gone", "only in the baseline"],
    [/ \*/, "*", "stands out from the repeats"],
    [/^=/, "=", "a value: its change is not known"],
    [/^\u2013/, ABSENT, "absent or not measured"],
    [/^\?/, "?", "one build does not list it, but may have it"],
    [/\u00a0~$/, "~", "the lead is too close to call"],
  ].filter(([pattern]) => texts.some((text) => pattern.test(text)));
  const colours = table.querySelector(".better, .worse") ? ["better", "worse"] : [];
  return [
    ...colours.map((kind) => element("span", "", element("span", `swatch ${kind}`), `${kind} than the baseline`)),
    ...marks.map(([, mark, meaning]) => element("span", "", element("b", "", mark), meaning)),
  ];
}
