// Gives the table's cells their text and colour.
const ABSENT = "\u2013";
// The largest change gets the darkest colour only if it is at least this fraction of the total.
const FULL_COLOUR_FROM = 0.05;
const PREFIXES = ["", "k", "M", "G", "T", "P", "E"];

// Formats a large count as the C code does, for example as "4.615M".
function countText(size) {
  if (size < 1e5) return size.toFixed(Number.isInteger(size) || size >= 1000 ? 0 : 2);
  const power = Math.min(Math.floor(Math.log10(size.toPrecision(4)) / 3), PREFIXES.length - 1);
  return (size / 1000 ** power).toPrecision(4) + PREFIXES[power];
}

// Rounds a half to the even neighbour, as printf does in the rest of the report.
const rounded = (value) => (value % 2 === 0.5 ? Math.floor(value) : Math.round(value));

function numberText(value, { isCount, places }, isChange) {
  const size = rounded(Math.abs(value) * 10 ** places) / 10 ** places;
  const text = isCount ? countText(size) : size.toFixed(places);
  if (size === 0) return text;
  return value < 0 ? `-${text}` : `${isChange ? "+" : ""}${text}`;
}

const figureText = (value, metric, isChange) => numberText(value, data.metrics[metric], isChange);

function valueText({ value, isUnknown, status }, metric) {
  if (value !== null) return figureText(value, metric);
  return isUnknown || status === "?" ? "?" : ABSENT;
}

function changeText(figures, metric) {
  const { value, delta, status, isSignificant } = figures;
  if (delta !== null) return `${status} ${figureText(delta, metric, true)}${isSignificant ? " *" : ""}`.trim();
  if (value !== null) return `${status || "="} ${figureText(value, metric)}`;
  return status || valueText(figures, metric);
}

// Colours a cell by its change. A change as large as `largest` gets the darkest colour.
function shade(cell, delta, metric, largest) {
  const badness = delta * data.metrics[metric].worse;
  if (!badness || !largest || !/[1-9]/.test(figureText(delta, metric))) return;
  cell.classList.add(badness > 0 ? "worse" : "better");
  cell.style.setProperty("--strength", (0.42 * Math.sqrt(Math.min(1, Math.abs(badness) / largest))).toFixed(3));
}

// Shows a name that may wrap between its words. A shortened name has the whole name as its tooltip.
function nameElement(tag, named) {
  const words = labelOf(named).match(/.*?(?:[a-z\d]_(?!_)|[/<]|::)|.+/gi) ?? [];
  const node = element(tag, "", ...words.flatMap((word) => [word, element("wbr")]));
  if (named.label) node.title = named.name;
  return node;
}

function vectorText(features) {
  const [bits, percent] = [features[data.vectorBits] ?? null, features[data.vectorization] ?? null];
  if (bits !== null) return bits ? `${bits}-bit vectors` : "scalar";
  if (percent !== null) return percent ? `${Math.round(percent)}% vectorised` : "scalar";
  return "";
}

function overlaps(...sources) {
  const [a, b] = sources.map((source) => source.match(/^(.*?):(\d+)(?:-(\d+))?/));
  return a && b && a[1] === b[1] && Math.max(a[2], b[2]) <= Math.min(a[3] ?? a[2], b[3] ?? b[2]);
}

// Says how a run vectorised a loop, and gives its source lines unless they overlap the row's.
function hotspotFacts(row, run) {
  const [source, , ...features] = row.facts[run];
  const facts = [source && !overlaps(source, row.name) ? source : "", vectorText(features)];
  return facts.filter(Boolean).map((fact) => element("small", "", fact));
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Returns the small print beside a row's name.
function whereText(row) {
  if (isHotspot(row)) return row.parent ? "" : row.within;
  if (row.kind) return row.children.length ? plural(row.children.length, "function") : "";
  const place = row.source ?? row.module;
  const loops = row.children.filter(({ kind }) => kind === "loop").length;
  const isNotInName = place && place !== row.name && !row.name.includes(`(${place})`);
  return [isNotInName && place, loops && plural(loops, "loop")].filter(Boolean).join(", ");
}
