// The block's threads as a grid, and the variables of the warp that is followed.
"use strict";

class ThreadGrid {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.columns = 32;
    this.root = make("div", {
      class: "threads",
      tabindex: "0",
      role: "group",
      "aria-label": "The block's threads. Arrow keys choose one.",
    });
    this.root.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.thread) replay.follow(Number(target.dataset.thread));
    });
    this.root.addEventListener("keydown", (event) => {
      const move = moveOf(event, this.columns);
      if (move !== 0 && this.root.children[replay.thread + move]) replay.follow(replay.thread + move);
    });
  }

  /** @param {Extent} block */
  layOut(block) {
    const [x, y, z] = block;
    this.columns = y * z > 1 && x > 1 && x <= 64 ? x : 32;
    this.root.style.setProperty("--columns", `${this.columns}`);
    this.root.style.setProperty("--rows", `${Math.ceil((x * y * z) / this.columns)}`);
    const cell = (/** @type {number} */ i) =>
      make("i", { "data-thread": `${i}`, title: `thread ${Words.place(block, i)}, lane ${i % 32} of warp ${i >> 5}` });
    this.root.replaceChildren(...Array.from({ length: x * y * z }, (_, i) => cell(i)));
  }

  draw() {
    const { recording, step, at, thread } = this.replay;
    const styles = Array.from(recording.block(step)?.warps ?? [], (steps = []) => {
      const done = Recording.countUpTo(steps, at);
      if (done === steps.length) return "ended";
      return done > 0 && recording.step(steps[done - 1]).isBarrier ? "waiting" : "";
    });
    for (const [i, cell] of [...this.root.children].entries()) {
      const style = i >> 5 !== step.warp ? (styles[i >> 5] ?? "") : (step.lanes >>> (i % 32)) & 1 ? "active" : "idle";
      paint(cell, "", i === thread ? `${style} mine` : style);
    }
  }
}

class VariablesView {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    /** @type {?string} the name of the one that the user has chosen to see across the warp */
    this.pinned = null;
    /** @type {?string} */
    this.shown = null;
    this.list = make("div", { class: "variables", role: "group", "aria-label": "Variables" });
    this.title = make("h4");
    this.lanes = make("ol", { class: "lanes" }, ...Array.from({ length: 32 }, () => make("li")));
    this.root = make("div", {}, this.list, this.title, this.lanes);
  }

  /** @param {number} i */
  chip(i) {
    if (i < this.list.children.length) return this.list.children[i];
    const chip = makeButton("", () => {
      const name = chip.getAttribute("data-name");
      this.pinned = this.pinned === name ? null : name;
      this.draw();
    });
    this.list.append(chip);
    return chip;
  }

  draw() {
    const { recording, at, step, thread } = this.replay;
    const all = recording.variables(at);
    const named = (/** @type {?string} */ name) => all.find(({ variable }) => variable.name === name);
    const shown =
      named(this.pinned) ?? all.filter(({ changed }) => changed !== 0).pop() ?? named(this.shown) ?? all.at(-1);
    this.shown = shown?.variable.name ?? null;
    while (this.list.children.length > all.length) this.list.lastElementChild?.remove();
    for (const [i, { variable, values, changed }] of all.entries()) {
      const own = values[thread % 32];
      const chip = this.chip(i);
      const text = `${variable.name} = ${own ? Words.value(recording.header, variable.format, own) : "·"}`;
      paint(chip, text, (changed >>> (thread % 32)) & 1 ? "written" : "");
      chip.setAttribute("data-name", variable.name);
      chip.setAttribute("aria-pressed", `${variable.name === this.pinned}`);
    }
    this.lanes.hidden = !shown;
    this.title.replaceChildren(
      ...(shown ? [make("code", {}, shown.variable.name), ` in each lane of warp ${step.warp}`] : []),
    );
    if (!shown) return;
    for (const [lane, cell] of [...this.lanes.children].entries()) {
      const value = shown.values[lane];
      const style = (shown.changed >>> lane) & 1 ? "written" : (step.lanes >>> lane) & 1 ? "" : "idle";
      paint(
        cell,
        value ? Words.value(recording.header, shown.variable.format, value, 4) : "·",
        lane === thread % 32 ? `${style} mine` : style,
      );
    }
  }
}
