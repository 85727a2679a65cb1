// Stops the player at each question (see questions.py), until it is answered or skipped.

const withCode = text => text.split("`").map((piece, at) => at % 2 ? make("code", "", piece) : piece);

Player = class extends Player {
  // No step past the first open question can be reached.
  show(at) {
    this.open ??= [...this.data.questions];
    this.box ??= this.makeBox();
    const [question] = this.open;
    if (this.box.matches(":focus-within")) this.root.focus({ preventScroll: true });
    super.show(Math.min(at, question?.at ?? at));
    this.isAsking = question?.at === this.at && !this.isAnswering;
    this.root.classList.toggle("unanswered", this.open.length > 0);
    this.root.dataset.asking = this.isAsking ? question.kind : "";
    if (this.isAsking) this.ask(question);
    else if (!this.isAnswering) this.announce();
  }

  makeBox() {
    const box = make("div", "question");
    Object.assign(this, { score: 0 }).find(".narration").before(box);
    Object.assign(box, { ariaLive: "polite", tabIndex: -1 });
    box.addEventListener("keydown", event => event.key === " " && event.target !== box && event.stopPropagation());
    return box;
  }

  announce() {
    const { length } = this.open;
    this.box.className = "question";
    this.box.replaceChildren(...length ? [`Press Step or Play. The player will stop to ask you ${counted(length, "question")}.`] : []);
  }

  tick(at) {
    super.tick(at);
    if (this.isAsking) this.setPlaying(false);
  }

  ask(question) {
    const { length } = this.data.questions, number = length - this.open.length + 1;
    const options = question.options.map(([text]) => {
      const button = make("button", "option", ...withCode(text));
      button.onclick = () => this.answer(question, text);
      return button;
    });
    const skip = make("button", "pill", "Skip");
    skip.onclick = () => this.answer(question, null);
    this.box.className = "question";
    this.box.replaceChildren(
      make("small", "", `Predict · question ${number} of ${length}`),
      make("p", "", ...withCode(question.context), " ", make("b", "", ...withCode(question.prompt))),
      make("div", "options", ...options, skip));
    // The first option is then one Tab away, and no key that was meant for the player chooses it.
    if (this.root.matches(":focus-within")) this.box.focus({ preventScroll: true });
  }

  answer({ key, options, until }, chosen) {
    const isRight = chosen === key, explanations = new Map(options);
    const bold = text => make("b", "", ...withCode(text));
    const verdict = isRight ? `✓ Right: ${key}. ` : chosen ? `✗ You said ${chosen}. ` : "";
    this.score += isRight;
    this.open.shift();
    const total = `You got ${this.score} of ${this.data.questions.length} right.`;
    const onward = make("button", "option", this.open.length ? "Next question" : "Continue");
    onward.onclick = () => this.jump(this.open[0]?.at ?? this.at + 1);
    this.box.className = `question ${isRight ? "right" : "wrong"}`;
    this.box.replaceChildren(
      make("p", "", bold(verdict), ...withCode(explanations.get(chosen ?? key)), bold(isRight ? "" : ` The answer is ${key}.`)),
      make("div", "options", onward, this.open.length ? "" : total));
    this.isAnswering = true;
    this.jump(until);
    this.isAnswering = false;
    onward.focus({ preventScroll: true });
  }
};
