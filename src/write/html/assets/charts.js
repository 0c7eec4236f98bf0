// Lets a pointer, a finger or the arrow keys pick a point of a line chart, and shows its figures.
function setUpChart(figure, number) {
  const points = JSON.parse(figure.querySelector("script").textContent);
  const drawing = figure.querySelector(".drawing");
  const cursor = element("span", "cursor");
  const readout = element("p", "readout");
  drawing.append(cursor);
  drawing.after(readout);
  drawing.tabIndex = 0;
  drawing.setAttribute("role", "slider");
  drawing.setAttribute("aria-label", figure.querySelector("figcaption").textContent);
  drawing.setAttribute("aria-valuemin", 1);
  drawing.setAttribute("aria-valuemax", points.length);

  function chosen() {
    const [chart, point] = choices.list("point").map(Number);
    return chart === number && points[point] ? point : null;
  }

  function show(index) {
    const [x, y, text] = points[index] ?? points.at(-1);
    cursor.hidden = index === null;
    Object.assign(cursor.style, { left: `${x}%`, bottom: `${y}%` });
    readout.textContent = index === null ? "" : text;
    drawing.setAttribute("aria-valuenow", 1 + (index ?? points.length - 1));
    drawing.setAttribute("aria-valuetext", text);
  }

  // Finds the point nearest the pointer. Height counts 1/100, to choose between points at the same x.
  function nearest({ clientX, clientY }) {
    const box = drawing.getBoundingClientRect();
    const distances = points.map(([x, y]) =>
      Math.abs(box.left + (x * box.width) / 100 - clientX) +
      Math.abs(box.bottom - (y * box.height) / 100 - clientY) / 100);
    return distances.reduce((best, distance, index) => (distance < distances[best] ? index : best), 0);
  }

  const choose = (index) => choices.set({ point: `${number}.${Math.max(0, Math.min(index, points.length - 1))}` });
  drawing.addEventListener("click", (event) => choose(nearest(event)));
  drawing.addEventListener("pointermove", (event) => show(nearest(event)));
  drawing.addEventListener("pointerleave", () => show(chosen()));
  drawing.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    choose((chosen() ?? points.length) + step);
  });
  return () => show(chosen());
}

function setUpCharts() {
  choices.watch(["baseline", "point"], () => {
    document.querySelectorAll(".series").forEach((figure, number) => {
      figure.showChosen ??= setUpChart(figure, number);
      figure.showChosen();
    });
  });
}
