// The buttons, the keys and the sentence.

const STEP_MS = 1100, MIN_TICK_MS = 33;
const KEYS = {
  ArrowRight: "next", ArrowLeft: "back", ArrowDown: "over", ArrowUp: "out",
  Home: "first", End: "last", " ": "play", "+": "faster", "=": "faster", "-": "slower", f: "screen",
};
// In large type, the player is magnified until it is about this many of its own pixels.
const LECTURE_WIDTH = 960, LECTURE_HEIGHT = 580;
const NARROW_WIDTH = 700;
const MENU_KEYS = ["ArrowDown", "ArrowUp", "Enter"];

class Player {
  constructor(data, root) {
    const timeline = new Timeline(data), { calls, steps } = timeline;
    Object.assign(this, { data, root, timeline, calls, steps, host: root.getRootNode().host, timer: null, panels: [] });
    this.end = this.steps.length - 1;
    this.slider = this.find("input");
    this.slider.max = this.end;
    this.speed = this.find("select");
    this.find(".title").append(data.title);
    this.find(".notice").append(data.notice);
    this.find(".notice").hidden = !data.notice;
    root.ariaLabel = `Step through ${data.title}. The arrow keys step, and space plays.`;
    for (const name of data.offered) this.addPanel(name);
    root.addEventListener("click", event => this.onClick(event));
    root.addEventListener("keydown", event => this.onKey(event));
    root.addEventListener("fullscreenchange", () => this.onResize());
    this.slider.oninput = () => this.jump(this.slider.valueAsNumber);
    this.find("[data-do=screen]").hidden = !document.fullscreenEnabled;
    this.show(this.askedStep ?? data.start);
    this.onResize();
    new MutationObserver(() => this.onAttribute()).observe(this.host, { attributeFilter: ["data-step", "data-large"] });
    // The page may lay the player out later, and only then can a panel scroll to its place.
    new ResizeObserver(() => requestAnimationFrame(() => this.onResize())).observe(root);
  }

  get isFullScreen() {
    return this.root.getRootNode().fullscreenElement === this.root;
  }

  get isLarge() {
    // A phone has no room to magnify anything, so there the panels keep their usual heights.
    const hasRoom = this.host.clientWidth >= NARROW_WIDTH;
    return this.isFullScreen || "large" in this.host.dataset && hasRoom;
  }

  // The step that the page asks for in `data-step`, which counts from 1, as the counter does.
  get askedStep() {
    const step = parseInt(this.host.dataset.step);
    return Number.isNaN(step) ? null : step - 1;
  }

  onAttribute() {
    if (this.askedStep !== this.at) this.jump(this.askedStep ?? this.at);
    if (this.isLarge !== this.root.matches(".large")) this.onResize();
  }

  onResize() {
    this.root.classList.toggle("large", this.isLarge);
    const zoom = Math.min(this.root.clientWidth / LECTURE_WIDTH, this.root.clientHeight / LECTURE_HEIGHT);
    this.root.style.setProperty("--zoom", Math.max(zoom, 1));
    this.find("[data-do=screen]").ariaPressed = this.isFullScreen;
    this.arrange();
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  addPanel(name) {
    const section = this.find(`section.${name}`), body = section.querySelector(".body");
    this.panels.push({ section, body, show: PANELS[name](this, body) });
    const toggle = make("button", "pill", name[0].toUpperCase() + name.slice(1));
    const setOpen = isOpen => [toggle.ariaPressed, section.hidden] = [isOpen, !isOpen];
    toggle.onclick = () => { setOpen(section.hidden); this.arrange(); };
    setOpen(this.data.panels.includes(name));
    this.find("[data-do=screen]").before(toggle);
  }

  // Panels flow in rows. But objects, or any drawing in large type, take the room that the
  // text does not need: above it if they are long and low, and otherwise beside it.
  arrange() {
    const drawings = [...this.root.querySelectorAll(".drawings > :not([hidden])")];
    const measure = (section, name) => parseFloat(section.style.getPropertyValue(name));
    const isLow = section => measure(section, "--width") > Math.max(2.4 * measure(section, "--height"), 260);
    const leads = drawings.some(section => this.isLarge || section.matches(".objects"));
    const isStacked = drawings.every(isLow) || this.root.clientWidth < NARROW_WIDTH;
    this.root.style.setProperty("--needed", `${greatest(drawings, section => measure(section, "--width") || 0)}px`);
    this.find(".panels").className = `panels ${!leads ? "flowing" : isStacked ? "stacked" : "beside"}`;
    this.showPanels();
  }

  show(at) {
    this.at = Math.max(0, Math.min(at, this.end));
    const step = this.steps[this.at], count = number => number.toLocaleString("en");
    this.root.classList.toggle("returning", step.action === RETURN || step.action === YIELD);
    this.root.classList.toggle("failing", step.action === RAISE);
    this.find(".sentence").replaceChildren(...this.sentence(step));
    this.find(".counter").textContent = `${count(this.at + 1)} / ${count(this.end + 1)}`;
    this.slider.value = this.at;
    this.slider.ariaValueText = `Step ${this.at + 1} of ${this.end + 1}`;
    for (const button of this.root.querySelectorAll("[data-do]")) {
      const target = this.target(button.dataset.do);
      button.ariaDisabled = target === this.at;
    }
    this.showPanels();
    const detail = { step: this.at + 1, steps: this.end + 1 };
    this.host.dataset.step = detail.step;
    this.host.dispatchEvent(new CustomEvent("stepchange", { detail, bubbles: true }));
  }

  showPanels() {
    const open = this.panels.filter(panel => !panel.section.hidden);
    const marked = open.map(panel => panel.show(this.steps[this.at], this.at));
    open.forEach((panel, index) => reveal(panel.body, marked[index]));
  }

  sentence({ sentence, frame, value }) {
    const slots = { call: frame?.call.label, caller: frame?.below?.call.label, value: this.data.texts[value] };
    const { timeline, at: now } = this;
    const held = name => frame?.call.variables(now).get(name) ?? timeline.globals.variables(now).get(name);
    const code = (sign, rest) => sign === "@" ? slots[rest] : sign === "$" ? timeline.text(held(rest), now) : rest;
    return this.data.sentences[sentence].map((piece, at) =>
      at % 2 ? make("code", "", code(piece[0], piece.slice(1))) : piece);
  }

  // The step that a command leads to.
  target(command) {
    const { at, end, steps } = this, step = steps[at], next = Math.min(at + 1, end);
    const finish = frame => frame?.visit.last ?? end;
    switch (command) {
      case "first": return 0;
      case "back": return Math.max(at - 1, 0);
      case "next": return next;
      case "last": return end;
      case "out": return finish(leaves(step) ? step.frame?.below : step.frame);
      case "over":
        if (enters(step) && at > 0) return finish(step.frame);
        return enters(steps[next]) ? finish(steps[next].frame) : next;
    }
  }

  perform(command) {
    if (command === "play") return this.setPlaying(!this.timer);
    if (command === "screen") return this.isFullScreen ? document.exitFullscreen() : this.root.requestFullscreen();
    const change = { faster: 1, slower: -1 }[command];
    if (!change) return this.jump(this.target(command));
    if (this.speed.options[this.speed.selectedIndex + change]) this.speed.selectedIndex += change;
  }

  jump(at) {
    this.setPlaying(false);
    this.show(at);
  }

  setPlaying(isPlaying) {
    clearTimeout(this.timer);
    this.timer = null;
    this.find("[data-do=play]").textContent = isPlaying ? "Pause" : "Play";
    // A screen reader cannot keep up with fast play, so it waits for the pause.
    this.find(".sentence").ariaBusy = isPlaying && this.speed.value > 1;
    if (isPlaying) this.tick(this.at === this.end ? 0 : this.at + 1);
  }

  tick(at) {
    this.show(at);
    if (this.at === this.end || !this.root.isConnected) return this.setPlaying(false);
    const wanted = STEP_MS / this.speed.value, delay = Math.max(wanted, MIN_TICK_MS);
    this.timer = setTimeout(() => this.tick(this.at + Math.round(delay / wanted)), delay);
  }

  onClick({ target, detail: clicks }) {
    // A control that the mouse pressed does not keep the focus, or Enter would press it again.
    if (clicks && !this.speed.contains(target)) this.root.focus({ preventScroll: true });
    const { do: command, call } = target.closest("[data-do], [data-call]")?.dataset ?? {};
    if (command) this.perform(command);
    else if (this.calls[call]) this.jump(this.calls[call].first);
  }

  // The notebook gets every key whose propagation is not stopped here.
  onKey(event) {
    const { key, target } = event;
    // A stray letter must not cut or add a cell of a notebook that is out of sight.
    if (this.isFullScreen && !event.ctrlKey && !event.metaKey) event.stopPropagation();
    const isShifted = event.shiftKey && !"+=-".includes(key);
    if (event.ctrlKey || event.metaKey || event.altKey || isShifted) return;
    if (target === this.speed && MENU_KEYS.includes(key)) return event.stopPropagation();
    if (key === "Enter" && target.matches("button")) return event.stopPropagation();
    if (key === "Enter" && target.dataset.call) this.onClick(event);
    else if (KEYS[key]) this.perform(KEYS[key]);
    else if (this.isFullScreen) return key === "Escape" && this.perform("screen");
    else if (key === "Escape" || key === "Enter") return this.leave(target);
    else return;
    event.stopPropagation();
    event.preventDefault();
  }

  // Hands the arrow keys back to the notebook.
  leave(focused) {
    focused.blur();
    this.host.closest(".jp-Cell")?.focus({ preventScroll: true });
  }
}

// A shadow root keeps the page's styles out, and takes the place of the still.
function start(host, shell) {
  if (host.shadowRoot) return;
  const data = JSON.parse(host.querySelector("script").text);
  for (const key of ["steps", "calls", "moves"]) data[key] = unpack(data[key]);
  host.attachShadow({ mode: "open" }).innerHTML = shell;
  new Player(data, host.shadowRoot.querySelector(".player"));
}
