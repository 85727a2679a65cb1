// Unpacks the frames (see frames.py), so that any step can be shown at once.

const [LINE, CALL, RESUME, RETURN, YIELD, RAISE, END] = [0, 1, 2, 3, 4, 5, 6];
const enters = step => step?.action === CALL || step?.action === RESUME;
const leaves = step => [RETURN, YIELD, RAISE].includes(step?.action);
const NOTHING = -1;
const isObject = value => value < NOTHING, reference = number => -2 - number;

// It undoes `_packed` and `_by_columns` in html.py.
function unpack(table) {
  if (Array.isArray(table)) return table;
  if (table.columns) {
    const columns = table.columns.map(unpack);
    return columns[0].map((_, row) => columns.map(column => column[row]));
  }
  if (table.lengths) {
    let items = unpack(table.items), at = 0;
    return unpack(table.lengths).map(length => items.slice(at, at += length));
  }
  return [...new Int16Array(Uint8Array.from(atob(table), byte => byte.charCodeAt()).buffer)];
}

// The values that something has had, each from some step on.
class History {
  steps = [];
  values = [];

  add(step, value) {
    this.steps.push(step);
    this.values.push(value);
  }

  // The place of the entry in force at a step, or -1.
  find(step) {
    let low = 0, high = this.steps.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.steps[middle] <= step) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }
}

function historyIn(histories, key) {
  if (!histories.has(key)) histories.set(key, new History());
  return histories.get(key);
}

// The variables of one call, or the globals.
class Scope {
  histories = new Map();

  variables(at) {
    const variables = new Map(this.given);
    for (const [name, history] of this.histories) {
      const value = history.values[history.find(at)];
      if (value === NOTHING) variables.delete(name);
      else if (value !== undefined) variables.set(name, value);
    }
    return variables;
  }

  setAt(name, at) {
    const history = this.histories.get(name);
    return history?.steps[history.find(at)] === at;
  }
}

function unpackCalls(data) {
  const top = { children: [], depth: -1, size: 0 };
  const calls = [];
  for (const [source, parent, outcome, given, isCached, repeats] of data.calls) {
    const [name, parameters] = data.sources[source];
    const values = given.map(index => data.texts[index]), isMethod = parameters[0] === "self";
    const label = `${isMethod ? `${values[0]}.` : ""}${name}(${values.slice(isMethod).filter(Boolean).join(", ")})`;
    const call = Object.assign(new Scope(), {
      index: calls.length, source, values, label, parent: calls[parent] ?? top, children: [], size: 0,
      outcome: data.texts[outcome] ?? "", mark: isCached ? "cached" : repeats === NOTHING ? "" : "repeat",
      given: new Map(parameters.map((parameter, place) => [parameter, given[place]])),
      first: Infinity, last: Infinity,
    });
    call.depth = call.parent.depth + 1;
    call.place = call.parent.children.push(call) - 1;
    calls.push(call);
  }
  for (const call of calls.toReversed()) call.parent.size += call.size + 1;
  return calls;
}

// The frames of a step, from the running one down.
function stackOf(step) {
  const frames = [];
  for (let frame = step.frame; frame; frame = frame.below) frames.push(frame);
  return frames;
}

class Timeline {
  steps = [];
  globals = Object.assign(new Scope(), { label: "Globals" });
  objects = new Map();

  constructor(data) {
    Object.assign(this, { data, calls: unpackCalls(data) });
    let step = { frame: null, picture: -1, output: "", started: 0, turns: 0 };
    for (const move of data.steps) this.steps.push(step = this.next(step, data.moves[move]));
  }

  // A frame is never changed, so each step keeps the stack as it was then.
  next(before, [action, line, sentence, value, newPicture, printed, changes, others, objects, result]) {
    const at = this.steps.length;
    let { frame, picture, output, started, turns } = before;
    if (leaves(before)) frame = frame?.below;
    if (action === END && value === 1) frame = null;
    if (newPicture >= 0) picture = newPicture;
    if (printed >= 0) output = (output + this.data.texts[printed]).slice(-20000);
    if (enters({ action })) {
      const call = this.calls[action === CALL ? started++ : value];
      call.first = Math.min(call.first, at);
      frame = { call, below: frame && action === CALL ? { ...frame, line: value } : frame, visit: {} };
    }
    if (frame && action !== END) frame = { ...frame, line };
    if (frame && leaves({ action })) {
      frame.visit.last = at;
      if (action !== YIELD) Object.assign(frame.call, { last: at, failed: action === RAISE });
    }
    if (action !== LINE || leaves(before)) turns++;
    this.record(at, frame?.call ?? this.globals, changes, others, objects);
    return { action, sentence, value, result, frame, picture, output, started, turns };
  }

  record(at, running, changes, others, objects) {
    const set = (scope, name, value) => historyIn(scope.histories, this.data.texts[name]).add(at, value);
    for (let k = 0; k < changes.length; k += 2) set(running, changes[k], changes[k + 1]);
    for (let k = 0; k < others.length; k += 3) set(this.calls[others[k]] ?? this.globals, others[k + 1], others[k + 2]);
    for (let k = 0; k < objects.length; k += 2) historyIn(this.objects, reference(objects[k])).add(at, objects[k + 1]);
  }

  // A variable's value in words. An object has one text at a time, whoever holds it.
  text(value, at) {
    const history = this.objects.get(value);
    return this.data.texts[history ? history.values[history.find(at)] : value] ?? "…";
  }

  isRetold(value, at) {
    const history = this.objects.get(value), place = history?.find(at);
    return place > 0 && history.steps[place] === at && history.values[place] !== history.values[place - 1];
  }
}

function unpackPictures(data) {
  const pictures = [];
  const rebuilt = (base, pieces) => pieces.flatMap(
    piece => Array.isArray(piece) ? base.slice(piece[0], piece[0] + piece[1]) : piece);
  for (const [width, height, base, parts, alt, x, y] of data.pictures) {
    const old = pictures[base] ?? { parts: [], alt: [] };
    pictures.push({ width, height, x, y, parts: rebuilt(old.parts, parts), alt: rebuilt(old.alt, alt) });
  }
  return pictures;
}
