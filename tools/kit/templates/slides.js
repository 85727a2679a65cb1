// Shares the beats out among slides, by measuring them, and then turns the pages.

// Sizes of text and code in pixels, and the magnification of pictures. The first few are for any
// slide. The rest are only for what cannot be cut.
const SIZES = [
  [34, 28, 2.6], [30, 25, 2], [28, 23, 1.6], [26, 21, 1.3],
  [24, 20, 1.15], [22, 18, 1], [22, 17, 0.85], [22, 16, 0.7],
];
const ROOMY = SIZES.slice(0, 4), TIGHT = SIZES.slice(0, 6);
const MAX_WORDS = 110;
const MAX_UNBROKEN_CODE = 22; // characters
const MAX_CAPTION_WORDS = 46;
const PLAYER_ZOOMS = [1.55, 1.4, 1.25, 1.1];
const TURNS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };
const ALWAYS_OURS = ["PageDown", "PageUp", "Escape", "c", "f"]; // even in a player
const DECK_KEYS = "→ next · ← back · C contents · F full screen";
const PLAYER_KEYS = "Enter, then → steps the player · Page Down for the next slide";

const stage = document.querySelector("main"), contents = document.querySelector("nav");
const slides = [];
let current = 0;

const is = kind => block => block.dataset.kind === kind;
const wordsIn = blocks => blocks.filter(is("text")).flatMap(block => block.textContent.trim().split(/\s+/)).length;

function newSlide(beat) {
  const slide = document.querySelector("#slide").content.firstElementChild.cloneNode(true);
  slide.dataset.role = beat.dataset.role;
  slide.querySelector("h2").innerHTML = `<span>${beat.firstElementChild.innerHTML}</span>`;
  slides.push(stage.appendChild(slide));
  return slide;
}

// One column; or pictures beside the rest; or all else beside the text; or output beside its code.
function arrangements(blocks) {
  const tests = [is("picture"), block => !is("text")(block) && !is("key")(block), is("printed")];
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
  const isCaption = player === 1 && blocks[0].firstElementChild.matches("p") && wordsIn([blocks[0]]) <= MAX_CAPTION_WORDS;
  if (player === 0 || isCaption) return fillWithPlayer(slide, blocks.slice(0, player + 1));
  const isWhole = ["question", "exercise", "title"].includes(slide.dataset.role);
  if (isWhole && fit(slide, blocks.slice(0, most), TIGHT)) return most;
  // Code is not parted from what it prints, nor a sentence from the list that it announces.
  const mayEndAt = count => count === most || !(is("printed")(blocks[count]) || blocks[count - 1].textContent.trim().endsWith(":"));
  const ends = blocks.slice(0, most).map((_, at) => at + 1).filter(mayEndAt);
  for (const count of ends.toReversed()) {
    const taken = blocks.slice(0, count), isLeast = count === ends[0];
    if ((isLeast || wordsIn(taken) <= MAX_WORDS) && fit(slide, taken, isLeast ? TIGHT : ROOMY)) return count;
  }
  if (!fit(slide, blocks.slice(0, 1), SIZES)) console.error(`Slide ${slides.length} overflows.`);
  return 1;
}

// A player fills its slide, in the largest type at which its panels fit.
function fillWithPlayer(slide, blocks) {
  const block = blocks.at(-1);
  slide.querySelector(".column").append(...blocks);
  const host = block.querySelector(".coursework-player"), shadow = host.shadowRoot;
  host.dataset.large = "";
  shadow.querySelector("style").textContent += ".player:not(:fullscreen){--zoom:var(--slide-zoom)!important}" +
    ".player{border:2px solid #ccd}.player:focus-within{border-color:var(--blue)}.screen{display:none}";
  const isCramped = section => {
    const body = section.querySelector(".body"), size = name => parseFloat(section.style.getPropertyValue(name));
    return section.matches(".code") ? body.scrollHeight > body.clientHeight : size("--height") > body.clientHeight || size("--width") > body.clientWidth;
  };
  // The player arranges its panels when it is resized, which is done two frames later.
  const zoom = ([first, ...rest]) => {
    block.style.setProperty("--slide-zoom", first);
    requestAnimationFrame(() => requestAnimationFrame(() => {
      if (rest.length && [...shadow.querySelectorAll("section:not([hidden])")].some(isCramped)) zoom(rest);
    }));
  };
  zoom(PLAYER_ZOOMS);
  return blocks.length;
}

// A beat may join the slide before it. An answer never joins what is not one.
function join(slide, before, beat, blocks) {
  const both = [...before, ...blocks], [first, second] = [slide?.dataset.role, beat.dataset.role];
  const isText = group => group.every(is("text"));
  const isLeadIn = first === "lesson" && second === "question" && isText(before);
  const isAfterword = first === "answer" && second === "lesson" && isText(blocks) && beat.nextElementSibling?.dataset.role !== "question";
  const isSequel = first === second && second !== "question" && !blocks.some(is("key"));
  if (!(isLeadIn || isAfterword || isSequel) || slide.querySelector("h2").textContent !== beat.firstElementChild.textContent) return false;
  if (both.some(is("player")) || wordsIn(both) > MAX_WORDS) return false;
  const fits = fit(slide, both, isLeadIn ? TIGHT.slice(0, -1) : isText(before) || isText(blocks) ? ROOMY : ROOMY.slice(0, -1));
  if (!fits) fit(slide, before, SIZES);
  else if (isLeadIn) slide.dataset.role = second;
  return fits;
}

// Text that has run on from a picture's slide shows that picture again, if there is room.
function withPicture(slide, blocks, picture) {
  const both = [picture.cloneNode(true), ...blocks];
  if (fit(slide, both, TIGHT)) return both;
  fit(slide, blocks, SIZES);
  return blocks;
}

function paginate() {
  for (const code of document.querySelectorAll(":not(pre) > code")) code.classList.toggle("short", code.textContent.length <= MAX_UNBROKEN_CODE);
  let last = [];
  for (const beat of [...document.querySelector("#beats").children]) {
    const own = [...beat.querySelectorAll(":scope > .block")], blocks = [...own];
    if (join(slides.at(-1), last, beat, blocks)) last.push(...blocks.splice(0));
    while (blocks.length) {
      const slide = newSlide(beat), picture = last.findLast(is("picture"));
      const isRemainder = own.includes(picture);
      last = blocks.splice(0, fill(slide, blocks));
      if (isRemainder && last.every(is("text"))) last = withPicture(slide, last, picture);
    }
  }
  document.querySelector("#beats").remove();
}

function label(slide, at) {
  const heading = slide.querySelector("h2").textContent;
  slide.querySelector(".number").textContent = `${at + 1} / ${slides.length}`;
  slide.querySelector(".keys").textContent = slide.querySelector("[data-kind=player]") ? PLAYER_KEYS : at ? "" : DECK_KEYS;
  if ([...contents.children].every(link => link.textContent !== heading)) {
    contents.append(Object.assign(document.createElement("a"), { href: `#${at + 1}`, textContent: heading }));
  }
}

function show(at) {
  document.activeElement.blur();
  slides[current].classList.remove("current");
  current = Math.max(0, Math.min(at, slides.length - 1));
  slides[current].classList.add("current");
  history.replaceState(null, "", `#${current + 1}`);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.target.matches(".coursework-player") && !ALWAYS_OURS.includes(key)) return;
  if (key in TURNS) show(current + TURNS[key]);
  else if (key === "c") contents.hidden = !contents.hidden;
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
