// The Objects panel of a run with many nodes: hangs up the fans (see folded.py) on the way to the
// nodes that the step is about. Any other box that has children says so with an ellipsis.

function foldedDiagram({ data }, body) {
  const MAX_LEVELS = 5, MAX_STRUCTURES = 3, TAG_ROOM = 70, WIDTH = 420, HEIGHT = 420;
  const histories = new Map(), changes = new Map();
  for (const [first, value, fan, parts, children] of unpack(data.folded)) {
    const [arrows, width, height, isNode, places] = data.fans[fan];
    historyIn(histories, value).add(first, { first, parts, children, arrows, width, height, isNode, places });
    if (!changes.has(first)) changes.set(first, []);
    changes.get(first).push(value);
  }
  fitTo(body, WIDTH, HEIGHT);
  body.classList.add("steady");
  const boxAt = (value, at) => histories.get(value)?.values[histories.get(value).find(at)];

  // The box that each box hangs from, which is a node if any node links to it.
  function parentsAt(starts, at) {
    const parents = new Map(starts.map(value => [value, null]));
    for (const [value] of parents) {
      const { children, isNode } = boxAt(value, at) ?? { children: [] };
      for (const child of children) {
        if (!parents.get(child) || isNode && !boxAt(parents.get(child), at).isNode) parents.set(child, value);
      }
    }
    return parents;
  }

  // For each structure, the way down to the first of its `wanted` boxes, or on to a later one.
  function pathsTo(wanted, parents) {
    const paths = [];
    for (const value of wanted) {
      const upwards = new Set([value]);
      for (const one of upwards) if (parents.get(one)) upwards.add(parents.get(one));
      const path = [...upwards].reverse(), known = paths.findIndex(other => other.some(one => upwards.has(one)));
      if (known < 0) paths.push(path);
      else if (paths[known].every((one, level) => one === path[level])) paths[known] = path;
    }
    return paths.slice(0, MAX_STRUCTURES).sort(([a], [b]) => b - a);
  }

  const note = (text, x, y) => ({ markup: `<text font-size="12">${text}</text>`, x, y, value: NOTHING });

  // Adds the sprites of the box `value`, with its top edge centred on (x, y), and of those below it.
  function hang(picture, value, x, y, path, at) {
    const box = boxAt(value, at), isAgain = picture.values.has(value);
    if (!box) return picture.sprites.push(note("…", x, y + 12));
    const left = x - box.width / 2, markup = box.parts.map(part => data.markup[part]).join("");
    picture.values.add(value);
    picture.sprites.push(isAgain ? { markup, x: left, y, value: NOTHING, className: "again" }
      : { markup, x: left, y, value, isNew: at > 0 && box.first === at });
    if (isAgain) return picture.sprites.push(note("again", x, y + box.height + 13));
    picture.places.push([value, left + box.width + 3, y + 18, 1, -18]);
    picture.right = Math.max(picture.right, left + box.width + TAG_ROOM);
    picture.left = Math.min(picture.left, left);
    picture.bottom = Math.max(picture.bottom, y + box.height + 16);
    if (value !== path[0]) return box.children.length && picture.sprites.push(note("…", x, y + box.height + 10));
    picture.sprites.push({ markup: data.markup[box.arrows], x: left, y, value: NOTHING });
    box.children.forEach((child, k) => hang(picture, child, left + box.places[2 * k], y + box.places[2 * k + 1], path.slice(1), at));
  }

  return (step, at, tags) => {
    const held = [...tags.keys()].filter(value => boxAt(value, at)), parents = parentsAt(held.toReversed(), at);
    const call = step.frame?.call, variables = [...call?.variables(at) ?? []];
    const assigned = variables.filter(([name]) => call.setAt(name, at)).map(([, value]) => value);
    const wanted = [...at ? changes.get(at) ?? [] : [], reference(step.result), ...assigned, ...held];
    const isNode = value => boxAt(value, at).isNode, shown = wanted.filter(value => parents.has(value) && boxAt(value, at));
    const all = { sprites: [], places: [] };
    let left, right, bottom = 0;
    for (const path of pathsTo([...shown.filter(isNode), ...shown], parents)) {
      const picture = { sprites: [], places: [], values: new Set(), left: -20, right: 20, bottom: 0 };
      const above = Math.max(path.length - MAX_LEVELS, 0);
      if (above) picture.sprites.push(note(`⋮ ${counted(above, "level")} above`, 0, -8));
      hang(picture, path[above], 0, 0, path.slice(above), at);
      const shift = right === undefined ? 0 : right - picture.left;
      all.sprites.push(...picture.sprites.map(sprite => ({ ...sprite, x: sprite.x + shift })));
      all.places.push(...picture.places.map(([value, x, ...rest]) => [value, x + shift, ...rest]));
      [left, right, bottom] = [left ?? picture.left, picture.right + shift, Math.max(bottom, picture.bottom)];
    }
    // The frame stays as it is unless the picture needs more, so that the root keeps its place.
    const start = Math.min(left ?? 0, -WIDTH / 2 + TAG_ROOM / 2), end = Math.max(right ?? 0, start + WIDTH);
    return { ...all, view: [start, -22, end - start, Math.max(bottom + 22, HEIGHT)] };
  };
}
