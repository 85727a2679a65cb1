// Shares each idea out among slides, by measuring it, and then turns the pages.

// Sizes of text and code in pixels, and the magnification of pictures. The first few are for any
// slide. The rest are only for what cannot be cut.
const SIZES = [
  [40, 36, 3], [38, 32, 2.4], [34, 29, 2], [31, 26, 1.7], [29, 24, 1.4],
  [27, 22, 1.2], [25, 20, 1.05], [23, 18, 0.9], [22, 16, 0.7],
];
const ROOMY = SIZES.slice(0, 5), TIGHT = SIZES.slice(0, 8);
const MAX_UNBROKEN = { ":not(pre) > code": 36, "[data-kind=table] td": 20 }; // characters
const HEADLINE_SIZES = [40, 37, 34, 32, 30, 35]; // the last is for two lines
const MIN_MAGNIFICATION = 0.75;
const TEXT_PANEL = { width: 300, height: 130 }; // the room that a stack or an output needs
const TURNS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };
const ALWAYS_OURS = ["PageDown", "PageUp", "Escape", "c", "f", "n"]; // even in a player
const TIPS = { // each for the slides that match its selector
  ":has([data-kind=player])": "Enter, then → steps the player · Page Down for the next slide",
  ":has(.cw-still)": "This is a still. To use the explorer, switch to the notebook.",
  "[data-role=title]": "→ next · ← back · C contents · N speaker’s notes · F full screen",
};
const NOTES_STYLE = "font: 20px/1.45 system-ui, sans-serif; margin: 20px 28px";

const stage = document.querySelector("main"), contents = document.querySelector("nav");
const slides = [];
let current = 0, notesWindow = null;

const is = kind => block => block.dataset.kind === kind;

function newSlide(idea) {
  const slide = document.querySelector("#slide").content.firstElementChild.cloneNode(true);
  Object.assign(slide.dataset, idea.dataset);
  slide.querySelector("h2").innerHTML = `<span>${idea.firstElementChild.innerHTML}</span>`;
  slide.append(idea.querySelector(":scope > .notes").cloneNode(true));
  slides.push(stage.appendChild(slide));
  for (const size of HEADLINE_SIZES) { // the largest that takes one line
    slide.style.setProperty("--headline", `${size}px`);
    if (slide.querySelector("h2").offsetHeight < 2 * size) break;
  }
  return slide;
}

// One column; or pictures beside the rest; or all else beside the text; or output beside its code.
function arrangements(blocks) {
  const tests = [is("picture"), block => !is("text")(block), is("printed")];
  const pairs = tests.map(test => [blocks.filter(block => !test(block)), blocks.filter(test)]);
  return [[blocks, []], ...pairs.filter(pair => pair.every(column => column.length))];
}

// Lays the blocks out at the largest size that fits, and says whether any does.
function fit(slide, blocks, sizes) {
  const content = slide.querySelector(".content"), columns = [...content.children];
  const holds = box => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth;
  return sizes.some(([text, code, picture]) => arrangements(blocks).some(arrangement => {
    content.style.cssText = `--text: ${text}px; --code: ${code}px; --picture: ${picture}`;
    columns.forEach((column, at) => column.replaceChildren(...arrangement[at]));
    return [content, ...columns].every(holds);
  }));
}

// Fills a slide with the first of the blocks, and returns how many it took.
function fill(slide, blocks) {
  const player = blocks.findIndex(is("player")), most = player < 0 ? blocks.length : player;
  if (player === 0) return fillWithPlayer(slide, blocks[0]);
  // A question, its answer or a task is not parted from the code that it speaks of.
  if (blocks.some(is("text")) && fit(slide, blocks.slice(0, most), TIGHT)) return most;
  // Code is not parted from what it prints, nor a function from the call that shows it at work.
  const continues = at => is("printed")(blocks[at]) || is("code")(blocks[at]) && blocks[at + 1] && is("printed")(blocks[at + 1]) && is("code")(blocks[at - 1]);
  const ends = blocks.slice(0, most).map((_, at) => at + 1).filter(count => count === most || !continues(count));
  const count = ends.findLast(count => fit(slide, blocks.slice(0, count), count === ends[0] ? TIGHT : ROOMY));
  if (!count && !fit(slide, blocks.slice(0, 1), SIZES)) console.error(`Slide ${slides.length} overflows.`);
  return count ?? 1;
}

// How many times larger than its contents a player's panel is.
function magnification(panel) {
  const body = panel.querySelector(".body"), { width, height } = body.querySelector("svg")?.viewBox.baseVal ?? TEXT_PANEL;
  return Math.min(body.clientWidth / width, body.clientHeight / height);
}

// A player fills its slide. Its panels go beside the code, or under it if they are larger there.
function fillWithPlayer(slide, block) {
  slide.querySelector(".column").append(block);
  const host = block.querySelector(".coursework-player"), find = selector => host.shadowRoot.querySelector(selector);
  host.dataset.large = "";
  host.shadowRoot.append(document.querySelector("#player-style").content.cloneNode(true));
  find(".player").classList.add("large");
  for (const line of find(".code").querySelectorAll(".line:not(.reached)")) line.hidden = /^\s*""".*"""$/.test(line.textContent);
  const arrange = () => {
    const open = ["stack", "output", "tree", "objects", "picture"].map(name => find(`section.${name}`)).filter(panel => !panel.hidden);
    const putUnderCode = count => {
      find(".drawings").append(...open.slice(count));
      find(".texts").append(...open.slice(0, count));
      return Math.min(...open.map(magnification));
    };
    const results = [...Array(open.length + 1).keys()].map(putUnderCode);
    putUnderCode(results.indexOf(Math.max(...results)));
  };
  find(".toggles").addEventListener("click", arrange);
  arrange();
  // A picture that would be too small to read gets the room of the stack and the tree.
  const picture = find(":is(.picture, .objects):not([hidden])");
  for (const toggle of find(".toggles").querySelectorAll("[aria-pressed=true]")) {
    if (picture && magnification(picture) < MIN_MAGNIFICATION && /Stack|Tree/.test(toggle.textContent)) toggle.click();
  }
  return 1;
}

function paginate() {
  for (const [selector, most] of Object.entries(MAX_UNBROKEN)) {
    for (const each of document.querySelectorAll(selector)) each.classList.toggle("short", each.textContent.length <= most);
  }
  for (const idea of document.querySelector("#ideas").children) {
    const blocks = [...idea.querySelectorAll(":scope > .block")];
    if (!blocks.length) newSlide(idea).classList.add("statement");
    while (blocks.length) blocks.splice(0, fill(newSlide(idea), blocks));
  }
  document.querySelector("#ideas").remove();
}

function label(slide, at) {
  const { section } = slide.dataset;
  slide.querySelector(".section").textContent = section;
  slide.querySelector(".number").textContent = `${at + 1} / ${slides.length}`;
  slide.querySelector(".keys").textContent = TIPS[Object.keys(TIPS).find(selector => slide.matches(selector))] ?? "";
  if (section && section !== slides[at - 1].dataset.section) {
    contents.append(Object.assign(document.createElement("a"), { href: `#${at + 1}`, textContent: section }));
  }
}

// The notes have a window of their own, for the screen that the class does not see.
function showNotes() {
  if (!notesWindow || notesWindow.closed) return;
  const { document: page } = notesWindow, heading = slide => slide?.querySelector("h2").innerHTML ?? "the end";
  page.title = "Speaker’s notes";
  page.body.style.cssText = NOTES_STYLE;
  page.body.innerHTML = `<h2>${current + 1}. ${heading(slides[current])}</h2>
    ${slides[current].querySelector(":scope > .notes").innerHTML}<hr><p><i>Next: ${heading(slides[current + 1])}</i></p>`;
  // Its keys work the slides, and a player that has the focus.
  page.onkeydown = event => (document.activeElement.shadowRoot?.activeElement ?? document.body).dispatchEvent(new KeyboardEvent("keydown", event));
}

function show(at) {
  document.activeElement.blur();
  slides[current].classList.remove("current");
  current = Math.max(0, Math.min(at, slides.length - 1));
  slides[current].classList.add("current");
  history.replaceState(null, "", `#${current + 1}`);
  showNotes();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.target.matches(".coursework-player") && !ALWAYS_OURS.includes(key)) return;
  if (key in TURNS) show(current + TURNS[key]);
  else if (key === "c") contents.hidden = !contents.hidden;
  else if (key === "n") { notesWindow = open("", "notes", "width=720,height=640"); showNotes(); }
  else if (key === "f") document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  else if (key === "Escape") { contents.hidden = true; document.activeElement.blur(); }
  else if (key === "Enter" && event.target === document.body) slides[current].querySelector(".coursework-player")?.shadowRoot.querySelector(".player").focus();
  else return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("load", () => {
  const followAddress = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
  const scale = () => stage.style.scale = Math.min(innerWidth / 1280, innerHeight / 720);
  paginate();
  slides.forEach(label);
  followAddress();
  scale();
  addEventListener("hashchange", followAddress);
  addEventListener("resize", scale);
  addEventListener("keydown", onKey, { capture: true });
  contents.onclick = () => contents.hidden = true;
  stage.onclick = ({ target }) => { if (target.matches("footer button")) show(current + Number(target.dataset.by)); };
});
