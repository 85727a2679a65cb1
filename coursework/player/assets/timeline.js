// Unpacks the frames (see frames.py), so that any step can be shown at once.

const [LINE, CALL, RESUME, RETURN, YIELD, RAISE, END] = [0, 1, 2, 3, 4, 5, 6];
const enters = step => step?.action === CALL || step?.action === RESUME;
const leaves = step => [RETURN, YIELD, RAISE].includes(step?.action);

function unpackCalls(data) {
  const top = { children: [], depth: -1, size: 0 };
  const calls = [];
  for (const [source, parent, outcome, given] of data.calls) {
    const [name, parameters] = data.sources[source];
    const values = given.map(index => data.texts[index]);
    const call = {
      index: calls.length, source, values, parent: calls[parent] ?? top, children: [], size: 0,
      label: `${name}(${values.filter(Boolean).join(", ")})`, outcome: data.texts[outcome] ?? "",
      given: new Map(parameters.map((parameter, place) => [parameter, values[place]])),
      first: Infinity, last: Infinity,
    };
    call.depth = call.parent.depth + 1;
    call.place = call.parent.children.push(call) - 1;
    calls.push(call);
  }
  for (const call of [...calls].reverse()) call.parent.size += call.size + 1;
  return calls;
}

// A frame is never changed, so each step keeps the stack as it was then.
function nextFrame(data, frame, line, changes) {
  const variables = changes.length ? new Map(frame.variables) : frame.variables;
  for (let at = 0; at < changes.length; at += 2) {
    const name = data.texts[changes[at]];
    if (changes[at + 1] < 0) variables.delete(name);
    else variables.set(name, data.texts[changes[at + 1]]);
  }
  return { ...frame, line, variables };
}

function unpackSteps(data, calls) {
  const steps = [];
  let frame = null, picture = -1, output = "", started = 0, turns = 0;
  for (const move of data.steps) {
    const [action, line, sentence, value, newPicture, printed, changes] = data.moves[move];
    const at = steps.length;
    if (leaves(steps.at(-1))) frame = frame?.below;
    if (newPicture >= 0) picture = newPicture;
    if (printed >= 0) output = (output + data.texts[printed]).slice(-20000);
    const step = { action, sentence, value, picture, output, changes };
    if (enters(step)) {
      const call = calls[action === CALL ? started++ : value];
      call.first = Math.min(call.first, at);
      const height = (frame?.height ?? 0) + 1;
      const below = frame && action === CALL ? { ...frame, line: value } : frame;
      frame = { call, below, height, variables: call.kept ?? call.given, visit: {} };
    }
    if (frame && action !== END) frame = nextFrame(data, frame, line, changes);
    if (frame && leaves(step)) {
      frame.visit.last = at;
      if (action === YIELD) frame.call.kept = frame.variables;
      else Object.assign(frame.call, { last: at, failed: action === RAISE });
    }
    if (action !== LINE || leaves(steps.at(-1))) turns++;
    steps.push(Object.assign(step, { frame, started, turns }));
  }
  return steps;
}

function unpackPictures(data) {
  const pictures = [];
  const rebuilt = (base, pieces) => pieces.flatMap(
    piece => Array.isArray(piece) ? base.slice(piece[0], piece[0] + piece[1]) : piece);
  for (const [width, height, base, parts, alt] of data.pictures) {
    const old = pictures[base] ?? { parts: [], alt: [] };
    pictures.push({ width, height, parts: rebuilt(old.parts, parts), alt: rebuilt(old.alt, alt) });
  }
  return pictures;
}
