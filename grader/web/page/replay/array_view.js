// One array as a grid of cells. A large one shows the part that the warp last touched.
"use strict";

class ArrayView {
  static MOST_COLUMNS = 40;
  static LEAST_ROWS = 4;
  static MOST_ROWS = 32;
  /** A flat array is drawn so many cells to a row. */
  static FLAT_ROW = 16;

  /**
   * @param {Replay} replay
   * @param {number} number
   */
  constructor(replay, number) {
    this.replay = replay;
    this.number = number;
    this.array = replay.recording.header.arrays[number];
    this.history = replay.historyOf(number);
    const { name, extents, count, space, format } = this.array;
    this.isFlat = extents.length < 2 || extents[extents.length - 1] < 2;
    this.width = this.isFlat ? Math.min(count, ArrayView.FLAT_ROW) : extents[extents.length - 1];
    this.columns = Math.min(this.width, ArrayView.MOST_COLUMNS);
    /** @type {number[]} */
    this.rows = [];
    this.left = 0;
    /** The cell that the keyboard is on. */
    this.cursor = 0;

    this.body = make("tbody");
    this.head = make("tr", {}, ...Array.from({ length: this.columns + 1 }, () => make("th")));
    const label = `Cells of ${name}. Arrow keys move, and Enter goes to the writer.`;
    this.box = make(
      "div",
      { class: "cells", tabindex: "0", role: "group", "aria-label": label },
      make("table", {}, make("thead", {}, this.head), this.body),
    );
    this.traffic = make("div");
    const title = make(
      "h4",
      {},
      make("code", {}, name + extents.map((extent) => `[${extent}]`).join("")),
      ` ${format}, ${space}`,
    );
    this.root = make("section", { class: "array", "data-array": name }, title, this.box, this.traffic);

    const cellOf = (/** @type {Event} */ event) =>
      event.target instanceof HTMLTableCellElement ? event.target.dataset.cell : undefined;
    this.box.addEventListener("click", (event) => {
      const cell = cellOf(event);
      if (cell) this.choose(Number(cell));
    });
    this.box.addEventListener("pointerover", (event) => {
      const cell = cellOf(event);
      if (cell && event.target instanceof HTMLElement) event.target.title = this.describe(Number(cell));
    });
    this.box.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.key === "Enter") this.choose(this.cursor);
    const move = moveOf(event, this.width);
    if (move === 0 || this.cursor + move < 0 || this.cursor + move >= this.array.count) return;
    this.cursor += move;
    this.draw(this.replay.accesses, true);
    this.replay.tell(this.describe(this.cursor));
  }

  /** @param {number} cell */
  choose(cell) {
    this.cursor = cell;
    const { at } = this.replay;
    const writer = this.history.writer(cell, at);
    // From the writer itself, the way leads on to the one before.
    const isHere = writer?.step === at && writer.thread?.thread === this.replay.thread;
    this.replay.goToWriter(isHere ? this.history.writer(cell, at - 1) : writer, Words.element(this.array, cell));
  }

  /** @param {number} cell */
  describe(cell) {
    const { recording, at, step } = this.replay;
    const value = this.history.value(cell, at);
    const writer = this.history.writer(cell, at);
    const byte = cell * Words.sizeOf(this.array.format);
    const place =
      this.array.space === "shared"
        ? `bank ${Math.floor(byte / 4) % Traffic.BANKS}`
        : `sector ${Math.floor(byte / Traffic.SECTOR_BYTES)}`;
    const holds = value ? `= ${Words.number(this.array.format, value)}` : "has no known value";
    const by = writer ? `, written by ${Words.writer(recording.header, writer, step)}` : "";
    return `${Words.element(this.array, cell)} ${holds}, in ${place}${by}`;
  }

  /**
   * Moves the window, unless it has these cells already.
   * @param {number[]} cells
   * @param {number} centre
   */
  frame(cells, centre) {
    const wanted = [...new Set(cells.map((cell) => Math.floor(cell / this.width)))].slice(0, ArrayView.MOST_ROWS);
    const total = Math.ceil(this.array.count / this.width);
    if (wanted.some((row) => !this.rows.includes(row)) || this.rows.length === 0) {
      const first = Math.floor((wanted[0] ?? 0) / ArrayView.LEAST_ROWS) * ArrayView.LEAST_ROWS;
      const all = total <= 2 * ArrayView.LEAST_ROWS;
      const rows = new Set(wanted);
      for (let row = all ? 0 : first; row < total && (all || rows.size < ArrayView.LEAST_ROWS); ++row) rows.add(row);
      this.rows = [...rows].sort((a, b) => a - b);
    }
    const column = centre % this.width;
    if (column < this.left || column >= this.left + this.columns) {
      this.left = Math.min(column - (column % 32), this.width - this.columns);
    }
  }

  /** @param {Access[]} accesses */
  draw(accesses, followsCursor = false) {
    const own = accesses.filter((access) => access.array === this.number);
    /** @type {Map<number, string>} */
    const styles = new Map();
    /** @type {number[]} */
    const mine = [];
    for (const { kind, lanes, indices, width } of own) {
      for (const [i, lane] of lanes.entries()) {
        for (let part = 0; part < width; ++part) {
          if (kind !== "reads" || !styles.has(indices[i] + part))
            styles.set(indices[i] + part, kind === "reads" ? "read" : "written");
          if (lane === this.replay.thread % 32) mine.push(indices[i] + part);
        }
      }
    }
    const raced = this.replay
      .marksHere()
      .filter((mark) => mark.array === this.number)
      .map((mark) => mark.index);
    if (!followsCursor && own.length > 0) this.cursor = raced[0] ?? mine[0] ?? own[0].indices[0];
    this.frame(followsCursor ? [this.cursor] : [this.cursor, ...mine, ...styles.keys()], this.cursor);

    const size = Words.sizeOf(this.array.format);
    const styleOf = (/** @type {number} */ cell) =>
      [
        styles.get(cell),
        mine.includes(cell) && "mine",
        raced.includes(cell) && "raced",
        cell === this.cursor && "cursor",
        this.array.space === "global" && (cell * size) % Traffic.SECTOR_BYTES === 0 && "sector",
      ]
        .filter(Boolean)
        .join(" ");
    this.drawCells(styleOf);
    this.traffic.replaceChildren(
      ...Traffic.requests(own, this.array)
        .slice(0, 4)
        .map((access) => Traffic.row(access, this.array)),
    );
    this.root.classList.toggle("touched", own.length > 0);
    this.isMoved = followsCursor || own.length > 0;
    if (followsCursor) this.scroll();
  }

  /** @param {(cell: number) => string} styleOf */
  drawCells(styleOf) {
    for (let i = 0; i < this.columns; ++i)
      paint(this.head.cells[i + 1], `${this.isFlat ? "+" : ""}${this.left + i}`, "");
    while (this.body.rows.length > this.rows.length) this.body.deleteRow(-1);
    for (const [i, row] of this.rows.entries()) {
      if (i === this.body.rows.length) {
        this.body.append(make("tr", {}, make("th"), ...Array.from({ length: this.columns }, () => make("td"))));
      }
      const cells = [...this.body.rows[i].cells];
      paint(cells[0], this.isFlat ? `${row * this.width}` : Words.indices(this.array.extents.slice(0, -1), row), "");
      for (let column = 0; column < this.columns; ++column) {
        const cell = row * this.width + this.left + column;
        const exists = cell < this.array.count;
        const value = exists ? this.history.value(cell, this.replay.at) : null;
        paint(
          cells[column + 1],
          value ? Words.number(this.array.format, value, 3) : exists ? "·" : "",
          exists ? styleOf(cell) : "beyond",
        );
        const name = exists ? `${cell}` : "";
        if (cells[column + 1].dataset.cell !== name) cells[column + 1].dataset.cell = name;
      }
    }
  }

  /** It measures, and so comes after all drawing. */
  scroll() {
    const cell = this.isMoved && this.box.querySelector(".cursor");
    if (cell instanceof HTMLElement) reveal(this.box, cell, 16);
  }
}
