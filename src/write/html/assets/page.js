// Sets up the menus of baselines and sections, the collapsible parts and the links, and starts the page.

// The page holds a finished view for each baseline, in the order of the menu, and only swaps them.
function setUpBaselines(picker) {
  const others = [...document.querySelectorAll("template")].map((template) => template.content);
  const views = [byId("view"), ...others].map((view) => [...view.childNodes]);
  bindControl(picker, "baseline", { show: "", against: "", flip: "" });
  choices.watch(["baseline"], () => {
    picker.value = choices.get("baseline");
    if (!views[picker.selectedIndex]) picker.selectedIndex = 0;
    byId("view").replaceChildren(...views[picker.selectedIndex]);
  });
}

function showMenu() {
  const sections = [...document.querySelectorAll("[data-menu]")];
  byId("menu").replaceChildren(...sections.map(({ id, dataset }) => linkTo({ at: id }, dataset.menu)));
  byId("bar").hidden = false;
}

// The URL lists the <details> elements that the reader has toggled. A printout has all of them open.
function setUpFolds() {
  let isPrinting = false;
  function show() {
    for (const fold of document.querySelectorAll("details")) {
      fold.startsOpen ??= fold.open;
      fold.open = isPrinting || fold.startsOpen !== choices.list("flip").includes(fold.id);
    }
  }
  choices.watch(["baseline", "flip"], show);
  addEventListener("click", (event) => {
    const fold = event.target.closest("summary")?.parentNode;
    if (!fold) return;
    event.preventDefault();
    choices.set({ flip: choices.listWith("flip", fold.id, fold.open === fold.startsOpen) });
  });
  onPrint((now) => {
    isPrinting = now;
    show();
  });
}

function scrollToChoice() {
  const target = byId(choices.get("at"));
  if (!target) return;
  if (target.matches("tr")) {
    const frame = byId("frame");
    frame.scrollIntoView();
    frame.scrollTop = (target.previousSibling ?? target).offsetTop - frame.querySelector("thead").offsetHeight;
    target.scrollIntoView({ block: "nearest" });
  } else {
    target.scrollIntoView();
    target.tabIndex = -1;
  }
  (target.matches("tr") ? target.querySelector("button") : target)?.focus({ preventScroll: true });
}

function followLink(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { row, run } = link.dataset;
  const changes = row ? choicesToOpen(data.rows[row]) : link.changes;
  choices.set(run ? { ...changes, show: run } : changes, true);
  scrollToChoice();
}

if (byId("baseline")) setUpBaselines(byId("baseline"));
choices.watch(["baseline"], showMenu);
setUpFolds();
setUpCharts();
if (byId("flame")) setUpFlame();
if (byId("functions") && data.metrics.length) setUpTable();
addEventListener("click", followLink);
// After Reload or Back, the browser itself returns to where the reader was.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") scrollToChoice();
