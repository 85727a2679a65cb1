// The Objects panel: shows the sprites that Python drew for this step, and stacks the tags.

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

function objectsPanel(player, body) {
  const { data } = player, MAX_TAGS = 4, NO_SCENE = { width: 0, sprites: [], places: [] };
  const spritesIn = fields => Array.from({ length: fields.length / 8 }, (_, k) => fields.slice(8 * k, 8 * k + 8));
  const scenes = data.scenes.map(([width, height, fields, places]) =>
    ({ width, height, sprites: spritesIn(unpack(fields)), places }));
  const drawnTags = new Map(data.tags.map(([name, ...drawn]) => [data.texts[name] ?? NOTHING, drawn]));
  const vertices = new Set(data.tags.filter(tag => tag[3]).map(([name]) => data.texts[name]));
  const width = greatest(scenes, one => one.width), height = greatest(scenes, one => one.height);
  const svg = canvas(data, body, width, height), hint = body.parentNode.querySelector("small");
  svg.innerHTML = "<g><g></g><g></g></g>";
  const [spriteLayer, tagLayer] = svg.firstChild.children, elements = new Map();
  const group = (className, x, y, markup) =>
    `<g class="${className}" transform="translate(${x} ${y})">${data.markup[markup]}</g>`;
  // Most steps change few sprites, so the others keep their elements.
  function showSprites(sprites, tags, at) {
    const wanted = new Set(sprites);
    for (const [sprite, element] of elements) {
      if (!wanted.has(sprite) && elements.delete(sprite)) element.remove();
    }
    for (const sprite of sprites) {
      const [markup, x, y, first, , value, , isNew] = sprite;
      if (!elements.has(sprite)) {
        spriteLayer.insertAdjacentHTML("beforeend", group("", x, y, markup));
        elements.set(sprite, spriteLayer.lastChild);
      }
      const holder = value === NOTHING ? "" : `object ${tags.get(value)?.values().next().value ?? ""}`;
      const className = `${holder} ${isNew && first === at ? "new" : ""}`, { classList } = elements.get(sprite);
      if (classList.value !== className) classList.value = className;
    }
  }
  function tagsMarkup([value, x, y, side, rise], tags) {
    const names = [...tags.get(value) ?? []].filter(([name]) => drawnTags.has(name)).slice(0, MAX_TAGS);
    return names.map(([name, className], level) => {
      const [markup, width] = drawnTags.get(name);
      return group(`tag ${className}`, x + side * width / 2, y - level * rise, markup);
    });
  }
  // What has just changed or been assigned; otherwise the panel stays where the work was.
  function focus(call, at) {
    const assigned = [...call?.variables(at) ?? []].findLast(([name, value]) => isObject(value) && call.setAt(name, at));
    const running = [...elements].filter(([, element]) => element.matches(".running"));
    const chosen = running.find(([sprite]) => sprite[5] === assigned?.[1])
      ?? running.find(([, element]) => !scrollNeeded(body, element).some(Boolean)) ?? running.at(-1);
    return svg.querySelector(".new") ?? chosen?.[1];
  }
  return (step, at) => {
    const scene = scenes[data.showings.findLast(([first]) => first <= at)?.[1]] ?? NO_SCENE;
    const tags = tagsByValue(player, vertices, step, at);
    const sprites = scene.sprites.filter(([, , , first, steps]) => first <= at && at < first + steps);
    const alt = sprites.map(sprite => data.texts[sprite[6]]).filter(Boolean);
    showSprites(sprites, tags, at);
    tagLayer.innerHTML = scene.places.flatMap(place => tagsMarkup(place, tags)).join("");
    svg.firstChild.setAttribute("transform", `translate(${(width - scene.width) / 2})`);
    svg.ariaLabel = alt.join("; ") || "No arrows.";
    hint.textContent = scene !== NO_SCENE ? "blue: the running call's; orange: just changed"
      : "not drawn this late in a long run, except at its last step";
    return focus(step.frame?.call, at);
  };
}

PANELS.objects = objectsPanel;
