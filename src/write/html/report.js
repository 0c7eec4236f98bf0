// The function table: sorting, searching, switching metrics and opening rows.
// Names go into the page as text nodes alone.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const { runs, metrics, rows } = JSON.parse(byId("data").textContent);
  const [STATUS, SIGNIFICANT, VALUES, DELTAS, SYMBOLS] = [0, 1, 2, 3, 4];
  const NAME = -1;
  const PAGE = 40;
  const hasFastest = rows.some((row) => row.fastest);
  const opened = new Set();
  const view = {
    metric: Math.max(0, metrics.findIndex((metric) => metric.shown)),
    column: null,
    descending: true,
    shown: PAGE,
  };

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children);
    return node;
  }

  const formats = metrics.map(({ places }) =>
    ["auto", "exceptZero"].map((signDisplay) =>
      new Intl.NumberFormat("en-US", {
        minimumFractionDigits: places,
        maximumFractionDigits: places,
        signDisplay,
      })));

  const figure = (row, run, kind, metric) => row.cells[run][kind]?.[metric] ?? null;
  const showsChange = (run) => run > 0 && !byId("absolute").checked;

  function valueText(row, run, metric) {
    const value = figure(row, run, VALUES, metric);
    if (value !== null) return formats[metric][0].format(value);
    return row.cells[run][STATUS] === "unknown" ? "?" : "\u2013";
  }

  function changeText(row, run, metric) {
    const cell = row.cells[run];
    const delta = figure(row, run, DELTAS, metric);
    const status = cell[STATUS] === "unknown" ? "" : cell[STATUS];
    if (delta === null) {
      const measured = figure(row, run, VALUES, metric) !== null;
      return measured ? `${status || "="} ${valueText(row, run, metric)}` : status || valueText(row, run, metric);
    }
    const mark = cell[SIGNIFICANT] && metrics[metric].cost ? " *" : "";
    return `${status} ${formats[metric][1].format(delta)}${mark}`.trim();
  }

  function runCell(row, run, largest) {
    const text = (showsChange(run) ? changeText : valueText)(row, run, view.metric);
    const cell = element("td", row.folded ? "number quiet" : "number", text);
    const badness = figure(row, run, DELTAS, view.metric) * metrics[view.metric].worse;
    // The runtimes never match function by function, so only their sums are coloured.
    if (badness && !row.folded) {
      cell.classList.add(badness > 0 ? "worse" : "better");
      cell.style.setProperty("--strength", (0.42 * Math.sqrt(Math.abs(badness) / largest)).toFixed(3));
    }
    return cell;
  }

  function detailRow(row) {
    const head = element("tr", "", element("th", ""), ...runs.map((run) => element("th", "number", run)));
    const lines = metrics.map(({ title }, metric) =>
      element("tr", "", element("td", "quiet", title),
        ...runs.map((_, run) => element("td", "number", valueText(row, run, metric)))));
    const users = row.symbols.map(() => []);
    row.cells.forEach((cell, run) => cell[SYMBOLS]?.forEach((symbol) => users[symbol].push(runs[run])));
    const facts = [row.source, row.module, row.category].filter(Boolean).join(" \u00b7 ");
    const cell = element("td", "",
      element("p", "", element("strong", "", row.name), " ", facts),
      element("table", "", head, ...lines));
    row.symbols.forEach((symbol, index) =>
      cell.append(element("p", "", element("code", "", symbol), " in ", users[index].join(", "))));
    cell.colSpan = runs.length + 2 + hasFastest;
    return element("tr", "detail", cell);
  }

  function tableRow(row, largest) {
    const button = element("button", "", row.name);
    button.title = row.name;
    button.setAttribute("aria-expanded", opened.has(row));
    const line = element("tr", "row", element("td", "name", button),
      element("td", "quiet where", row.source || row.module),
      ...runs.map((_, run) => runCell(row, run, largest)));
    if (hasFastest) {
      const cell = element("td", row.clear ? "" : "quiet", row.fastest ? row.fastest + (row.clear ? "" : " ~") : "");
      if (row.fastest && !row.clear) cell.title = "The lead is too close to call";
      line.append(cell);
    }
    line.addEventListener("click", () => {
      if (opened.delete(row)) line.nextSibling.remove();
      else if (opened.add(row)) line.after(detailRow(row));
      button.setAttribute("aria-expanded", opened.has(row));
    });
    return opened.has(row) ? [line, detailRow(row)] : [line];
  }

  function heading(title, className, column) {
    const cell = element("th", className, element("button", "", title));
    if (view.column === column) cell.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
    cell.addEventListener("click", () => {
      view.descending = view.column === column ? !view.descending : column !== NAME;
      view.column = column;
      render();
      byId("table").querySelector("[aria-sort] button").focus();
    });
    return cell;
  }

  function sortKey(row) {
    if (view.column === null) return row.weight;
    if (view.column === NAME) return row.name.toLowerCase();
    return figure(row, view.column, showsChange(view.column) ? DELTAS : VALUES, view.metric);
  }

  // Rows with no figure come last in either direction.
  function compare([a], [b]) {
    if (a === null || b === null) return (a === null) - (b === null);
    return ((a > b) - (a < b)) * (view.descending ? -1 : 1);
  }

  function matchingRows() {
    const query = byId("search").value.trim().toLowerCase();
    return rows.filter((row) => {
      if (!query) return true;
      row.words ??= [row.name, row.source, row.module, row.category, ...row.symbols].join("\n").toLowerCase();
      return row.words.includes(query);
    });
  }

  function largestChange() {
    let largest = 0;
    for (const row of rows.filter(({ folded }) => !folded)) {
      for (const cell of row.cells) largest = Math.max(largest, Math.abs(cell[DELTAS]?.[view.metric] ?? 0));
    }
    return largest;
  }

  function render() {
    const sorted = matchingRows().map((row) => [sortKey(row), row]).sort(compare);
    const largest = (metrics[view.metric].largest ??= largestChange());
    const head = element("tr", "", heading("Name", "name", NAME), element("th", "", "Where"),
      ...runs.map((run, index) => heading(run, "number", index)));
    if (hasFastest) head.append(element("th", "", "Fastest"));
    const body = element("tbody", "");
    for (const [, row] of sorted.slice(0, view.shown)) body.append(...tableRow(row, largest));
    byId("table").replaceChildren(element("thead", "", head), body);
    byId("count").textContent = `${Math.min(view.shown, sorted.length)} of ${sorted.length} rows`;
    byId("more").hidden = sorted.length <= view.shown;
  }

  function on(id, type, update) {
    byId(id).addEventListener(type, () => {
      update();
      render();
    });
  }

  metrics.forEach(({ title }, index) => byId("metric").add(new Option(title, index)));
  byId("metric").value = view.metric;
  on("metric", "change", () => (view.metric = Number(byId("metric").value)));
  on("search", "input", () => (view.shown = PAGE));
  on("absolute", "change", () => {});
  on("more", "click", () => (view.shown *= 3));
  addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
  document.querySelector(".controls").hidden = false;
  render();
})();
