// What the Objects panel of a player displays at some steps, read from its geometry alone.
(player, steps) => {
  const body = player.querySelector(".objects .body"), svg = body.firstChild, slider = player.querySelector("input");
  const rectOf = element => element.getBoundingClientRect();
  const distance = (rect, { x, y }) => Math.max(rect.left - x, x - rect.right, rect.top - y, y - rect.bottom);
  const overlap = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
  const inView = element => {
    const [a, b] = [rectOf(element), rectOf(body)];
    return a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  };
  const outlines = new WeakMap();
  function pointsOf(path) {
    const length = path.getTotalLength(), count = Math.ceil(length / 6), matrix = path.getScreenCTM();
    if (!outlines.has(path)) outlines.set(path, Array.from({ length: count + 1 }, (_, k) => path.getPointAtLength(length * k / count)));
    return outlines.get(path).map(point => point.matrixTransform(matrix));
  }
  return steps.map(step => {
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    const scale = svg.getScreenCTM().a, origin = rectOf(svg), all = selector => [...svg.querySelectorAll(selector)];
    const nodes = all(".object, .again").map(element => ({ element, rect: rectOf(element.firstChild) }));
    const nodeAt = (point, reach) => nodes.findIndex(({ rect }) => distance(rect, point) <= reach * scale);
    const lines = all("path[fill=none]").map(path => ({ path, points: pointsOf(path) }));
    const arrows = lines.filter(({ path }) => path.nextSibling?.matches("polygon")).map(({ path, points }) => {
      const head = path.nextSibling, label = head.nextSibling?.matches("text") ? head.nextSibling.textContent : "";
      const tip = head.points[0].matrixTransform(head.getScreenCTM());
      if (label) tip.y += 15 * scale;
      return { from: nodeAt(points[0], 2), to: nodeAt(tip, 2), label, start: points[0].x, end: tip.x };
    });
    const plates = all("rect[rx='5'][y='-17']"), texts = all("text").map(text => ({ text, rect: rectOf(text) }));
    const isCovered = ({ text, rect }) =>
      texts.some(other => other.text !== text && overlap(rect, other.rect) > 3 * scale)
      || [...plates, ...nodes.map(node => node.element.firstChild)]
        .some(plate => plate.parentNode !== text.parentNode && overlap(rect, rectOf(plate)) > 2 * scale)
      || lines.some(({ points }) => points.some(point => distance(rect, point) < -2 * scale));
    const touched = [...all(".new"), ...plates.filter(plate => !plate.closest(".waiting") && plate.getAttribute("fill") !== "#888")];
    return {
      nodes: nodes.map(({ element, rect }) => ({
        texts: [...element.querySelectorAll("text")].map(text => text.textContent),
        x: Math.round((rect.left + rect.width / 2 - origin.left) / scale), y: Math.round((rect.top - origin.top) / scale),
        hasRing: element.querySelector("g rect") !== null && element.querySelectorAll("rect").length > 1,
        isFolded: texts.some(({ text, rect: under }) => /^(…|again)$/.test(text.textContent)
          && distance(rect, { x: under.left + under.width / 2, y: under.top }) < 8 * scale),
        middle: rect.left + rect.width / 2,
      })),
      arrows,
      texts: texts.filter(({ text }) => !plates.includes(text.previousSibling)).map(({ text, rect }) =>
        ({ text: text.textContent, x: rect.left + rect.width / 2, y: rect.top + rect.height / 2 })),
      tags: plates.map(plate => {
        const { left, width, top, height } = rectOf(plate);
        return { name: plate.nextSibling.textContent, x: left + width / 2, y: top + height / 2, isRunning: touched.includes(plate) };
      }),
      lit: all(".new > rect[fill='#f0750f']").map(patch => texts
        .filter(({ rect }) => distance(rectOf(patch), { x: rect.left + rect.width / 2, y: rect.top + rect.height / 2 }) < 0)
        .map(({ text }) => text.textContent)).flat(),
      covered: texts.filter(isCovered).map(({ text }) => text.textContent),
      isInView: !touched.length || inView(touched[0]) || !all(".new").length && touched.some(inView),
      smallestType: Math.min(14, ...texts.map(({ text }) => text.getAttribute("font-size") ?? 14)) * scale,
    };
  });
}
