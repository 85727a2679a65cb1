// The Call tree panel: boxes where the tree fits, and rows where it does not.

// Gives a function from a call to the classes that say how far it has got.
function callStates(running, step, at) {
  const open = new Set(stackOf(step).map(frame => frame.call));
  return call => {
    const ending = call.last > at ? "" : call.failed ? "finished failed" : "finished";
    if (call === running) return `current ${call.mark} ${ending}`;
    return open.has(call) ? `waiting ${call.mark}` : call.first > at ? "future" : `${call.mark} ${ending}`;
  };
}

const MARKS = { cached: "from the cache", repeat: "solved before" };

function drawnTree({ calls }, body, { svg }) {
  body.innerHTML = svg;
  const drawing = body.firstChild, nodes = new Map();
  drawing.setAttribute("role", "group");
  drawing.removeAttribute("style");
  fitTo(body, drawing.width.baseVal.value, drawing.height.baseVal.value);
  for (const node of drawing.querySelectorAll("[data-key]")) {
    const call = calls[node.dataset.key];
    if (!call) continue;
    Object.assign(node, { role: "button", tabIndex: 0, ariaLabel: call.label, ariaDescription: MARKS[call.mark] });
    node.dataset.call = call.index;
    node.appendChild(document.createElementNS(drawing.namespaceURI, "title")).append(call.label);
    nodes.set(call, node);
  }
  return (step, at) => {
    // While a helper that is folded away runs, its caller stands for it.
    const running = stackOf(step).find(frame => nodes.has(frame.call))?.call;
    const stateOf = callStates(running, step, at);
    nodes.forEach((node, call) => node.setAttribute("class", stateOf(call)));
    return nodes.get(running);
  };
}

function treePanel(player, body) {
  const { trees } = player.data, section = body.parentNode, heading = section.querySelector("h4");
  const helpers = make("button", "pill", "Helper calls");
  let tree, show, shown, current;
  function use(chosen) {
    section.querySelector(".skyline")?.remove();
    fitTo(body, 0, 0);
    section.classList.toggle("folded", !chosen.svg);
    heading.querySelector("small").textContent = chosen.caption || "click to jump";
    helpers.ariaPressed = chosen.hasHelpers;
    [tree, show, shown] = [chosen, (chosen.svg ? drawnTree : outlineTree)(player, body, chosen), null];
  }
  for (const mark in MARKS) {
    if (player.calls.some(call => call.mark === mark)) heading.append(make("small", `key ${mark}`, MARKS[mark]));
  }
  if (trees.length > 1) heading.append(helpers);
  helpers.onclick = () => { use(trees.find(one => one !== tree)); player.arrange(); };
  use(trees[0]);
  // The tree changes only when a call starts or ends, so most steps leave it alone.
  return (step, at) => {
    if (step.turns !== shown) current = show(step, at);
    shown = step.turns;
    return current;
  };
}

PANELS.tree = treePanel;
