// A recording that can be stepped through. `pmpp serve` and the website both show this.
"use strict";

class Replay {
  static MOST_DEEDS = 7;

  /**
   * @param {HTMLElement} root
   * @param {ArrayBuffer} bytes
   */
  static open(root, bytes) {
    const recording = new Recording(bytes);
    root.classList.add("replay");
    if (recording.length > 0) return new Replay(root, recording);
    root.replaceChildren(make("p", {}, "No kernel of yours ran, so there is nothing to replay yet."));
    return null;
  }

  /**
   * @param {HTMLElement} root
   * @param {Recording} recording
   */
  constructor(root, recording) {
    this.recording = recording;
    /** The step that has just run, and the thread of its block that is followed. */
    this.at = 0;
    this.thread = 0;
    this.step = recording.step(0);
    /** @type {Access[]} */
    this.accesses = [];
    /** @type {Map<number, ArrayHistory>} */
    this.histories = new Map();
    /** @type {ArrayView[]} */
    this.arrays = [];
    this.shownBlock = "";
    this.shownFile = "";

    this.blocks = make("select", { "aria-label": "Launch and block" }, ...this.blockOptions());
    this.blocks.addEventListener("change", () => this.go(recording.blocks.get(this.blocks.value)?.steps[0] ?? 0));
    this.everyWarp = make("input", { type: "checkbox" });
    this.everyWarp.addEventListener("change", () => this.draw());
    this.slider = make("input", { type: "range", min: "0", "aria-label": "Step" });
    this.slider.addEventListener("input", () => this.go(this.way()[this.slider.valueAsNumber]));
    this.position = make("output", { "aria-live": "off" });
    this.status = make("p", { class: "status", role: "status" });
    this.source = make("ol", { class: "source", tabindex: "0", "aria-label": "Source" });
    this.grid = new ThreadGrid(this);
    this.variables = new VariablesView(this);
    this.memory = make("div", { class: "memory" });

    const key = (/** @type {[string, string][]} */ ...pairs) =>
      make("p", { class: "key" }, ...pairs.map(([style, text]) => make("span", {}, make("i", { class: style }), text)));
    const controls = make(
      "div",
      { class: "controls" },
      makeButton("⇤ Barrier", () => this.moveToBarrier(-1), {
        "aria-label": "Back to the last barrier",
        title: "Shift+←",
      }),
      makeButton("← Line", () => this.move(-1), { "aria-label": "Back a line", title: "←" }),
      makeButton("Line →", () => this.move(1), { "aria-label": "On a line", title: "→" }),
      makeButton("Barrier ⇥", () => this.moveToBarrier(1), {
        "aria-label": "On to the next barrier",
        title: "Shift+→",
      }),
      this.slider,
      this.position,
    );
    const threads = make(
      "div",
      { class: "block" },
      this.blocks,
      this.grid.root,
      key(["active", "active"], ["idle", "idle lane"], ["waiting", "at a barrier"], ["ended", "ended"]),
      make("label", {}, this.everyWarp, " Step through every warp"),
    );
    const cells = key(
      ["read", "read"],
      ["written", "written"],
      ["mine", "this thread's"],
      ["sector", "a sector starts"],
    );
    cells.append("Click a cell to go to its writer.");
    this.root = make(
      "div",
      {},
      ...this.notes(),
      controls,
      this.status,
      make("div", { class: "upper" }, this.source, threads),
      this.variables.root,
      this.memory,
      cells,
    );
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    root.replaceChildren(this.root);
    this.begin();
  }

  /** It opens at what went wrong, if anything did. */
  begin() {
    const { marks, element, focus } = this.recording.header;
    const side = marks.flatMap((mark) => mark.sides).find(({ step }) => step !== null);
    const writer = element && this.historyOf(element.array).writer(element.index, this.recording.length);
    const first = focus && this.recording.block(focus)?.warps[focus.thread >> 5]?.[0];
    if (writer?.thread && writer.step !== null) this.go(writer.step, writer.thread.thread);
    else if (side) this.go(side.step ?? 0, side.thread.thread);
    else this.go(first ?? 0, focus?.thread);
  }

  blockOptions() {
    return [...this.recording.blocks].map(([value, { launch, block }]) => {
      const { kernel, grid } = this.recording.header.launches[launch];
      const number = this.recording.header.launches.length > 1 ? `${launch + 1}. ` : "";
      return make("option", { value }, `${number}${kernel}, block ${Words.place(grid, block)}`);
    });
  }

  notes() {
    const { header, blocks, length } = this.recording;
    const total = header.launches.reduce((sum, { grid: [x, y, z] }) => sum + x * y * z, 0);
    const cut = {
      "some blocks": `This replay is cut to ${blocks.size.toLocaleString("en")} of the run's ${Words.count(total, "block")}.`,
      "cut short": `This replay stops after ${Words.count(length, "step")}, before its block ends. Try a smaller case.`,
    }[header.extent];
    const marks = header.marks.slice(0, 3).map((mark) => {
      const buttons = mark.sides.map(({ thread, step, does }, i) => {
        const line = step === null ? "" : `, line ${header.lines[this.recording.step(step).line].line}`;
        const who = Words.thread(header, thread, mark.sides[mark.sides.length - 1 - i].thread);
        return makeButton(
          `${who} ${does}${line}`,
          () => this.go(step ?? this.at, thread.thread),
          step === null ? { disabled: "" } : {},
        );
      });
      return make("p", { class: "mark" }, make("b", {}, mark.isRace ? "Race" : "Fault"), ...buttons);
    });
    return cut ? [make("p", { class: "cut" }, cut), ...marks] : marks;
  }

  /** @param {number} array */
  historyOf(array) {
    const history = this.histories.get(array) ?? new ArrayHistory(this.recording, array);
    this.histories.set(array, history);
    return history;
  }

  marksHere() {
    return this.recording.header.marks.filter((mark) => mark.sides.some(({ step }) => step === this.at));
  }

  /** The steps that the controls move along. */
  way() {
    const block = this.recording.block(this.step);
    return (this.everyWarp.checked ? block?.steps : block?.warps[this.step.warp]) ?? [];
  }

  /** @param {number} by */
  move(by) {
    const way = this.way();
    this.go(way[Math.min(Math.max(Recording.countUpTo(way, this.at) - 1 + by, 0), way.length - 1)]);
  }

  /** @param {number} direction */
  moveToBarrier(direction) {
    const way = this.way();
    const here = Recording.countUpTo(way, this.at) - 1;
    let by = direction;
    while (here + by in way && !this.recording.step(way[here + by]).isBarrier) by += direction;
    this.move(by);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.target instanceof HTMLSelectElement || event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = { ArrowLeft: -1, ArrowRight: 1, Home: -this.recording.length, End: this.recording.length }[
      event.key
    ];
    if (!direction) return;
    event.preventDefault();
    if (event.shiftKey) this.moveToBarrier(Math.sign(direction));
    else this.move(direction);
  }

  /**
   * Another warp is taken up where it is on the same line, if it gets there, and otherwise where it is now.
   * @param {number} thread
   */
  follow(thread) {
    const warps = this.recording.block(this.step)?.warps ?? [];
    const [own, other] = [warps[this.step.warp], warps[thread >> 5]];
    if (!other) return;
    const onThisLine = (/** @type {number} */ step) => this.recording.step(step).line === this.step.line;
    const now = other[Math.max(Recording.countUpTo(other, this.at) - 1, 0)];
    this.go(other.filter(onThisLine)[own.filter(onThisLine).indexOf(this.at)] ?? now, thread);
  }

  /**
   * @param {?Writer} writer
   * @param {string} element
   */
  goToWriter(writer, element) {
    if (writer?.thread && writer.step !== null) {
      this.go(writer.step, writer.thread.thread);
    } else if (writer) {
      const by = Words.writer(this.recording.header, writer, this.step);
      this.tell(`${element} was written by ${by}${writer.thread ? ", which this replay leaves out" : ""}.`);
    } else {
      this.tell(`No earlier step of this replay writes ${element}.`);
    }
  }

  /** @param {string} text */
  tell(text) {
    this.status.textContent = text;
  }

  /**
   * @param {number} at
   * @param {number} thread
   */
  go(at, thread = this.thread) {
    this.at = at;
    this.step = { ...this.recording.step(at), lanes: this.recording.actingLanes(at) };
    const [x, y, z] = this.recording.header.launches[this.step.launch].block;
    this.thread = Math.min(this.step.warp * 32 + (thread % 32), x * y * z - 1);
    this.accesses = this.recording.accesses(at);
    this.draw();
  }

  /** What the followed thread does in this step. */
  narrate() {
    const { header } = this.recording;
    const lane = this.thread % 32;
    const who = Words.thread(header, { ...this.step, thread: this.thread }, this.step);
    const deeds = this.accesses.flatMap(({ array, kind, lanes, indices, writers, low, high, unset }) => {
      const i = lanes.indexOf(lane);
      if (i < 0) return [];
      const writer = this.recording.writer(writers?.[i] ?? 0);
      const value =
        (unset >>> lane) & 1
          ? ", which has no value"
          : ` = ${Words.number(header.arrays[array].format, [low[0][i], high[0][i]])}`;
      return `${kind} ${Words.element(header.arrays[array], indices[i])}${value}${writer ? ` (from ${Words.writer(header, writer, this.step)})` : ""}`;
    });
    for (const { isRace, sides } of this.marksHere()) {
      if (!isRace && sides[0].thread.thread === this.thread) deeds.push(sides[0].does);
    }
    if (this.step.isBarrier && (this.step.lanes >>> lane) & 1) deeds.push("waits at the barrier");
    if (deeds.length > Replay.MOST_DEEDS) deeds.splice(Replay.MOST_DEEDS - 1, deeds.length, "and more");
    const does = deeds.join("; ") || ((this.step.lanes >>> lane) & 1 ? "touches no array" : "is idle");
    return `Line ${header.lines[this.step.line].line}: ${who} ${does}.`;
  }

  drawSource() {
    const { header } = this.recording;
    const { file, line } = header.lines[this.step.line];
    if (file !== this.shownFile) {
      this.shownFile = file;
      this.source.replaceChildren(...(header.sources[file] ?? "").split("\n").map((text) => make("li", {}, text)));
    }
    this.source.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.source.children[line - 1];
    current?.setAttribute("aria-current", "step");
    return current;
  }

  draw() {
    const key = `${this.step.launch} ${this.step.block}`;
    if (key !== this.shownBlock) {
      this.shownBlock = this.blocks.value = key;
      this.grid.layOut(this.recording.header.launches[this.step.launch].block);
      // An array that stays keeps its place, and with it the keyboard's focus.
      const kept = new Map(this.arrays.map((view) => [view.number, view]));
      this.arrays = [...(this.recording.block(this.step)?.arrays ?? [])].map(
        (array) => kept.get(array) ?? new ArrayView(this, array),
      );
      const focused = document.activeElement;
      this.memory.replaceChildren(...this.arrays.map((view) => view.root));
      if (focused instanceof HTMLElement && document.activeElement !== focused)
        (focused.isConnected ? focused : this.slider).focus();
    }
    const way = this.way();
    const done = Recording.countUpTo(way, this.at);
    this.slider.max = `${way.length - 1}`;
    this.slider.value = `${done - 1}`;
    this.position.value = `warp ${this.step.warp}, step ${done.toLocaleString("en")} of ${way.length.toLocaleString("en")}`;
    this.tell(this.narrate());
    const line = this.drawSource();
    this.grid.draw();
    this.variables.draw();
    for (const view of this.arrays) view.draw(this.accesses);
    if (line instanceof HTMLElement) reveal(this.source, line, 16);
    for (const view of this.arrays) view.scroll();
  }
}
