// Makes the table search, sort, switch metrics, open its rows and print.
function setUpTable() {
  const FIRST_ROWS = 40;
  const MOST_PRINTED_ROWS = 500;
  const PRINTED_COLUMNS = 6;
  const total = data.rows.at(-1);
  const topRows = data.rows.filter((row) => !row.parent && !isSum(row));
  const remainders = data.rows.filter(({ kind }) => kind === "remainder");
  const narrowScreen = matchMedia("screen and (max-width: 700px)");
  let view, opened;

  const limit = () => Number(choices.get("rows")) || FIRST_ROWS;
  const query = () => choices.get("search").trim().toLowerCase();
  const sorting = () => ({ key: choices.get("sort"), isDescending: !choices.get("ascending") });
  const isInView = (row) => row.index in view.changes;
  const matches = (row) => !query() || searchText(row).includes(query());
  const holdsMatch = (row) => isInView(row) && (matches(row) || row.children.some(holdsMatch));

  // A phone has room for two columns, so the run in focus and its baseline come first.
  function columnsInOrder() {
    const run = runInFocus(view.columns.map((column) => column.run));
    const { baseline } = view.columns.find((column) => column.run === run) ?? {};
    const isFirst = (column) => column.run === run || column.run === baseline;
    return narrowScreen.matches ? [...view.columns].sort((a, b) => isFirst(b) - isFirst(a)) : view.columns;
  }

  function largestOf(metric, key) {
    return [...topRows, ...remainders].filter(isInView).reduce((largest, row) =>
      view.columns.reduce((most, { run }) =>
        Math.max(most, Math.abs(figuresOf(view, row, run, metric)[key])), largest), 0);
  }

  function currentDisplay() {
    view = currentView();
    opened = new Set(choices.list("open").map((index) => data.rows[index]));
    const chosen = data.metrics.findIndex(({ key }) => key === choices.get("metric"));
    const metric = chosen >= 0 ? chosen : Math.max(0, data.metrics.findIndex(({ isDefault }) => isDefault));
    view.scales ??= [];
    view.scales[metric] ??= {
      largest: Math.max(largestOf(metric, "delta"), FULL_COLOUR_FROM * figuresOf(view, total, view.columns[0]?.run ?? 0, metric).value),
      longest: largestOf(metric, "value"),
    };
    return {
      view,
      metric,
      showsValues: Boolean(choices.get("values")),
      columns: columnsInOrder(),
      hasFastest: metric === costMetric && view.columns.length > 2 && topRows.some((row) => row.fastest !== undefined),
      ...view.scales[metric],
    };
  }

  // Sorts rows by the figure in the chosen column. Rows without one come last in either direction.
  function sorted(display, rows) {
    const { key, isDescending } = sorting();
    const column = display.view.columns.find(({ run }) => String(run) === key);
    if (!column && key !== "name") return rows;
    const keyOf = (row) => {
      if (!column) return row.name.toLowerCase();
      const { value, delta } = figuresOf(view, row, column.run, display.metric);
      return showsChange(display, column) ? delta ?? value : value;
    };
    const order = ([a], [b]) =>
      a === null || b === null ? (a === null) - (b === null) : ((a > b) - (a < b)) * (isDescending ? -1 : 1);
    return rows.map((row) => [keyOf(row), row]).sort(order).map(([, row]) => row);
  }

  function hotspotRows(display, row, kind, title) {
    const hotspots = sorted(display, row.children.filter((child) => child.kind === kind && isInView(child)));
    if (!hotspots.length) return [];
    const rest = display.metric === costMetric && data.hotspotsAddUp ? restRows(display, row, hotspots, "the rest") : [];
    return [groupTitle(display, row, title), ...hotspots.flatMap((hotspot) => rowAndContents(display, hotspot, true)), ...rest];
  }

  function contents(display, row) {
    if (isHotspot(row)) return [...(row.parent ? [] : [summaryRow(display, row)]), ...detailRows(display, row)];
    const callers = neighbourRows(display, row, "callers", "Its callers, with the cost of the whole call");
    if (row.kind) {
      const parts = sorted(display, row.children.filter(isInView)).flatMap((part) => rowAndContents(display, part, true));
      return [...parts, ...(display.isPrinted ? [] : callers)];
    }
    return [
      summaryRow(display, row),
      ...callers,
      ...hotspotRows(display, row, "loop", "Its loops"),
      ...hotspotRows(display, row, "line", "Its hottest lines"),
      ...neighbourRows(display, row, "callees", "What it calls"),
      ...detailRows(display, row),
    ];
  }

  // Returns a row's line, and its contents if it is open. A search opens a row to its matching parts.
  function rowAndContents(display, row, isInMatch = false) {
    if (!isInMatch && !matches(row)) {
      const isOpen = !choices.list("shut").includes(String(row.index));
      const parts = isOpen ? sorted(display, row.children.filter(holdsMatch)) : [];
      return [mainRow(display, row, isOpen), ...parts.flatMap((part) => rowAndContents(display, part))];
    }
    const isOpen = opened.has(row) || Boolean(display.isPrinted && row.kind && !isHotspot(row));
    return [mainRow(display, row, isOpen), ...(isOpen ? contents(display, row) : [])];
  }

  const isZero = (row) => view.changes[row.index].every(([value, delta]) => !value && !delta);

  // Sorts the remainders in among the rows, since one such as time off the CPU may be the largest.
  function amongRows(rows, sums) {
    const weight = (row) =>
      view.columns.reduce((most, { run }) => Math.max(most, Math.abs(figuresOf(view, row, run, costMetric).value)), 0);
    const all = [...rows];
    for (const sum of sums) {
      const size = sum.name === "everything else" ? 0 : weight(sum);
      const lighter = all.findIndex((row) => weight(row) < size);
      all.splice(lighter < 0 ? all.length : lighter, 0, sum);
    }
    return all;
  }

  // Tells whether any of a row's values rounds to more than zero. Rows with no such value are hidden
  // until the reader searches or presses "Show more", unless that would hide every row.
  const hasFigure = (display, row) => display.columns.some(({ run }) =>
    /[1-9]/.test(figureText(figuresOf(view, row, run, display.metric).value ?? 0, display.metric)));

  // Fills a table with the first `most` rows that match the search, and any open ones that match.
  // Returns how many rows it listed, and how many match.
  function fill(table, display, most) {
    const found = sorted(display, topRows.filter(holdsMatch));
    const hasSums = display.metric === costMetric;
    const sums = remainders.filter((row) =>
      holdsMatch(row) && (query() || row.children.length || (hasSums && !isZero(row))));
    const hidesZeros = !query() && !choices.get("rows") && found.some((row) => hasFigure(display, row));
    const listed = found.filter((row, position) =>
      opened.has(row) || (position < most && (!hidesZeros || hasFigure(display, row))));
    const body = element("tbody");
    for (const row of sorted(display, amongRows(listed, sums))) {
      for (const line of rowAndContents(display, row)) body.append(line);
    }
    if (hasSums && data.addsUp && !query() && listed.length < topRows.length) {
      body.append(...restRows(display, total, [...listed, ...sums], plural(topRows.length - listed.length, "more row")));
    }
    if (!body.rows.length) body.append(proseRow(display, total, element("p", "", `Nothing matches \u201c${query()}\u201d.`)));
    const foot = element("tfoot", "", ...(hasSums && isInView(total) ? [mainRow(display, total)] : []));
    table.replaceChildren(element("thead", "", titleRow(display, sorting())), body, foot);
    const matchingSums = query() ? sums.length : 0;
    return { listed: listed.length + matchingSums, found: found.length + matchingSums };
  }

  function describe(display, table, { listed, found }) {
    byId("count").textContent = found ? `${listed} of ${plural(found, "row")}` : "No match";
    const notes = [captionText(display)];
    if (display.isPrinted && query()) notes.push(`Only rows that match "${query()}".`);
    if (display.isPrinted && found > listed) notes.push(`The first ${listed} of ${found} rows are printed.`);
    if (display.metric === costMetric && (query() || !data.addsUp)) notes.push("The total is of the whole program.");
    byId("table-caption").textContent = notes.join(" ");
    byId("key").replaceChildren(...keyItems(table));
  }

  // Rendering replaces every row, so the keyboard focus has to be put back afterwards.
  function render() {
    const display = currentDisplay();
    const focused = byId("table").contains(document.activeElement) && document.activeElement.closest("[id]").id;
    const counts = fill(byId("table"), display, limit());
    describe(display, byId("table"), counts);
    byId("metric").value = data.metrics[display.metric].key;
    byId("more").hidden = counts.listed === counts.found;
    byId("partial").hidden = topRows.every(isInView);
    byId("frame").style.scrollPaddingLeft = `${byId("table").querySelector(".label").offsetWidth}px`;
    const again = focused && byId(focused);
    if (again) (again.matches("select") ? again : again.querySelector("button"))?.focus({ preventScroll: true });
  }

  // Paper cannot scroll, so a printout gets more rows, and its columns are split over several tables.
  function renderForPrint() {
    const whole = { ...currentDisplay(), isPrinted: true };
    const blocks = Math.ceil(whole.columns.length / PRINTED_COLUMNS);
    const width = Math.ceil(whole.columns.length / blocks);
    const most = Math.max(limit(), MOST_PRINTED_ROWS);
    let counts;
    for (let block = 0; block < blocks; block++) {
      const table = element("table", "rows");
      const columns = whole.columns.slice(block * width, (block + 1) * width);
      counts = fill(table, { ...whole, columns, hasFastest: whole.hasFastest && block === blocks - 1 }, most);
      table.style.setProperty("--columns", columns.length);
      table.querySelector("thead .label").textContent = data.metrics[whole.metric].title;
      byId("printed").append(table);
    }
    describe(whole, byId("printed"), counts);
  }

  function onTableClick({ target }) {
    const title = target.closest("[data-sort]");
    const line = target.closest("[data-index]");
    if (title) {
      const { sort } = title.dataset;
      const isAscending = sorting().key === sort ? sorting().isDescending : sort === "name";
      choices.set({ sort, ascending: isAscending ? "1" : "" });
    } else if (line) {
      const { index } = line.dataset;
      const wasOpen = line.querySelector("button").getAttribute("aria-expanded") === "true";
      let isInMatch = false;
      for (let row = data.rows[index]; row; row = row.parent) isInMatch ||= matches(row);
      if (isInMatch) choices.set({ open: choices.listWith("open", index, !wasOpen), at: "" });
      else choices.set({ shut: choices.listWith("shut", index, wasOpen) });
    }
  }

  function showMore() {
    const shown = () => [...byId("table").querySelectorAll(".row:not(.nested)")];
    const before = new Set(shown().map(({ id }) => id));
    choices.set({ rows: 3 * limit() });
    shown().find(({ id }) => !before.has(id))?.querySelector("button").focus();
  }

  for (const { title, key } of data.metrics) byId("metric").add(new Option(title, key));
  byId("absolute").parentNode.hidden = data.runs.length === 1;
  bindControl(byId("metric"), "metric");
  bindControl(byId("search"), "search", { shut: "" });
  bindControl(byId("absolute"), "values");
  byId("search").form.addEventListener("submit", (event) => event.preventDefault());
  byId("table").addEventListener("click", onTableClick);
  byId("more").addEventListener("click", showMore);
  narrowScreen.addEventListener("change", render);
  onPrint((isPrinting) => {
    byId("printed").replaceChildren();
    (isPrinting ? renderForPrint : render)();
  });
  byId("explorer").hidden = false;
  choices.watch(["baseline", "show", "metric", "search", "values", "sort", "ascending", "rows", "open", "shut"], render);
}
