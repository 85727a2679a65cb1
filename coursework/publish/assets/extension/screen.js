// Small screens and touch, and the link from an output to the playground.

const NARROW = matchMedia("(max-width: 1000px)");

// On a narrow screen, the list of files makes way for each document that opens.
function fitSmallScreens(app, opener, browser) {
  const makeRoom = () => {
    if (!NARROW.matches) return;
    app.shell.collapseLeft();
    if (app.shell.isSideTabBarVisible("right")) app.shell.toggleSideTabBarVisibility("right");
  };
  opener.opened.connect((_, { context }) => context.ready.then(makeRoom));
  // A link to a lesson would bring the list back.
  wrap(app.commands, "execute", (execute, id, args) =>
    execute(id, NARROW.matches && id.startsWith("filebrowser:") ? { ...args, dontShowBrowser: true } : args),
  );
  app.restored.then(makeRoom);
  NARROW.addEventListener("change", makeRoom);
  // JupyterLab wants a double click, which a phone takes for a zoom.
  let isTouch = false;
  browser.node.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);
  browser.node.addEventListener("click", (event) => {
    const item = isTouch && browser.modelForClick(event);
    if (item) app.commands.execute("filebrowser:open-path", { path: item.path });
  }, true);
}

// Puts a link under each cell that shows a player or a failed check. The link is not saved.
function addTutorLinks(panel) {
  const seen = new WeakSet();
  const watchCells = () => {
    for (const cell of panel.content.widgets.filter((each) => each.model.type === "code" && !seen.has(each))) {
      seen.add(cell);
      const link = tutorLink(panel, cell);
      const update = () => (cell.model.outputs.toJSON().some(isWorthSending) ? cell.node.append(link) : link.remove());
      cell.ready.then(() => {
        cell.model?.outputs.changed.connect(update);
        if (cell.model) update();
      });
    }
  };
  panel.context.ready.then(watchCells);
  panel.content.modelContentChanged.connect(watchCells);
}

function isWorthSending({ data = {} }) {
  const [sign] = String(data["text/plain"]);
  return sign === "✗" || (sign !== "✓" && String(data["text/html"]).includes('class="coursework-player'));
}

// The playground picks out the cells that this one needs, from all the code above it.
function tutorLink(panel, cell) {
  const playground = new URL("play/index.html", SITE);
  const title = "Open this code in the playground, and copy a link to it there";
  const link = element("a", { href: playground, target: "_blank", rel: "noopener", title }, "Send to a tutor ↗");
  link.onpointerdown = link.onfocus = link.onclick = () => {
    const { widgets } = panel.content;
    const cells = widgets.slice(0, widgets.indexOf(cell) + 1).filter((each) => each.model.type === "code");
    const fragment = new URLSearchParams(cells.map((each) => ["cell", each.model.sharedModel.getSource()]));
    fragment.set("step", cell.node.querySelector(".coursework-player")?.dataset.step ?? "");
    link.href = `${playground}#${fragment}`;
  };
  return element("div", { className: "cw-tutor" }, link);
}
