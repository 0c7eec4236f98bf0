// Draws the flame graph from `data.flame`, which has these members:
//   runs, noise        the runs that have stacks, and the cost below which a path may be chance
//   topDown, bottomUp  for each node: its parent, its name, and its self cost in each of those runs.
//                      A node comes before its children. A name is a text, or null for the root
//                      and for the sum of the pruned paths under a parent.
//   labels             for ever smaller widths: a label for each name, or null if the name fits
function setUpFlame() {
  const NARROWEST_BAR_PX = 2, NARROWEST_NAME_PX = 44, NARROWEST_FIGURE_PX = 130, LETTER_PX = 6.5;

  const part = (name) => byId(`flame-${name}`);
  const flame = data.flame;
  const graph = part("graph");
  const { runs } = flame;
  const names = data.texts.slice(0, flame.labels[0].length);
  const rowsByName = new Map(data.rows.filter((row) => !isSum(row) && !isHotspot(row)).map((row) => [row.name, row]));

  function readTree(list) {
    const read = [];
    for (let at = 0; at < list.length; at += 2 + runs.length) {
      const parent = read[list[at]];
      const labels = [names[list[at + 1]] ?? "all", ...flame.labels.flatMap((short) => short[list[at + 1]] ?? [])];
      const isPruned = Boolean(parent) && list[at + 1] === null;
      const node = { index: read.length, parent, name: labels[0], labels, isPruned, children: [] };
      node.costs = list.slice(at + 2, at + 2 + runs.length);
      node.level = parent ? parent.level + 1 : 0;
      if (!isPruned) parent?.children.push(node);
      read.push(node);
    }
    return read;
  }

  const trees = { down: readTree(flame.topDown), up: readTree(flame.bottomUp) };
  let nodes, root, run, baseline, scale, zoomed, current, bars = new Map(), matches = [];
  const compares = () => run !== baseline;
  const isBottomUp = () => nodes === trees.up;

  function amount(value, isChange) {
    const text = numberText(value, { isCount: !flame.unit, places: flame.places }, isChange);
    if (flame.unit === "%") return text + (isChange ? " points" : "%");
    return flame.unit ? `${text} ${flame.unit}` : text;
  }

  // A node's width is the larger of its self costs in the run and the baseline, plus its children's
  // widths, so that both runs fit in one picture.
  function measure() {
    for (const node of nodes) {
      const own = node.costs[runs.indexOf(run)], ownBefore = node.costs[runs.indexOf(baseline)];
      const width = Math.max(own, ownBefore);
      Object.assign(node, { own, ownBefore, ownWidth: width, value: own, before: ownBefore, width });
    }
    scale = 0;
    for (const node of [...nodes].reverse()) {
      scale = Math.max(scale, Math.abs(node.value - node.before));
      for (const key of node.parent ? ["value", "before", "width"] : []) node.parent[key] += node[key];
    }
    scale = Math.max(scale, FULL_COLOUR_FROM * root.before);
  }

  // Returns "new" or "gone" for a path that only the run or only the baseline has. Returns "" if the
  // path is so small that sampling may have missed it, or if the run that lacks it omits some paths.
  function status(node) {
    if (!compares() || (node.value && node.before)) return "";
    const [has, lacks] = node.value ? [run, baseline] : [baseline, run];
    if (!data.runs[lacks].hasAllPaths || node.width < flame.noise[runs.indexOf(has)]) return "";
    return node.value ? "new" : "gone";
  }

  function figures(value, before) {
    if (!compares()) return amount(value);
    return `${amount(before)} to ${amount(value)} (${amount(value - before, true)})`;
  }

  function describe(node) {
    const side = { new: run, gone: baseline }[status(node)];
    return figures(node.value, node.before) +
      (compares() ? "" : ` (${(100 * node.value / root.value).toFixed(1)}%)`) +
      (side === undefined ? "" : `, only in ${data.runs[side].name}`) +
      (!isBottomUp() && node.ownWidth ? `; its own code: ${figures(node.own, node.ownBefore)}` : "");
  }

  function showDetail(node) {
    const row = rowsByName.get(node.name);
    const name = element("b", "", row && node.parent ? rowLink(row, node.name) : node.name);
    const scope = node.level > 1 ? "On this path: " : "";
    part("detail").replaceChildren(name, scope + describe(node));
  }

  function paint(target, change, kind) {
    if (kind) target.classList.add(`flame-${kind}`);
    else if (change) target.classList.add(change > 0 ? "flame-more" : "flame-less");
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
    const figure = width * pixels >= NARROWEST_FIGURE_PX && /[1-9]/.test(size) ? `${status(node)} ${size}`.trim() : "";
    const room = width * pixels / LETTER_PX - (figure ? figure.length + 3 : 1);
    if (width * pixels >= NARROWEST_NAME_PX) {
      bar.append(element("span", "", node.labels.find((text) => text.length <= room) ?? node.labels.at(-1)));
    }
    if (figure) bar.append(element("span", "", figure));
    bar.classList.toggle("flame-above", node.level < zoomed.level);
    if (choices.get("find")) bar.classList.add(node.matches ? "flame-match" : "flame-miss");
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
        if (pixels * child.width / zoomed.width < NARROWEST_BAR_PX) continue;
        children.push([child, left]);
        left += child.width / zoomed.width;
      }
      // Children too narrow to draw get a filler, since a gap would look like the parent's self cost.
      if (pixels * (end - left) >= 2 * NARROWEST_BAR_PX) {
        fillers.push(place(element("i", "flame-small"), node.level + 1, left, end - left));
        levels = Math.max(levels, node.level + 2);
      }
      waiting.push(...children.reverse());
    }
    graph.style.setProperty("--levels", levels);
    graph.replaceChildren(...bars.values(), ...fillers);
    part("reset").setAttribute("aria-disabled", zoomed === root);
    moveTo(bars.has(current) ? current : zoomed, hadFocus);
  }

  function moveTo(node, takesFocus) {
    bars.get(current)?.setAttribute("tabindex", -1);
    current = node;
    bars.get(node).tabIndex = 0;
    if (takesFocus) bars.get(node).focus();
    showDetail(node);
  }

  function zoomTo(node, nextCurrent = node) {
    current = nextCurrent;
    choices.set({ zoom: node.index || "" });
  }

  function drawKey() {
    const entry = (change, kind, text) => element("span", "", paint(element("i"), change, kind), text);
    const [name, other] = [labelOf(data.runs[run]), labelOf(data.runs[baseline])];
    const changes = [
      entry(scale, "", `${amount(scale, true)} in ${name}`),
      entry(-scale, "", amount(-scale, true)),
      entry(0, "new", `only in ${name}`),
      entry(0, "gone", `only in ${other}`),
    ];
    part("key").replaceChildren(...(compares() ? changes : [element("span", "", name)]), entry(0, "small", "smaller paths"));
    part("caption").textContent = [
      isBottomUp() ? `${flame.title} in each function's own code, with its callers under it.`
        : `${flame.title}, with each function under its caller. A bar includes all that it calls.`,
      compares() ? "Bars are wide enough for both builds, and their colour shows the change." : "",
      runs.length > 1 ? "A caller that one build's stacks skip, by a tail call or inlining, is skipped in all." : "",
    ].join(" ");
  }

  // Marks the search's matches. Only the outermost on a path is summed, as it includes the inner ones.
  function find() {
    const wanted = choices.get("find");
    const isWholeName = names.includes(wanted);
    const isMatch = ({ name }) => (isWholeName ? name === wanted : name.toLowerCase().includes(wanted.toLowerCase()));
    matches = [];
    for (const node of nodes) {
      node.matches = Boolean(wanted && node.parent && !node.isPruned && isMatch(node));
      node.inMatch = node.matches || node.parent?.inMatch;
      if (node.matches && !node.parent.inMatch && node.width) matches.push(node);
    }
    const change = (node) => Math.abs(node.value - node.before);
    matches.sort((a, b) => change(b) - change(a) || b.width - a.width);
    const sum = (key) => matches.reduce((total, node) => total + node[key], 0);
    const found = matches.length ? `${plural(matches.length, "path")}: ${figures(sum("value"), sum("before"))}`
      : "none of the paths that the page keeps.";
    part("matches").textContent = wanted ? `\u201c${wanted}\u201d is on ${found}` : "";
  }

  function show() {
    nodes = choices.get("up") ? trees.up : trees.down;
    root = nodes[0];
    run = runInFocus(runs);
    const usual = currentView().columns.find((column) => column.run === run)?.baseline;
    baseline = [choices.get("against"), usual, run].map((text) => parseInt(text)).find((other) => runs.includes(other));
    part("run").value = run;
    part("baseline").value = baseline;
    measure();
    const wanted = nodes[choices.get("zoom")];
    zoomed = wanted?.width && !wanted.isPruned ? wanted : root;
    drawKey();
    find();
    draw();
    const top = bars.get(current).offsetTop, frame = graph.parentNode;
    if (top < frame.scrollTop || top > frame.scrollTop + frame.clientHeight / 2) frame.scrollTop = top - frame.clientHeight / 3;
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
    else if (event.key === "Escape") zoomTo(root, current);
    else return;
    event.preventDefault();
  });
  const nodeAt = (event) => event.target.closest("[role=treeitem]")?.node;
  graph.addEventListener("click", (event) => nodeAt(event) && zoomTo(nodeAt(event)));
  graph.addEventListener("mousemove", (event) => showDetail(nodeAt(event) ?? current));
  graph.addEventListener("mouseleave", () => showDetail(current));
  part("reset").addEventListener("click", () => zoomTo(root));
  part("search").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && matches.length) zoomTo(matches[(matches.indexOf(zoomed) + 1) % matches.length]);
  });
  for (const [name, key] of [["run", "show"], ["baseline", "against"]]) {
    part(name).append(...runs.map((other) => new Option(labelOf(data.runs[other]), other)));
    part(name).parentElement.hidden = runs.length === 1;
    bindControl(part(name), key);
  }
  bindControl(part("search"), "find");
  bindControl(part("up"), "up", { zoom: "" });
  part("body").hidden = false;
  choices.watch(["baseline", "show", "against", "up", "zoom", "find"], show);
  for (const name of names) {
    if (rowsByName.has(name)) rowsByName.get(name).isInFlame = true;
  }

  let drawnWidth = graph.clientWidth;
  addEventListener("resize", () => {
    if (drawnWidth !== graph.clientWidth) draw();
    drawnWidth = graph.clientWidth;
  });
}
