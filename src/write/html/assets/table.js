// Makes the table search, sort, switch metrics, open its rows and print.
function setUpTable() {
  const FIRST_ROWS = 40;
  const MOST_PRINTED_ROWS = 500;
  const PRINTED_COLUMNS = 6;
  const total = data.rows.at(-1);
  const tops = data.rows.filter((row) => !row.holder && !isSum(row));
  const remainders = data.rows.filter(({ kind }) => kind === "remainder");
  const narrowScreen = matchMedia("screen and (max-width: 700px)");
  let changes, opened;

  const limit = () => Number(choices.get("rows")) || FIRST_ROWS;
  const query = () => choices.get("search").trim().toLowerCase();
  const sorting = () => ({ key: choices.get("sort"), isDescending: !choices.get("ascending") });
  const isInView = (row) => row.index in changes.rows;
  const matches = (row) => !query() || searchText(row).includes(query());
  const holdsMatch = (row) => isInView(row) && (matches(row) || row.children.some(holdsMatch));

  // A phone has room for two columns, so the run in focus and its baseline come first.
  function columnsInOrder() {
    const run = runInFocus(changes.columns.map((column) => column.run));
    const { baseline } = changes.columns.find((column) => column.run === run) ?? {};
    const isFirst = (column) => column.run === run || column.run === baseline;
    return narrowScreen.matches ? [...changes.columns].sort((a, b) => isFirst(b) - isFirst(a)) : changes.columns;
  }

  function largestOf(metric, key) {
    return [...tops, ...remainders].filter(isInView).reduce((largest, row) =>
      changes.columns.reduce((most, { run }) =>
        Math.max(most, Math.abs(figuresOf(changes, row, run, metric)[key])), largest), 0);
  }

  function currentSheet() {
    changes = currentChanges();
    opened = new Set(choices.list("open").map((index) => data.rows[index]));
    const chosen = data.metrics.findIndex(({ key }) => key === choices.get("metric"));
    const metric = chosen >= 0 ? chosen : Math.max(0, data.metrics.findIndex(({ isDefault }) => isDefault));
    changes.scales ??= [];
    changes.scales[metric] ??= {
      largest: Math.max(largestOf(metric, "delta"), FULL_COLOUR_FROM * figuresOf(changes, total, changes.columns[0]?.run ?? 0, metric).value),
      longest: largestOf(metric, "value"),
    };
    return {
      changes,
      metric,
      showsValues: Boolean(choices.get("values")),
      columns: columnsInOrder(),
      hasFastest: metric === costMetric && changes.columns.length > 2 && tops.some((row) => row.fastest !== undefined),
      ...changes.scales[metric],
    };
  }

  // Sorts by the figure that the cell shows. Rows with none come last in either direction.
  function sorted(sheet, rows) {
    const { key, isDescending } = sorting();
    const column = sheet.changes.columns.find(({ run }) => String(run) === key);
    if (!column && key !== "name") return rows;
    const keyOf = (row) => {
      if (!column) return row.name.toLowerCase();
      const { value, delta } = figuresOf(changes, row, column.run, sheet.metric);
      return showsChange(sheet, column) ? delta ?? value : value;
    };
    const order = ([a], [b]) =>
      a === null || b === null ? (a === null) - (b === null) : ((a > b) - (a < b)) * (isDescending ? -1 : 1);
    return rows.map((row) => [keyOf(row), row]).sort(order).map(([, row]) => row);
  }

  function hotspotRows(sheet, row, kind, title) {
    const hotspots = sorted(sheet, row.children.filter((child) => child.kind === kind && isInView(child)));
    if (!hotspots.length) return [];
    const rest = sheet.metric === costMetric && data.hotspotsAddUp ? restRows(sheet, row, hotspots, "the rest") : [];
    return [groupTitle(sheet, row, title), ...hotspots.flatMap((hotspot) => branch(sheet, hotspot, true)), ...rest];
  }

  function contents(sheet, row) {
    if (isHotspot(row)) return [...(row.holder ? [] : [summaryRow(sheet, row)]), ...detailRows(sheet, row)];
    const callers = neighbourRows(sheet, row, "callers", "Its callers, with the cost of the whole call");
    if (row.kind) {
      const parts = sorted(sheet, row.children.filter(isInView)).flatMap((part) => branch(sheet, part, true));
      return [...parts, ...(sheet.isPrinted ? [] : callers)];
    }
    return [
      summaryRow(sheet, row),
      ...callers,
      ...hotspotRows(sheet, row, "loop", "Its loops"),
      ...hotspotRows(sheet, row, "line", "Its hottest lines"),
      ...neighbourRows(sheet, row, "callees", "What it calls"),
      ...detailRows(sheet, row),
    ];
  }

  // Returns a row and what it opens to. A search opens a row to those of its parts that match.
  function branch(sheet, row, isInMatch = false) {
    if (!isInMatch && !matches(row)) {
      const isOpen = !choices.list("shut").includes(String(row.index));
      const parts = isOpen ? sorted(sheet, row.children.filter(holdsMatch)) : [];
      return [mainRow(sheet, row, isOpen), ...parts.flatMap((part) => branch(sheet, part))];
    }
    const isOpen = opened.has(row) || Boolean(sheet.isPrinted && row.kind && !isHotspot(row));
    return [mainRow(sheet, row, isOpen), ...(isOpen ? contents(sheet, row) : [])];
  }

  const isZero = (row) => changes.rows[row.index].every(([value, delta]) => !value && !delta);

  // A remainder, such as time off the CPU, may be the largest term, so it stands where its size says.
  function amongRows(rows, sums) {
    const weight = (row) =>
      changes.columns.reduce((most, { run }) => Math.max(most, Math.abs(figuresOf(changes, row, run, costMetric).value)), 0);
    const all = [...rows];
    for (const sum of sums) {
      const size = sum.name === "everything else" ? 0 : weight(sum);
      const lighter = all.findIndex((row) => weight(row) < size);
      all.splice(lighter < 0 ? all.length : lighter, 0, sum);
    }
    return all;
  }

  // A function that drew a sample or two shows only zeros, so it waits for "Show more".
  const hasFigure = (sheet, row) => sheet.columns.some(({ run }) =>
    /[1-9]/.test(figureText(figuresOf(changes, row, run, sheet.metric).value ?? 0, sheet.metric)));

  // Fills a table with the first `most` rows and any that are open. Returns how many it has, of how many.
  function fill(table, sheet, most) {
    const found = sorted(sheet, tops.filter(holdsMatch));
    const hasSums = sheet.metric === costMetric;
    const sums = remainders.filter((row) =>
      holdsMatch(row) && (query() || row.children.length || (hasSums && !isZero(row))));
    const hidesZeros = !query() && !choices.get("rows") && found.some((row) => hasFigure(sheet, row));
    const listed = found.filter((row, position) =>
      opened.has(row) || (position < most && (!hidesZeros || hasFigure(sheet, row))));
    const body = element("tbody");
    for (const row of sorted(sheet, amongRows(listed, sums))) {
      for (const line of branch(sheet, row)) body.append(line);
    }
    if (hasSums && data.addsUp && !query() && listed.length < tops.length) {
      body.append(...restRows(sheet, total, [...listed, ...sums], plural(tops.length - listed.length, "more row")));
    }
    if (!body.rows.length) body.append(proseRow(sheet, total, element("p", "", `Nothing matches \u201c${query()}\u201d.`)));
    const foot = element("tfoot", "", ...(hasSums && isInView(total) ? [mainRow(sheet, total)] : []));
    table.replaceChildren(element("thead", "", titleRow(sheet, sorting())), body, foot);
    const matchingSums = query() ? sums.length : 0;
    return { listed: listed.length + matchingSums, found: found.length + matchingSums };
  }

  function describe(sheet, table, { listed, found }) {
    byId("count").textContent = found ? `${listed} of ${plural(found, "row")}` : "No match";
    const notes = [captionText(sheet)];
    if (sheet.isPrinted && query()) notes.push(`Only rows that match "${query()}".`);
    if (sheet.isPrinted && found > listed) notes.push(`The first ${listed} of ${found} rows are printed.`);
    if (sheet.metric === costMetric && (query() || !data.addsUp)) notes.push("The total is of the whole program.");
    byId("table-caption").textContent = notes.join(" ");
    byId("key").replaceChildren(...keyItems(table));
  }

  // This replaces every row, so it has to put the focus back.
  function render() {
    const sheet = currentSheet();
    const focused = byId("table").contains(document.activeElement) && document.activeElement.closest("[id]").id;
    const counts = fill(byId("table"), sheet, limit());
    describe(sheet, byId("table"), counts);
    byId("metric").value = data.metrics[sheet.metric].key;
    byId("more").hidden = counts.listed === counts.found;
    byId("partial").hidden = tops.every(isInView);
    byId("frame").style.scrollPaddingLeft = `${byId("table").querySelector(".label").offsetWidth}px`;
    const again = focused && byId(focused);
    if (again) (again.matches("select") ? again : again.querySelector("button"))?.focus({ preventScroll: true });
  }

  // Paper cannot scroll, so it gets all the rows, and as many tables as the columns take.
  function renderForPrint() {
    const whole = { ...currentSheet(), isPrinted: true };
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
      for (let row = data.rows[index]; row; row = row.holder) isInMatch ||= matches(row);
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
