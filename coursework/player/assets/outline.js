// A call tree too big to draw, as rows.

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
function outlineTree(player, body, { skyline: bars, source: bareSource, places }) {
  const NEIGHBOURS = 3, LEVELS = 12;
  const showSkyline = skyline(bars, player.calls, body);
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
    if (call.mark && state !== "future") element.append(make("small", call.mark, MARKS[call.mark]));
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
    body.replaceChildren(...above, ...rowsBelow(parent, path, 0, callStates(step.frame?.call, step, at), at));
    showSkyline(step);
    const current = body.querySelector(".current");
    if (hadFocus) (current ?? body.firstChild).focus({ preventScroll: true });
    return current;
  };
}
