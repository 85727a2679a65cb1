// The playground: an editor and a player, with the code and the step in the address's fragment.
//
// The code may be a stranger's. It runs only when Run is pressed, in a sandbox that is then thrown away.
// That sandbox returns text and a recording. A second one, in which no such code ever runs, checks the
// recording with `Player.from_json` and writes the player. Only that HTML is put in the page.
import { EXAMPLES } from "./examples.js";
import { Sandbox } from "./sandbox.js";

const MAX_CODE_LENGTH = 50_000;
const MAX_TEXT_LENGTH = 30_000;
const ADDRESS_DELAY_MS = 400; // Safari refuses more than 100 changes of address in 30 seconds

const find = (id) => document.getElementById(id);
const say = (text) => (find("status").textContent = text.slice(0, MAX_TEXT_LENGTH));

let runner = new Sandbox();
let trusted = new Sandbox();
let running = null; // stands for the run in progress, so that the reply to a stopped one is ignored
let step = ""; // of the code that is in the editor
let addressTimer;

const { Editor } = await import("./editor.js"); // after Python has begun to load
const editor = new Editor(find("editor"), { onChange, onRun: run });

function link() {
  return new URL(`#${new URLSearchParams({ code: editor.code, step: step || 1 })}`, location).href;
}

function updateAddress() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", link()), ADDRESS_DELAY_MS);
}

function onChange() {
  if (find("player").firstChild) say("The code has changed. Press Run to watch it.");
  step = "";
  find("player").dataset.isCurrent = "";
  updateAddress();
}

function show(printed, html) {
  find("printed").textContent = printed.slice(0, MAX_TEXT_LENGTH);
  find("printed").hidden = !printed;
  const content = document.createRange().createContextualFragment(html); // unlike innerHTML, it runs the script
  if (step) content.querySelector(".coursework-player")?.setAttribute("data-step", step);
  find("player").replaceChildren(content);
  find("player").dataset.isCurrent = "yes";
}

function setRunning(run) {
  running = run;
  find("stop").disabled = !run;
  find("run").disabled = Boolean(run);
}

async function run() {
  if (running) return;
  const code = editor.code;
  if (code.length > MAX_CODE_LENGTH) return say(`This is too long to run. The limit is ${MAX_CODE_LENGTH.toLocaleString("en")} characters.`);
  const thisRun = Symbol();
  setRunning(thisRun);
  show("", "");
  say("Running…");
  try {
    const { result: recording, printed } = await runner.call("run", code).finally(() => runner.stop());
    const html = recording && (await trusted.call("player_html", recording)).result;
    if (running !== thisRun) return;
    show(printed, html);
    say(html ? "" : "There is nothing to step through yet. The program must run as far as a call to a function of its own.");
    if (code !== editor.code) onChange();
    else find("status").parentNode.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (running !== thisRun) return;
    say(`Python could not finish: ${error.message}`);
    trusted.stop();
    trusted = new Sandbox();
  }
  finish();
}

function finish() {
  runner.stop();
  runner = new Sandbox();
  setRunning(null);
}

function stop() {
  trusted.stop(); // it may be the one that is busy, with a huge recording
  trusted = new Sandbox();
  finish();
  say("Stopped.");
}

// Shows the code that the address holds. A link from a notebook has its cells, of which few are needed.
async function openAddress() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  clearTimeout(addressTimer);
  if (running) stop();
  show("", "");
  let code = fragment.get("code");
  let advice = code === null ? "Press Run to watch this program." : "Read this code, and press Run to watch it.";
  if (fragment.has("cell")) {
    const cells = fragment.getAll("cell");
    say("Finding the cells that this one needs…");
    code = await trusted.call("program_for", cells).then(({ result }) => result, () => cells.join("\n\n"));
    advice = "Press Run to see that this shows what you mean. Then press Copy link, and send the link.";
  }
  editor.code = code ?? Object.values(EXAMPLES)[0];
  step = fragment.get("step");
  say(advice);
  find("run").disabled = find("copy").disabled = false;
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(link());
    say("The link is copied. It opens this code, at this step.");
  } catch {
    say("Copy the link from the browser's address bar.");
  }
}

// An example gets an entry of its own in the history, so Back returns to the code that it replaced.
function openExample({ target: menu }) {
  history.replaceState(null, "", link());
  location.hash = new URLSearchParams({ code: EXAMPLES[menu.value] });
  menu.value = "";
}

find("examples").append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
find("examples").onchange = openExample;
find("run").onclick = run;
find("stop").onclick = stop;
find("copy").onclick = copyLink;
find("player").addEventListener("stepchange", ({ detail }) => {
  if (find("player").dataset.isCurrent) step = detail.step;
  updateAddress();
});
addEventListener("hashchange", openAddress);
await openAddress();
