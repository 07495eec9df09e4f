// What each cell of an array held at each step, and who had written it.
"use strict";

class ArrayHistory {
  /** An entry is its step, the entry before it for that cell, the two halves of its value, its writer, and its kind. */
  static ENTRY = 6;
  /** Its writer is a code that a read gave, or else a lane of the entry's own step. */
  static KIND = { seen: 0, written: 1, unset: 2 };

  /**
   * @param {Recording} recording
   * @param {number} array
   */
  constructor(recording, array) {
    this.recording = recording;
    const { count, format } = recording.header.arrays[array];
    /** By cell: its last entry. Entry 0 is none. */
    this.last = new Uint32Array(count);
    this.entries = new Uint32Array(1024 * ArrayHistory.ENTRY);
    this.used = ArrayHistory.ENTRY;

    const snapshots = [];
    for (let row = 0; row < recording.snapshots.length; row += Recording.ROW.snapshot) {
      if (recording.snapshots[row] === array) snapshots.push(recording.snapshots.subarray(row));
    }
    for (let step = 0; step < recording.length; ++step) {
      if (snapshots[0]?.[1] === step) {
        const [, , cells, words] = snapshots.shift() ?? [];
        recording.cursor = words;
        const [low, high] = recording.unpackValues(cells, format);
        // What nothing has touched so far was there from the start.
        const since = this.used === ArrayHistory.ENTRY ? 0 : step;
        for (let cell = 0; cell < cells; ++cell) this.see(cell, since, low[cell], high[cell], 0);
      }
      for (const touch of recording.rows(step, "touch")) {
        if (recording.touches[touch * Recording.ROW.touch] === array) this.take(step, recording.access(touch));
      }
    }
  }

  /**
   * @param {number} step
   * @param {Access} access
   */
  take(step, { kind, lanes, indices, writers, low, high, width, unset }) {
    for (let i = 0; i < lanes.length; ++i) {
      const isUnset = (unset >>> lanes[i]) & 1;
      for (let part = 0; part < width; ++part) {
        if (kind !== "reads") {
          const how = isUnset ? ArrayHistory.KIND.unset : ArrayHistory.KIND.written;
          this.add(indices[i] + part, step, low[part][i], high[part][i], lanes[i], how);
        } else if (!isUnset) {
          this.see(indices[i] + part, step, low[part][i], high[part][i], writers?.[i] ?? 0);
        }
      }
    }
  }

  /**
   * A read tells something new where the writer was not recorded.
   * @param {number} cell
   * @param {number} step
   * @param {number} low
   * @param {number} high
   * @param {number} writer
   */
  see(cell, step, low, high, writer) {
    const at = this.last[cell];
    const entries = this.entries;
    const isSame = at !== 0 && entries[at + 2] === low && entries[at + 3] === high;
    if (!isSame) this.add(cell, step, low, high, writer, ArrayHistory.KIND.seen);
    else if (entries[at + 5] === ArrayHistory.KIND.seen && entries[at + 4] === 0) entries[at + 4] = writer;
  }

  /**
   * @param {number} cell
   * @param {number} step
   * @param {number} low
   * @param {number} high
   * @param {number} writer
   * @param {number} kind
   */
  add(cell, step, low, high, writer, kind) {
    if (this.used === this.entries.length) {
      const larger = new Uint32Array(2 * this.used);
      larger.set(this.entries);
      this.entries = larger;
    }
    const { entries, used } = this;
    entries[used] = step;
    entries[used + 1] = this.last[cell];
    entries[used + 2] = low;
    entries[used + 3] = high;
    entries[used + 4] = writer;
    entries[used + 5] = kind;
    this.last[cell] = used;
    this.used += ArrayHistory.ENTRY;
  }

  /**
   * @param {number} cell
   * @param {number} step
   */
  entryAt(cell, step) {
    let at = this.last[cell] ?? 0;
    while (at !== 0 && this.entries[at] > step) at = this.entries[at + 1];
    return at;
  }

  /**
   * After a step. Null if it has none, or if that is not known.
   * @param {number} cell
   * @param {number} step
   * @returns {?Bits}
   */
  value(cell, step) {
    const at = this.entryAt(cell, step);
    return at === 0 || this.entries[at + 5] === ArrayHistory.KIND.unset
      ? null
      : [this.entries[at + 2], this.entries[at + 3]];
  }

  /**
   * @param {number} cell
   * @param {number} step
   * @returns {?Writer}
   */
  writer(cell, step) {
    const at = this.entryAt(cell, step);
    if (at === 0) return null;
    if (this.entries[at + 5] === ArrayHistory.KIND.seen) return this.recording.writer(this.entries[at + 4]);
    const { launch, block, warp, line } = this.recording.step(this.entries[at]);
    return { thread: { launch, block, thread: warp * 32 + this.entries[at + 4] }, line, step: this.entries[at] };
  }
}
