// Draws the flame graph. Names reach the page as text nodes only.
(() => {
  "use strict";
  const NARROWEST_BAR = 2, NARROWEST_NAME = 44, NARROWEST_FIGURE = 130; // pixels
  const LETTER = 6.5; // pixels, on average
  const FULL_COLOUR_FROM = 0.05; // of the total, so that a tie stays pale

  const part = (name) => document.getElementById(`flame-${name}`);
  const data = JSON.parse(part("data").textContent);
  const graph = part("graph"), search = part("search");
  const runChoice = part("run"), baselineChoice = part("baseline");

  // Each node comes before its children.
  const nodes = [];
  for (let at = 0; at < data.nodes.length; at += 2 + 2 * data.runs.length) {
    const parent = nodes[data.nodes[at]];
    const labels = data.names[data.nodes[at + 1]];
    const node = { at, parent, name: labels[0], labels, children: [] };
    node.level = parent ? parent.level + 1 : 0;
    parent?.children.push(node);
    nodes.push(node);
  }
  const root = nodes[0];
  let run, baseline, scale;
  let pageBaseline = -1; // the run that the picker at the top of the page names, if any
  let zoomed = root, current = root, bars = new Map(), matches = [];
  const compares = () => run !== baseline;

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  function amount(value, signed) {
    const digits = data.unit
      ? { minimumFractionDigits: data.places, maximumFractionDigits: data.places }
      : { notation: Math.abs(value) < 1e5 ? "standard" : "compact",
          maximumSignificantDigits: Math.abs(value) < 1e5 ? 5 : 4 };
    const text = value.toLocaleString("en", {
      ...digits, useGrouping: false, signDisplay: signed ? "exceptZero" : "auto" });
    // The report writes thousands as k and billions as G.
    if (!data.unit) return text.replace("K", "k").replace("B", "G");
    return text + (data.unit !== "%" ? ` ${data.unit}` : signed ? " points" : "%");
  }

  // A bar makes room for the larger side of each path under it, so both runs fit in one picture.
  function measure() {
    for (const node of nodes) {
      const costs = (column) => data.nodes.slice(node.at + 2 + 2 * column, node.at + 4 + 2 * column);
      const [own, pruned] = costs(run), [ownBefore, prunedBefore] = costs(baseline);
      Object.assign(node, {
        own, ownBefore, ownWidth: Math.max(own, ownBefore), value: own + pruned, before: ownBefore + prunedBefore,
        width: Math.max(own, ownBefore) + Math.max(pruned, prunedBefore) });
    }
    scale = 0;
    for (const node of [...nodes].reverse()) {
      scale = Math.max(scale, Math.abs(node.value - node.before));
      for (const key of node.parent ? ["value", "before", "width"] : []) node.parent[key] += node[key];
    }
    scale = Math.max(scale, FULL_COLOUR_FROM * root.before);
  }

  function status(node) {
    if (!compares() || node.value && node.before) return "";
    if (data.runs[node.value ? baseline : run].pruned) return "";
    return node.value ? "new" : "gone";
  }

  function figures(value, before) {
    if (!compares()) return amount(value);
    return `${amount(before)} to ${amount(value)} (${amount(value - before, true)})`;
  }

  function describe(node) {
    const side = { new: run, gone: baseline }[status(node)];
    return `${figures(node.value, node.before)}` +
      (compares() ? "" : ` (${(100 * node.value / root.value).toFixed(1)}%)`) +
      (side === undefined ? "" : `, only in ${data.runs[side].name}`) +
      (node.own || node.ownBefore ? `; its own code: ${figures(node.own, node.ownBefore)}` : "");
  }

  function showDetail(node) {
    part("detail").replaceChildren(element("b", node.name), describe(node));
  }

  function paint(target, change, kind) {
    if (change || kind) target.classList.add(`flame-${kind || (change > 0 ? "more" : "less")}`);
    target.style.setProperty("--strength", Math.abs(change) / scale);
    return target;
  }

  function place(box, level, left, width) {
    box.style.setProperty("--level", level);
    Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * width}%` });
    return box;
  }

  function addBar(node, left, width, pixels) {
    const change = node.value - node.before;
    const bar = paint(element("div"), change, status(node));
    const size = compares() ? amount(change, true) : amount(node.value);
    const figure = width * pixels >= NARROWEST_FIGURE && /[1-9]/.test(size)
      ? `${status(node)} ${size}`.trim() : "";
    const room = width * pixels / LETTER - (figure ? figure.length + 3 : 1);
    if (width * pixels >= NARROWEST_NAME)
      bar.append(element("span", node.labels.find((text) => text.length <= room) ?? node.labels.at(-1)));
    if (figure) bar.append(element("span", figure));
    bar.classList.toggle("flame-above", node.level < zoomed.level);
    if (search.value) bar.classList.add(node.matches ? "flame-match" : "flame-miss");
    bar.setAttribute("role", "treeitem");
    bar.setAttribute("aria-level", node.level + 1);
    bar.setAttribute("aria-label", `${node.name}: ${describe(node)}`);
    bar.tabIndex = -1;
    bar.node = node;
    bars.set(node, place(bar, node.level, left, width));
  }

  function draw() {
    const pixels = graph.clientWidth || 1000, hadFocus = graph.contains(document.activeElement);
    const above = [], fillers = [];
    bars = new Map();
    for (let node = zoomed.parent; node; node = node.parent) above.push(node);
    for (const node of above.reverse()) addBar(node, 0, 1, pixels);
    let levels = 0;
    for (const waiting = [[zoomed, 0]]; waiting.length;) {
      let [node, left] = waiting.pop();
      addBar(node, left, node.width / zoomed.width, pixels);
      levels = Math.max(levels, node.level + 1);
      const children = [], end = left + (node.width - node.ownWidth) / zoomed.width;
      for (const child of node.children) {
        if (pixels * child.width / zoomed.width < NARROWEST_BAR) continue;
        children.push([child, left]);
        left += child.width / zoomed.width;
      }
      // A gap under a bar would read as its own cost.
      if (pixels * (end - left) >= 2 * NARROWEST_BAR) {
        fillers.push(place(element("i"), node.level + 1, left, end - left));
        fillers.at(-1).className = "flame-small";
        levels = Math.max(levels, node.level + 2);
      }
      waiting.push(...children.reverse());
    }
    graph.style.setProperty("--levels", levels);
    graph.replaceChildren(...bars.values(), ...fillers);
    part("reset").setAttribute("aria-disabled", zoomed === root);
    moveTo(bars.has(current) ? current : zoomed, hadFocus);
  }

  function moveTo(node, focus) {
    bars.get(current)?.setAttribute("tabindex", -1);
    current = node;
    bars.get(node).tabIndex = 0;
    if (focus) bars.get(node).focus();
    showDetail(node);
  }

  function zoomTo(node) {
    zoomed = current = node;
    draw();
  }

  function drawKey() {
    const entry = (change, kind, text) => element("span", paint(element("i"), change, kind), text);
    const [name, other] = [data.runs[run].name, data.runs[baseline].name];
    part("key").replaceChildren(...compares() ? [
      entry(scale, "", `${amount(scale, true)} in ${name}`),
      entry(-scale, "", amount(-scale, true)),
      entry(0, "new", `only in ${name}`),
      entry(0, "gone", `only in ${other}`),
    ] : [element("span", name)], entry(0, "small", "smaller paths"));
  }

  // Only the outermost match of a path counts, as it holds the cost of the others.
  function find() {
    const wanted = search.value.toLowerCase();
    matches = [];
    for (const node of nodes) {
      node.matches = Boolean(wanted && node.parent && node.name.toLowerCase().includes(wanted));
      node.inMatch = node.matches || node.parent?.inMatch;
      if (node.matches && !node.parent.inMatch && node.width) matches.push(node);
    }
    const change = (node) => Math.abs(node.value - node.before);
    matches.sort((a, b) => change(b) - change(a) || b.width - a.width);
    const sum = (key) => matches.reduce((total, node) => total + node[key], 0);
    const paths = matches.length === 1 ? "1 path" : `${matches.length} paths`;
    part("matches").textContent = !wanted ? ""
      : matches.length ? `“${search.value}” is on ${paths}: ${figures(sum("value"), sum("before"))}`
      : `“${search.value}” is on none of the paths that the page keeps.`;
  }

  function choose() {
    run = runChoice.selectedIndex;
    baseline = baselineChoice.selectedIndex;
    measure();
    if (!zoomed.width) zoomed = root;
    drawKey();
    find();
    draw();
  }

  function chooseRun() {
    baselineChoice.selectedIndex = pageBaseline >= 0 ? pageBaseline
      : data.runs[runChoice.selectedIndex].baseline ?? runChoice.selectedIndex;
    choose();
  }

  function beside(step) {
    const level = [...bars.keys()].filter((node) => node.level === current.level);
    return level[level.indexOf(current) + step];
  }

  const moves = {
    ArrowLeft: () => beside(-1),
    ArrowRight: () => beside(1),
    ArrowUp: () => current.parent,
    ArrowDown: () => current.children.find((child) => bars.has(child)),
    Home: () => root,
  };
  graph.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (moves[event.key]) moveTo(moves[event.key]() ?? current, true);
    else if (event.key === "Enter" || event.key === " ") zoomTo(current);
    else if (event.key === "Escape") { zoomed = root; draw(); }
    else return;
    event.preventDefault();
  });
  const nodeAt = (event) => event.target.closest("[role=treeitem]")?.node;
  graph.addEventListener("click", (event) => nodeAt(event) && zoomTo(nodeAt(event)));
  graph.addEventListener("mousemove", (event) => showDetail(nodeAt(event) ?? current));
  graph.addEventListener("mouseleave", () => showDetail(current));
  part("reset").addEventListener("click", () => zoomTo(root));
  search.addEventListener("input", () => { find(); draw(); });
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && matches.length)
      zoomTo(matches[(matches.indexOf(zoomed) + 1) % matches.length]);
  });
  runChoice.addEventListener("change", chooseRun);
  baselineChoice.addEventListener("change", choose);
  addEventListener("baselinechange", () => {
    pageBaseline = data.runs.findIndex(({ key }) => key === document.getElementById("baseline").value);
    if (runChoice.selectedIndex === pageBaseline)
      runChoice.selectedIndex = data.runs[pageBaseline].baseline === pageBaseline ? data.first
        : data.runs[pageBaseline].baseline ?? pageBaseline;
    else if (pageBaseline < 0) runChoice.selectedIndex = data.first;
    chooseRun();
  });

  for (const choice of [runChoice, baselineChoice]) {
    choice.append(...data.runs.map(({ name }) => element("option", name)));
    choice.parentElement.hidden = data.runs.length === 1;
  }
  runChoice.selectedIndex = data.first;
  part("body").hidden = false;
  chooseRun();
  let drawnWidth = graph.clientWidth;
  addEventListener("resize", () => {
    if (drawnWidth !== graph.clientWidth) draw();
    drawnWidth = graph.clientWidth;
  });
})();
