// Shows a loop's source, with what the baseline and one other build made of each line.

// Returns a function that removes from a text the indentation that all of `texts` share.
function outdenter(texts) {
  const indents = texts.flatMap((text) => text.split("\n")).filter((line) => line.trim()).map((line) => line.search(/\S/));
  const shared = Math.min(...indents);
  return (text) => text.split("\n").map((line) => line.slice(shared)).join("\n");
}

function lineNumberText([before, after]) {
  const [old, now] = [before?.[0], (after ?? before)[0]];
  if (old && old !== now) return `${old} (now ${now})`;
  return now ? String(now) : "no line";
}

function codeCell(side, largest) {
  if (!side) return element("td", "quiet", "no code");
  const [, cost, , listing] = side;
  const count = textOf(listing).split("\n").filter(Boolean).length;
  const figures = element("div", "cost", element("b", "", figureText(cost, costMetric)),
    count ? ` \u00b7 ${plural(count, "instruction")}` : "");
  figures.style.setProperty("--share", largest ? cost / largest : 0);
  return element("td", "", figures, element("pre", "", textOf(listing)));
}

function buildPicker(loops, shown) {
  if (loops.length === 1) return labelOf(data.runs[shown.run]);
  const picker = element("select", "", ...loops.map(({ run }) =>
    new Option(labelOf(data.runs[run]), run, false, run === shown.run)));
  picker.setAttribute("aria-label", "The build to show");
  picker.id = `code-${shown.row}`;
  bindControl(picker, "show", { against: "" });
  return picker;
}

function codeTable(view, loops) {
  const run = runInFocus(loops.map((loop) => loop.run));
  const loop = loops.find((other) => other.run === run);
  const { baseline } = view.columns.find((column) => column.run === run);
  const sides = baseline === undefined ? [1] : [0, 1];
  const codes = loop.lines.flat().filter(Boolean);
  const outdent = outdenter(codes.map((code) => textOf(code[2])));
  const largest = Math.max(...codes.map((code) => code[1]));
  const titles = sides.map((side) => element("th", "", side ? buildPicker(loops, loop) : labelOf(data.runs[baseline])));
  const lines = loop.lines.flatMap((line) => {
    const text = outdent(textOf(line[1]?.[2] ?? line[0]?.[2]));
    const source = element("th", "source", element("span", "quiet", lineNumberText(line)), element("code", "", text));
    source.colSpan = sides.length;
    return [element("tr", "", source), element("tr", "", ...sides.map((side) => codeCell(line[side], largest)))];
  });
  const notes = [
    `${data.metrics[costMetric].title} and instructions by line, in the version of the loop that did most work.`,
    loop.leftOut ? `${plural(loop.leftOut, "colder line")} of the loop ${loop.leftOut > 1 ? "are" : "is"} left out.` : "",
    loop.isSame ? "Both builds have the same instructions, apart from registers and numbers." : "",
  ];
  return [element("p", "", notes.join(" ")), element("table", "code", element("tr", "", ...titles), ...lines)];
}

// Returns the different versions of a loop's or line's source, each with the first run that has it.
function distinctQuotes(display, row) {
  const quotes = new Map();
  for (const { run } of display.columns) {
    const text = textOf(row.facts[run][1]);
    if (text && !quotes.has(text.trim())) quotes.set(text.trim(), { run, text });
  }
  return [...quotes.values()];
}

function codeOf(display, row) {
  const loops = display.view.loops.filter((loop) => loop.row === row.index);
  if (loops.length) return codeTable(display.view, loops);
  const quotes = distinctQuotes(display, row);
  return quotes.flatMap(({ run, text }) => [
    element("p", "", quotes.length > 1 ? `In ${labelOf(data.runs[run])}:` : ""),
    element("pre", "quote", outdenter([text])(text)),
  ]);
}
