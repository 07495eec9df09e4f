// Reads what grader/report/replay.cpp writes, and answers what held at any step.
// The replay's files are plain scripts, since a browser loads no module into a page that is opened from a folder.
"use strict";

/**
 * @typedef {[number, number, number]} Extent
 * @typedef {{launch: number, block: number, thread: number}} ThreadId
 * @typedef {{file: string, line: number}} Place
 * @typedef {{kernel: string, grid: Extent, block: Extent}} Launch
 * @typedef {{name: string, space: string, format: string, extents: number[], count: number, launch: ?number,
 *   block: ?number}} RecordedArray
 * @typedef {{name: string, format: string, line: number, begin: number, end: number}} Variable
 * @typedef {{isRace: boolean, sides: {thread: ThreadId, step: ?number, does: string}[], array: ?number,
 *   index: number}} Mark
 * @typedef {{case: string, extent: string, sources: Record<string, string>, lines: Place[], launches: Launch[],
 *   scopes: [number, number][], arrays: RecordedArray[], variables: Variable[], marks: Mark[], focus: ?ThreadId,
 *   element: ?{array: number, index: number}}} Header
 * @typedef {{launch: number, block: number, warp: number, line: number, lanes: number, instruction: number,
 *   isBarrier: boolean}} Step
 * @typedef {[number, number]} Bits the low and the high half of a value
 * @typedef {{array: number, kind: "reads" | "writes" | "updates", lanes: number[], unset: number, width: number,
 *   sequel: number, indices: Uint32Array, writers: ?Uint32Array, low: Uint32Array[], high: Uint32Array[]}} Access
 * @typedef {{thread: ?ThreadId, line: number, step: ?number}} Writer the host has no thread
 */

class Recording {
  static NONE = 0xffffffff;
  /** The words in a row of each table. */
  static ROW = { step: 10, touch: 8, change: 3, snapshot: 4, write: 5 };

  /** @param {ArrayBuffer} bytes */
  constructor(bytes) {
    const all = new Uint32Array(bytes);
    /** @type {Header} */
    this.header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, all[0])));
    let at = 1 + all[0] / 4;
    const table = () => {
      const first = at + 1;
      at = first + all[at];
      return all.subarray(first, at);
    };
    this.steps = table();
    this.touches = table();
    this.changes = table();
    this.snapshots = table();
    this.writes = table();
    this.words = table();
    this.length = this.steps.length / Recording.ROW.step;
    /** Where in `words` the next list starts. */
    this.cursor = 0;
    /** @type {Map<string, {launch: number, block: number, steps: number[], warps: number[][], arrays: Set<number>}>} */
    this.blocks = new Map();
    /** @type {Map<number[], Map<number, number[]>>} by a warp's steps and a variable: steps and changes, in turns */
    this.assignments = new Map();
    this.index();
  }

  index() {
    for (let i = 0; i < this.length; ++i) {
      const { launch, block, warp } = this.step(i);
      const own = this.blocks.get(`${launch} ${block}`) ?? { launch, block, steps: [], warps: [], arrays: new Set() };
      this.blocks.set(`${launch} ${block}`, own);
      own.steps.push(i);
      own.warps[warp] ??= [];
      own.warps[warp].push(i);
      for (const touch of this.rows(i, "touch")) own.arrays.add(this.touches[touch * Recording.ROW.touch]);
    }
  }

  /**
   * @param {number} i
   * @returns {Step}
   */
  step(i) {
    const row = i * Recording.ROW.step;
    const s = this.steps;
    return {
      launch: s[row],
      block: s[row + 1],
      warp: s[row + 2],
      line: s[row + 3],
      lanes: s[row + 4],
      instruction: s[row + 5],
      isBarrier: s[row + 7] !== 0,
    };
  }

  /**
   * The numbers of a step's rows in a table.
   * @param {number} step
   * @param {"touch" | "change"} kind
   */
  rows(step, kind) {
    const [column, table] = kind === "touch" ? [8, this.touches] : [9, this.changes];
    const next = step + 1 < this.length ? this.steps[(step + 1) * Recording.ROW.step + column] : null;
    const rows = [];
    const end = next ?? table.length / Recording.ROW[kind];
    for (let row = this.steps[step * Recording.ROW.step + column]; row < end; ++row) rows.push(row);
    return rows;
  }

  /** @param {{launch: number, block: number}} one */
  block({ launch, block }) {
    return this.blocks.get(`${launch} ${block}`);
  }

  /** @param {number} count */
  unpack(count) {
    const runs = this.words[this.cursor++];
    if (runs === 0) {
      this.cursor += count;
      return this.words.subarray(this.cursor - count, this.cursor);
    }
    const list = new Uint32Array(count);
    for (let run = 0, to = 0; run < runs; ++run, this.cursor += 3) {
      const step = this.words[this.cursor + 2];
      for (let i = 0, value = this.words[this.cursor + 1]; i < this.words[this.cursor]; ++i, value += step) {
        list[to++] = value;
      }
    }
    return list;
  }

  /**
   * The low and the high halves.
   * @param {number} count
   * @param {string} format
   */
  unpackValues(count, format) {
    const low = this.unpack(count);
    return [low, Words.sizeOf(format) === 8 ? this.unpack(count) : low];
  }

  /** @param {number} mask */
  static lanesOf(mask) {
    const lanes = [];
    for (let lane = 0; lane < 32; ++lane) if ((mask >>> lane) & 1) lanes.push(lane);
    return lanes;
  }

  /**
   * @param {number} touch
   * @returns {Access}
   */
  access(touch) {
    const row = touch * Recording.ROW.touch;
    const [array, kind, mask, unset, width, , words, sequel] = this.touches.subarray(row, row + Recording.ROW.touch);
    const lanes = Recording.lanesOf(mask);
    this.cursor = words;
    const indices = this.unpack(lanes.length);
    const writers = kind === 1 ? null : this.unpack(lanes.length);
    /** @type {[Uint32Array[], Uint32Array[]]} */
    const [low, high] = [[], []];
    for (let part = 0; part < width; ++part) {
      [low[part], high[part]] = this.unpackValues(lanes.length, this.header.arrays[array].format);
    }
    return {
      array,
      kind: kind === 0 ? "reads" : kind === 1 ? "writes" : "updates",
      lanes,
      unset,
      width,
      sequel,
      indices,
      writers,
      low,
      high,
    };
  }

  /**
   * The lanes that do something in a step. Of `if (i < n) x[i] = 0;` all make the test, and only these the store.
   * @param {number} step
   */
  actingLanes(step) {
    let lanes = 0;
    for (const touch of this.rows(step, "touch")) lanes |= this.touches[touch * Recording.ROW.touch + 2];
    if (lanes === 0) return this.step(step).lanes;
    for (const change of this.rows(step, "change")) lanes |= this.changes[change * Recording.ROW.change + 1];
    return lanes;
  }

  /** @param {number} step */
  accesses(step) {
    return this.rows(step, "touch").map((touch) => this.access(touch));
  }

  /**
   * @param {number} code a write's number times 32, plus a lane
   * @returns {?Writer}
   */
  writer(code) {
    if (code === 0) return null;
    const [launch, block, warp, line, step] = this.writes.subarray((code >>> 5) * Recording.ROW.write);
    const thread = launch === Recording.NONE ? null : { launch, block, thread: warp * 32 + (code & 31) };
    return { thread, line, step: step === Recording.NONE ? null : step };
  }

  /**
   * How many of some ascending numbers are at most `most`.
   * @param {number[]} numbers
   * @param {number} most
   */
  static countUpTo(numbers, most, stride = 1) {
    let low = 0;
    for (let high = numbers.length / stride; low < high; ) {
      const middle = (low + high) >>> 1;
      if (numbers[middle * stride] <= most) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {number[]} steps a warp's */
  assignmentsOf(steps) {
    let byVariable = this.assignments.get(steps);
    if (byVariable) return byVariable;
    byVariable = new Map();
    this.assignments.set(steps, byVariable);
    for (const step of steps) {
      for (const change of this.rows(step, "change")) {
        const variable = this.changes[change * Recording.ROW.change];
        if (!byVariable.get(variable)?.push(step, change)) byVariable.set(variable, [step, change]);
      }
    }
    return byVariable;
  }

  /**
   * The variables that are in scope after a step, with each lane's value and the lanes that the step changed.
   * @param {number} at
   */
  variables(at) {
    const step = this.step(at);
    const found = [];
    for (const [number, list] of this.assignmentsOf(this.block(step)?.warps[step.warp] ?? [])) {
      const variable = this.header.variables[number];
      /** @type {Bits[]} */
      const values = [];
      let known = 0;
      let changed = 0;
      for (let i = Recording.countUpTo(list, at, 2); i-- > 0 && known !== -1; ) {
        const mask = this.changes[list[2 * i + 1] * Recording.ROW.change + 1];
        if (list[2 * i] === at) changed |= mask;
        if ((mask & ~known) === 0) continue;
        const lanes = Recording.lanesOf(mask);
        this.cursor = this.changes[list[2 * i + 1] * Recording.ROW.change + 2];
        const [low, high] = this.unpackValues(lanes.length, variable.format);
        for (const [place, lane] of lanes.entries()) values[lane] ??= [low[place], high[place]];
        known |= mask;
      }
      const isInScope = variable.begin <= step.instruction && step.instruction < variable.end;
      if (known !== 0 && (isInScope || changed !== 0)) found.push({ number, variable, values, changed });
    }
    return found;
  }
}
