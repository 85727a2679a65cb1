// Each panel is set up once, and gives back a function that shows a step in it.
// Recorded text is only ever appended as text. The only markup is SVG that Python has vouched for.

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// Scrolls `body` to show as many of the `elements` as fit, the first ones first.
// It scrolls the panel alone, where scrollIntoView would move the notebook too.
function reveal(body, elements) {
  const outer = body.getBoundingClientRect(), zoom = outer.width / body.offsetWidth || 1, MARGIN = 24;
  const boxes = [elements ?? []].flat().map(element => element.getBoundingClientRect());
  function distance(start, end) {
    let low = boxes[0][start], high = boxes[0][end];
    for (const box of boxes) {
      const wider = [Math.min(low, box[start]), Math.max(high, box[end])];
      if (wider[1] - wider[0] < outer[end] - outer[start] - MARGIN) [low, high] = wider;
    }
    return low < outer[start] || high > outer[end] - 8 ? (low + high - outer[start] - outer[end]) / 2 / zoom : 0;
  }
  if (boxes.length) body.scrollBy(distance("left", "right"), distance("top", "bottom"));
}

// For each function, the steps at which each of its lines is the current one.
function stepsByLine({ data, steps }) {
  const found = data.listings.map(lines => lines.map(() => []));
  steps.forEach(({ action, frame }, at) => action !== END && frame && found[frame.call.source][frame.line - 1]?.push(at));
  return found;
}

function codePanel(player, body) {
  const visits = stepsByLine(player);
  // A click runs to the line's next step, or to its first if it has no more. A drag only selects.
  function runTo(steps) {
    if (!String(getSelection())) player.jump(steps.find(at => at > player.at) ?? steps[0]);
  }
  const listings = player.data.listings.map((lines, source) => make("div", "listing", ...lines.map((pieces, at) => {
    const line = make("div", "line", ...pieces.map(([kind, text]) => make("span", kind, text)));
    line.dataset.number = at + 1;
    line.style.setProperty("--indent", `${Math.max(line.textContent.search(/\S/), 0)}ch`);
    if (visits[source][at].length) {
      line.classList.add("reached");
      line.onclick = () => runTo(visits[source][at]);
    }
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

const greatest = (items, measure) => items.reduce((most, one) => Math.max(most, measure(one)), 0);

// An empty drawing that fills the panel, and shrinks or grows with it within bounds.
function canvas(data, body, width, height) {
  const [font, margin] = data.canvas, size = [width + 2 * margin, height + 2 * margin];
  body.innerHTML = `<svg role="img" width="${size[0]}" height="${size[1]}" ${font} fill="currentColor"
    text-anchor="middle" viewBox="${-margin} ${-margin} ${size.join(" ")}"></svg>`;
  fitTo(body, ...size);
  return body.firstChild;
}

function fitTo(body, width, height) {
  body.parentNode.style.setProperty("--width", `${width}px`);
  body.parentNode.style.setProperty("--height", `${height}px`);
}

function picturePanel({ data }, body) {
  const pictures = unpackPictures(data);
  const left = greatest(pictures, one => one.x), top = greatest(pictures, one => one.y);
  const width = left + greatest(pictures, one => one.width - one.x);
  const svg = canvas(data, body, width, top + greatest(pictures, one => one.height - one.y));
  let shown;
  return ({ picture }) => {
    if (picture === shown) return;
    shown = picture;
    const { parts, alt, x, y } = pictures[picture] ?? { parts: [], alt: [], x: 0, y: 0 };
    const markup = parts.map(part => data.markup[part]).join("");
    svg.innerHTML = `<g transform="translate(${left - x} ${top - y})">${markup}</g>`;
    svg.ariaLabel = alt.map(piece => data.texts[piece]).join(", ") || "Nothing to draw yet.";
  };
}

// Numbers the objects that have more than one name. The oldest come first, so the numbers last.
function sharedObjects(scopes) {
  const names = new Map();
  for (const variables of scopes.toReversed()) {
    for (const value of variables.values()) if (isObject(value)) names.set(value, (names.get(value) ?? 0) + 1);
  }
  return new Map([...names].filter(([, count]) => count > 1).map(([value], at) => [value, at]));
}

function stackPanel({ data, timeline }, body) {
  const MAX_FRAMES = 20, COLOURS = 5, BADGES = "●◆▲■★✚▼♥♣", hint = body.parentNode.querySelector("small");
  // A deep stack, or calls that share objects, are worth seeing whole, so then the panel makes room for several.
  body.parentNode.classList.toggle("roomy", timeline.calls.some(call => call.depth >= (timeline.objects.size ? 1 : 3)));
  function variable(name, value, step, at, shared, isSet) {
    const isChanged = step.action === LINE && (isSet || timeline.isRetold(value, at));
    const element = make("span", isChanged ? "changed" : "", `${name} = ${timeline.text(value, at)}`);
    element.title = element.textContent;
    if (shared.has(value)) {
      element.classList.add("shared", `colour-${shared.get(value) % COLOURS}`);
      element.dataset.badge = BADGES[shared.get(value) % BADGES.length];
    }
    return element;
  }
  function card(frame, variables, step, at, shared) {
    const isTop = frame === step.frame, { call } = frame;
    // A waiting call does not repeat the plain arguments that its label shows.
    const shown = [...variables]
      .filter(([name, value]) => isTop || call.given?.get(name) !== value)
      .map(([name, value]) => variable(name, value, step, at, shared, call.setAt(name, at)));
    const place = isTop || !frame.line ? "" : `waits at line ${frame.line}`;
    const element = make("div", isTop ? "frame current" : "frame",
      make("div", "", make("b", "", call.label), make("small", "", place)),
      make("div", "", ...shown));
    if (isTop && leaves(step)) {
      const verb = { [RETURN]: "returns", [YIELD]: "yields", [RAISE]: "raises" }[step.action];
      element.append(make("div", "back", `↓ ${verb} ${data.texts[step.value]}`));
    }
    return element;
  }
  return (step, at) => {
    const all = stackOf(step), frames = all.slice(0, MAX_FRAMES), hidden = all.length - frames.length;
    if (timeline.globals.variables(at).size) frames.push({ call: timeline.globals });
    const scopes = frames.map(({ call }) => call.variables(at)), shared = sharedObjects(scopes);
    const cards = frames.map((frame, place) => card(frame, scopes[place], step, at, shared));
    if (hidden) cards.splice(MAX_FRAMES, 0, make("div", "gap", `… and ${counted(hidden, "more call")}`));
    const isCut = step.action === END && step.value === 1;
    if (!step.frame) cards.unshift(make("div", "gap", `The stack is ${isCut ? "not shown" : "empty"}.`));
    hint.textContent = shared.size ? "same mark, same object" : "newest on top";
    body.replaceChildren(...cards);
    return cards[0];
  };
}

function outputPanel(_, body) {
  const end = make("span", "");
  return ({ output }) => {
    body.replaceChildren(output, end);
    return end;
  };
}

const PANELS = { code: codePanel, picture: picturePanel, stack: stackPanel, output: outputPanel };
