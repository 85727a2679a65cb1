// A JupyterLab extension that looks after a student's work in the browser edition.
// `coursework publish` joins the scripts of this folder into one, so they share their names.

const NAME = "recursion-coursework";
const HERE = document.currentScript.src;
const SITE = new URL("../..", HERE);
const RUNTIME = new URL("static/pyodide/", SITE);
const SITE_KEY = `${NAME} ${SITE}`; // two sites on one host must not share locks, channels or records

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const notices = element("div", { className: "cw-notices", role: "status" });

// Shows a notice until it is dismissed, unless the same one is showing. `actions` are further buttons.
function tell(text, actions = {}) {
  if ([...notices.querySelectorAll("p")].some((each) => each.textContent === text)) return;
  const buttons = Object.entries({ ...actions, "Got it": () => {} }).map(([label, action]) =>
    element("button", { onclick: () => (notice.remove(), action()) }, label),
  );
  const notice = element("div", { className: "cw-notice" }, element("p", {}, text), ...buttons);
  notices.append(notice);
}

// Replaces a method with `replacement`, which gets the original method before its arguments.
function wrap(object, method, replacement) {
  const original = object[method].bind(object);
  object[method] = (...args) => replacement(original, ...args);
}

// Runs jobs of one name in turn, across tabs. Without https there are no locks, only this tab's queue.
const queues = new Map();

function inTurn(name, job) {
  const locked = () => (navigator.locks ? navigator.locks.request(`${SITE_KEY} ${name}`, job) : job());
  queues.set(name, (queues.get(name) ?? Promise.resolve()).then(locked, locked));
  return queues.get(name);
}

function openDocuments(app) {
  return [...new Set([...app.shell.widgets("main")].map((widget) => widget.context))].filter((each) => each?.isReady);
}
