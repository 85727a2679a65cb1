// Each panel is set up once, and gives back a function that shows a step in it.
// Recorded text is only ever appended as text. The only markup is SVG that Python has vouched for.

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// Scrolls the panel alone: scrollIntoView would move the notebook too.
function reveal(body, element) {
  if (!element) return;
  const outer = body.getBoundingClientRect(), inner = element.getBoundingClientRect();
  const offCentre = (start, end) => inner[start] < outer[start] || inner[end] > outer[end]
    ? (inner[start] + inner[end] - outer[start] - outer[end]) / 2 : 0;
  body.scrollBy(offCentre("left", "right"), offCentre("top", "bottom"));
}

function codePanel({ data }, body) {
  const listings = data.listings.map(lines => make("div", "listing", ...lines.map((pieces, at) => {
    const line = make("div", "line", ...pieces.map(([kind, text]) => make("span", kind, text)));
    line.dataset.number = at + 1;
    line.style.setProperty("--indent", `${Math.max(line.textContent.search(/\S/), 0)}ch`);
    return line;
  })));
  body.append(...listings);
  return ({ frame }) => {
    const running = listings[frame?.call.source ?? 0];
    for (const listing of listings) listing.classList.toggle("running", listing === running);
    body.querySelector(".current")?.classList.remove("current");
    const line = frame && running.children[frame.line - 1];
    line?.classList.add("current");
    return line;
  };
}

function picturePanel({ data }, body) {
  const pictures = unpackPictures(data), [font, margin] = data.canvas;
  const greatest = side => pictures.reduce((most, one) => Math.max(most, one[side]), 0) + 2 * margin;
  const width = greatest("width"), height = greatest("height");
  body.innerHTML = `<svg role="img" width="${width}" height="${height}" ${font} fill="currentColor"
    text-anchor="middle" viewBox="${-margin} ${-margin} ${width} ${height}"></svg>`;
  body.parentNode.style.flexBasis = `${0.78 * width + 22}px`;
  const svg = body.firstChild;
  let shown;
  return ({ picture }) => {
    if (picture === shown) return;
    shown = picture;
    const { parts, alt } = pictures[picture] ?? { parts: [], alt: [] };
    svg.innerHTML = parts.map(part => data.markup[part]).join("");
    svg.ariaLabel = alt.map(piece => data.texts[piece]).join(", ") || "Nothing to draw yet.";
  };
}

function stackPanel({ data }, body) {
  const MOST_FRAMES = 20;
  function card(frame, step) {
    const isTop = frame === step.frame;
    const names = step.changes.filter((_, at) => at % 2 === 0).map(name => data.texts[name]);
    const changed = isTop && step.action === LINE ? names : [];
    // A waiting call does not repeat the arguments that its label shows.
    const variables = [...frame.variables]
      .filter(([name, text]) => isTop || frame.call.given.get(name) !== text)
      .map(([name, text]) => make("span", changed.includes(name) ? "changed" : "", `${name} = ${text}`));
    const place = isTop || !frame.line ? "" : `waits at line ${frame.line}`;
    const element = make("div", isTop ? "frame current" : "frame",
      make("div", "", make("b", "", frame.call.label), make("small", "", place)),
      make("div", "", ...variables));
    if (isTop && leaves(step)) {
      const verb = { [RETURN]: "returns", [YIELD]: "yields", [RAISE]: "raises" }[step.action];
      element.append(make("div", "back", `↓ ${verb} ${data.texts[step.value]}`));
    }
    return element;
  }
  function cardsBelow(step) {
    const cards = [];
    let frame = step.frame?.below;
    for (; frame && cards.length < MOST_FRAMES; frame = frame.below) cards.push(card(frame, step));
    if (frame) cards.push(make("div", "gap", `… and ${counted(frame.height, "more call")}`));
    return cards;
  }
  let below = {};
  return step => {
    const top = step.frame ? card(step.frame, step) : make("div", "gap", "The stack is empty.");
    if (step.frame?.below === below) body.firstChild.replaceWith(top);
    else body.replaceChildren(top, ...cardsBelow(step));
    below = step.frame?.below;
    return top;
  };
}

function outputPanel(_, body) {
  const end = make("span", "");
  return ({ output }) => {
    body.replaceChildren(output, end);
    return end;
  };
}

// Gives a function from a call to the classes that say how far it has got.
function callStates(step, at) {
  const open = new Set();
  for (let frame = step.frame; frame; frame = frame.below) open.add(frame.call);
  return call => {
    const ending = call.last > at ? "" : call.failed ? "finished failed" : "finished";
    if (call === step.frame?.call) return `current ${ending}`;
    return open.has(call) ? "waiting" : call.first > at ? "future" : ending;
  };
}

function drawnTree({ data, calls }, body) {
  const [svg, caption] = data.drawing;
  body.innerHTML = svg;
  const drawing = body.firstChild, width = drawing.width.baseVal.value;
  drawing.setAttribute("role", "group");
  drawing.style.cssText += `;width:${0.9 * width}px;min-width:${0.6 * width}px`;
  body.parentNode.style.flexBasis = `${Math.max(0.8 * width + 22, 130)}px`;
  body.parentNode.querySelector("small").append(caption || "click to jump");
  const nodes = calls.map(call => {
    const node = body.querySelector(`[data-key="${call.index}"]`);
    Object.assign(node, { role: "button", tabIndex: 0, ariaLabel: call.label });
    node.dataset.call = call.index;
    return node;
  });
  return (step, at) => {
    const stateOf = callStates(step, at);
    calls.forEach(call => nodes[call.index].setAttribute("class", stateOf(call)));
    return nodes[step.frame?.call.index];
  };
}

// The whole tree in miniature, with a line at the running call. A click jumps there.
function skyline(bars, calls, body) {
  const width = bars.length, height = Math.max(...bars.flat());
  const path = bars.map(([top, bottom], at) => `M${at} ${top}h1V${bottom}h-1z`).join("");
  body.insertAdjacentHTML("beforebegin", `<svg class="skyline" aria-hidden="true"
    viewBox="0 0 ${width} ${height}" preserveAspectRatio="none"><path d="${path}" fill="#888a"/>
    <rect height="${height}" fill="#2f81f733"/><path d="M0 0V${height}" stroke="#2f81f7"
    stroke-width="2" vector-effect="non-scaling-stroke"/></svg>`);
  const svg = body.previousElementSibling, [, past, marker] = svg.children;
  svg.onclick = event => {
    const { left, width } = svg.getBoundingClientRect();
    svg.dataset.call = Math.min(Math.floor((event.clientX - left) / width * calls.length), calls.length - 1);
  };
  return step => {
    const x = step.started / calls.length * width;
    past.setAttribute("width", x);
    marker.setAttribute("transform", `translate(${x})`);
  };
}

// Only the path to the running call is unfolded, with a few neighbours at each level.
function foldedTree(player, body) {
  const NEIGHBOURS = 3, LEVELS = 12;
  const [bars, caption, bareSource, places] = player.data.folding;
  const showSkyline = skyline(bars, player.calls, body);
  body.parentNode.classList.add("folded");
  body.parentNode.querySelector("small").append(caption);
  function row(call, level, className, ...children) {
    const element = make("button", `row ${className}`, ...children);
    element.dataset.call = call.index;
    element.style.setProperty("--indent", `${10 * level}px`);
    return element;
  }
  const skipped = (call, level, text) => row(call, level, "", make("small", "", `… ${text}`));
  function callRow(call, level, state, isOpen) {
    const sign = !call.size ? "·" : isOpen ? "▾" : "▸";
    const label = call.source === bareSource ? places.map(at => call.values[at]).join(", ") : call.label;
    const element = row(call, level, state, make("span", "", `${sign} ${label}`));
    element.title = `${call.label}, with ${counted(call.size, "call")} below it`;
    if (state.includes("finished")) element.append(make("span", "back", call.outcome));
    if (call.size && !isOpen) element.append(make("small", "", `+${call.size.toLocaleString("en")}`));
    return element;
  }
  function rowsBelow(parent, path, level, stateOf, at) {
    const { children } = parent;
    const middle = path[0]?.place ?? Math.max(children.findLastIndex(call => call.first <= at), 0);
    const from = Math.max(middle - NEIGHBOURS, 0), to = middle + NEIGHBOURS + 1;
    const rows = from ? [skipped(children[from - 1], level, counted(from, "earlier call"))] : [];
    for (const call of children.slice(from, to)) {
      rows.push(callRow(call, level, stateOf(call), call === path[0]));
      if (call === path[0]) rows.push(...rowsBelow(call, path.slice(1), level + 1, stateOf, at));
    }
    if (children[to]) rows.push(skipped(children[to], level, counted(children.length - to, "later call")));
    return rows;
  }
  return (step, at) => {
    const path = [step.frame?.call ?? player.calls[0]];
    while (path[0].depth && path.length < LEVELS) path.unshift(path[0].parent);
    const { parent, depth } = path[0];
    const above = depth ? [skipped(parent, 0, `${counted(depth, "level")} above`)] : [];
    const hadFocus = body.contains(body.getRootNode().activeElement);
    body.replaceChildren(...above, ...rowsBelow(parent, path, 0, callStates(step, at), at));
    showSkyline(step);
    const current = body.querySelector(".current");
    if (hadFocus) (current ?? body.firstChild).focus({ preventScroll: true });
    return current;
  };
}

// The tree changes only when a call starts or ends, so most steps leave it alone.
function treePanel(player, body) {
  const show = (player.data.drawing ? drawnTree : foldedTree)(player, body);
  let shown, current;
  return (step, at) => {
    if (step.turns !== shown) current = show(step, at);
    shown = step.turns;
    return current;
  };
}

const PANELS = {
  code: codePanel,
  picture: picturePanel,
  stack: stackPanel,
  tree: treePanel,
  output: outputPanel,
};
