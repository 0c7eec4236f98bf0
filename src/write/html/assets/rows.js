// Builds the table's rows. A `sheet` says what they show:
//   changes, metric, showsValues   the figures
//   columns, hasFastest            the columns; a printed table is several sheets
//   largest, longest               the change with the darkest colour, and the value with a full bar
const showsChange = (sheet, column) => "baseline" in column && !sheet.showsValues;

function figureCell(sheet, row, column) {
  const figures = figuresOf(sheet.changes, row, column.run, sheet.metric);
  const text = (showsChange(sheet, column) ? changeText : valueText)(figures, sheet.metric);
  const cell = element("td", "number", text, ...(row.facts ? hotspotFacts(row, column.run) : []));
  if (!showsChange(sheet, column) && row.kind !== "total" && sheet.longest) {
    cell.classList.add("sized");
    cell.style.setProperty("--share", Math.min(1, figures.value / sheet.longest));
  }
  // Different runtimes never match function by function, so only their sums are coloured.
  if (!row.holder?.kind && row.kind !== "total") shade(cell, figures.delta, sheet.metric, sheet.largest);
  return cell;
}

function fastestCell(row) {
  if (row.fastest === undefined) return element("td", "fastest");
  const name = nameElement("span", data.runs[row.fastest]);
  if (!row.hasClearLead) name.lastChild.replaceWith("\u00a0~");
  return element("td", row.hasClearLead ? "fastest" : "fastest quiet", name);
}

function tableRow(sheet, className, depth, heading, cells, fastest = element("td", "fastest")) {
  const line = element("tr", className, heading, ...cells, ...(sheet.hasFastest ? [fastest] : []));
  line.style.setProperty("--depth", depth);
  return line;
}

function headingCell(...children) {
  const cell = element("th", "label", ...children);
  cell.scope = "row";
  return cell;
}

function mainRow(sheet, row, isOpen) {
  const opens = !isSum(row) || row.children.length > 0;
  const name = nameElement(opens ? "button" : "span", row);
  name.className = "name";
  if (opens) name.setAttribute("aria-expanded", isOpen);
  const heading = headingCell(name, element("span", "where", whereText(row)));
  const quote = row.facts && !isOpen ? distinctQuotes(sheet, row).at(-1) : null;
  if (quote) heading.append(element("code", "excerpt", quote.text.trim().split("\n")[0]));
  const cells = sheet.columns.map((column) => figureCell(sheet, row, column));
  const line = tableRow(sheet, isSum(row) ? `sum ${row.kind}` : "row", row.depth, heading, cells, fastestCell(row));
  line.classList.toggle("nested", Boolean(row.holder));
  if (!sheet.isPrinted) line.id = `row-${row.index}`;
  if (opens) line.dataset.index = row.index;
  return line;
}

// Returns a line with one fact about a row in each run, unless no run has it.
function factRow(sheet, row, title, factOf) {
  const texts = sheet.columns.map(({ run }) => factOf(run));
  if (texts.every((text) => text === ABSENT)) return [];
  const cells = texts.map((text) => element("td", "number", text));
  return [tableRow(sheet, "detail", row.depth + 1, headingCell(title), cells)];
}

function proseRow(sheet, row, ...paragraphs) {
  const cell = element("td", "", element("div", "prose", ...paragraphs));
  cell.colSpan = 1 + sheet.columns.length + sheet.hasFastest;
  const line = element("tr", "detail", cell);
  line.style.setProperty("--depth", row.depth + 1);
  return line;
}

function groupTitle(sheet, row, title) {
  const line = proseRow(sheet, row, element("h3", "", title));
  line.classList.add("group");
  return line;
}

// This line opens a function: its whole name, where it is, and a link to the flame graph.
function summaryRow(sheet, row) {
  const facts = [row.within, row.source, row.module, row.category].filter(Boolean).join(" \u00b7 ");
  const paths = row.isInFlame ? [" \u00b7 ", linkTo({ find: row.name, zoom: "", up: "", at: "flame" }, "find it in the flame graph")] : [];
  return proseRow(sheet, row, element("p", "", element("strong", "", row.name), " ", facts, ...paths));
}

function neighbourFigures(costs, { run, baseline }) {
  const [value, before] = [costs[run], costs[baseline] ?? null];
  const isUnknown = [run, baseline].some((side) => costs[side] === null && !data.runs[side].hasAllPaths);
  if (isUnknown || (value === null && before === null)) return { value, delta: null, status: "", isUnknown };
  return { value, delta: value - before, status: (before === null && "new") || (value === null && "gone") || "" };
}

// Lists a function's callers or callees, each with the cost that passes through it.
function neighbourRows(sheet, row, key, title) {
  if (!row[key]?.length || sheet.metric !== costMetric) return [];
  const lines = row[key].map((neighbour) => {
    const other = data.rows[neighbour.row];
    const cells = sheet.columns.map((column) => {
      const figures = neighbourFigures(neighbour.costs, column);
      return element("td", "number", (showsChange(sheet, column) ? changeText : valueText)(figures, costMetric));
    });
    const name = nameElement("span", other ?? neighbour);
    const isLinked = other && other.index in sheet.changes.rows;
    return tableRow(sheet, `detail ${key}`, row.depth + 1, headingCell(isLinked ? rowLink(other, name) : name), cells);
  });
  return [groupTitle(sheet, row, title), ...lines];
}

function symbolText([name, ...runs]) {
  const users = runs.length === data.runs.length ? "every build" : runs.map((run) => labelOf(data.runs[run])).join(", ");
  return element("p", "", element("code", "", name), ` in ${users}`);
}

// These lines close an open row: a loop's code and features, its other metrics, and its symbols.
function detailRows(sheet, row) {
  const featureText = (run, index) => row.facts[run][2 + index]?.toFixed(2).replace(/\.?0+$/, "") ?? ABSENT;
  const features = (row.facts ? data.features : []).flatMap((title, index) =>
    row.facts.some((facts) => facts[2 + index]) ? factRow(sheet, row, title, (run) => featureText(run, index)) : []);
  const metrics = data.metrics.flatMap(({ title }, metric) =>
    factRow(sheet, row, title, (run) => valueText(figuresOf(sheet.changes, row, run, metric), metric)));
  const code = row.facts ? codeOf(sheet, row) : [];
  const symbols = (row.symbols ?? []).map(symbolText);
  return [
    ...(code.length ? [proseRow(sheet, row, ...code)] : []),
    groupTitle(sheet, row, "Values in each build"), ...features, ...metrics,
    ...(symbols.length ? [groupTitle(sheet, row, "Symbols"), proseRow(sheet, row, ...symbols)] : []),
  ];
}

// Returns the whole less the parts that are listed, so that each column adds up; or nothing if that is 0.
function restRows(sheet, whole, listed, title) {
  const texts = sheet.columns.map((column) => {
    const isChange = showsChange(sheet, column);
    const figure = (row) => figuresOf(sheet.changes, row, column.run, sheet.metric)[isChange ? "delta" : "value"];
    const rest = listed.reduce((left, row) => left - figure(row), figure(whole) ?? 0);
    // Medians can add up to more than their whole, and what they leave is then no cost.
    return figureText(isChange ? rest : Math.max(0, rest), sheet.metric, isChange);
  });
  if (!texts.some((text) => /[1-9]/.test(text))) return [];
  const cells = texts.map((text) => element("td", "number", text));
  const depth = whole.kind === "total" ? 0 : whole.depth + 1;
  return [tableRow(sheet, depth ? "sum remainder nested" : "sum remainder", depth, headingCell(title), cells)];
}

function titleRow(sheet, sort) {
  const title = (className, key, button, ...more) => {
    const cell = element("th", className, button, ...more);
    cell.scope = "col";
    cell.dataset.sort = key;
    if (!sheet.isPrinted) cell.id = `title-${key}`;
    if (sort.key === key) cell.setAttribute("aria-sort", sort.isDescending ? "descending" : "ascending");
    return cell;
  };
  const baselines = new Set(sheet.changes.columns.map(({ baseline }) => baseline));
  const runs = sheet.columns.map(({ run }) =>
    title(baselines.has(run) ? "number is-baseline" : "number", String(run), nameElement("button", data.runs[run])));
  const name = title("label", "name", element("button", "", "Name"));
  return tableRow(sheet, "", 0, name, runs, element("th", "fastest", "Fastest"));
}

function captionText(sheet) {
  const baselines = new Set(sheet.changes.columns.flatMap(({ baseline }) => baseline ?? []));
  const { title } = data.metrics[sheet.metric];
  if (sheet.showsValues || !baselines.size) return `${title}.`;
  if (baselines.size > 1) return `${title}: each baseline's value, and beside it the change from it.`;
  return `${title}: the value in ${data.runs[[...baselines][0]].name}, and the change from it in the others.`;
}

// Explains the colours, and those marks that the table has.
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
