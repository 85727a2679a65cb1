// The Objects panel: shows the sprites that Python drew for this step. A node that moves glides.

const FOLDED = -2, NEW = 1, RUNNING = 2, GLIDE_MS = 400;

// The names that point at each value, the running call's first. NOTHING names a returned object.
function tagsByValue({ timeline }, vertices, step, at) {
  const tags = new Map();
  function add(value, name, className) {
    if (!tags.has(value)) tags.set(value, new Map());
    if (!tags.get(value).has(name)) tags.get(value).set(name, className);
  }
  for (const { call } of [...stackOf(step), { call: timeline.globals }]) {
    const className = call === step.frame?.call && step.action !== END ? "running" : "waiting";
    for (const [name, value] of call.variables(at)) {
      if (isObject(value) || vertices.has(name)) add(value, name, className);
    }
  }
  if (step.result !== NOTHING) add(reference(step.result), NOTHING, "result");
  return tags;
}

// Gives a function that shows sprites in `layer`. One that is there already keeps its element.
function spriteLayer(layer) {
  let elements = new Map(), places = new Map();
  return sprites => {
    const before = elements, earlier = places, added = [], moved = [];
    [elements, places] = [new Map(), new Map()];
    for (const sprite of sprites) {
      const { markup, x, y, value, className } = sprite, key = `${value} ${x} ${y} ${markup}`;
      const place = `translate(${x}px, ${y}px)`, from = earlier.get(value) ?? place;
      let element = elements.get(key) ?? before.get(key);
      if (!element) {
        layer.insertAdjacentHTML("beforeend", `<g transform="translate(${x} ${y})">${markup}</g>`);
        element = layer.lastChild;
        if (value === NOTHING) added.push(element);
        else if (from !== place) moved.push([element, from, place]);
      }
      if (element.classList.value !== className) element.classList.value = className;
      if (value !== NOTHING) places.set(value, place);
      elements.set(key, sprite.element = element);
    }
    for (const [key, element] of before) if (!elements.has(key)) element.remove();
    // The panel first scrolls to where the nodes will be.
    if (moved.length && !matchMedia("(prefers-reduced-motion)").matches) queueMicrotask(() => glide(moved, added));
  };
}

// The arrows and tags that were `added` wait until the `moved` nodes have arrived.
function glide(moved, added) {
  for (const [element, ...transform] of moved) element.animate({ transform }, { duration: GLIDE_MS, easing: "ease-in-out" });
  for (const element of added) element.animate({ opacity: [0, 0, 1] }, 1.4 * GLIDE_MS);
}

function objectsPanel(player, body) {
  const { data } = player, MAX_TAGS = 4;
  const scenes = data.scenes.map(([width, , packed, places]) => {
    const fields = unpack(packed);
    return { width, places, sprites: Array.from({ length: fields.length / 8 }, (_, k) => fields.slice(8 * k, 8 * k + 8)) };
  });
  const drawnTags = new Map(data.tags.map(([name, ...drawn]) => [data.texts[name] ?? NOTHING, drawn]));
  const vertices = new Set(data.tags.filter(tag => tag[3]).map(([name]) => data.texts[name]));
  const whole = [0, 1].map(axis => greatest(data.scenes, scene => scene[axis]));
  const svg = canvas(data, body, ...whole), hint = body.parentNode.querySelector("small");
  const showSprites = spriteLayer(svg), unfolded = data.fans.length && foldedDiagram(player, body);

  function sceneAt({ width, places, sprites }, at) {
    const shown = sprites.filter(([, , , first, steps]) => first <= at && at < first + steps);
    return {
      places, view: [(width - whole[0]) / 2, 0, ...whole],
      sprites: shown.map(([markup, x, y, first, , value, alt, emphasis]) => ({
        markup: data.markup[markup], x, y, value, alt: data.texts[alt],
        isNew: emphasis === NEW && first === at, isTouched: emphasis === RUNNING,
      })),
    };
  }
  function tagSprites([value, x, y, side, rise], tags) {
    const names = [...tags.get(value) ?? []].filter(([name]) => drawnTags.has(name)).slice(0, MAX_TAGS);
    return names.map(([name, role], level) => {
      const [markup, width] = drawnTags.get(name);
      return {
        markup: data.markup[markup], x: x + side * width / 2, y: y - level * rise, value: NOTHING,
        className: `tag ${role}`, isTouched: role !== "waiting",
      };
    });
  }
  function frame([left, top, width, height]) {
    const margin = data.canvas[1], size = [width + 2 * margin, height + 2 * margin];
    svg.setAttribute("viewBox", [left - margin, top - margin, ...size]);
    svg.style.setProperty("--across", size[0]);
    svg.style.setProperty("--down", size[1]);
  }
  return (step, at) => {
    const index = data.showings.findLast(([first]) => first <= at)?.[1], tags = tagsByValue(player, vertices, step, at);
    const isFolded = index === FOLDED && unfolded, scene = scenes[index];
    const { sprites, places, view } = isFolded ? unfolded(step, at, tags) : sceneAt(scene ?? { width: 0, places: [], sprites: [] }, at);
    for (const sprite of sprites) {
      const role = sprite.value === NOTHING ? "" : `object ${tags.get(sprite.value)?.values().next().value ?? ""}`;
      sprite.className ??= `${role} ${sprite.isNew ? "new" : ""}`;
    }
    const all = [...sprites, ...places.flatMap(place => tagSprites(place, tags))];
    showSprites(all);
    frame(view);
    svg.ariaLabel = sprites.map(sprite => sprite.alt).filter(Boolean).join("; ") || "No arrows.";
    hint.textContent = scene || isFolded ? data.legend || "blue: this call's variables; orange: just changed"
      : "not drawn this late in a long run, except at its last step";
    // What must be in view, the most important first.
    const touched = [...all.filter(one => one.isNew), ...all.filter(one => one.isTouched).reverse()];
    return touched.map(sprite => sprite.element);
  };
}

PANELS.objects = objectsPanel;
