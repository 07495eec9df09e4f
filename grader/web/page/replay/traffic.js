// What one access of a warp costs: the sectors that it moves, or the turns that it takes at the banks.
"use strict";

const Traffic = {
  SECTOR_BYTES: 32,
  BANKS: 32,
  PIECE: 2,

  /**
   * The four-byte words that each lane wants.
   * @param {Access} access
   * @param {number} size of an element
   */
  wordsOf: (access, size) =>
    [...access.indices].map((index) =>
      Array.from({ length: Math.ceil((size * access.width) / 4) }, (_, i) => Math.floor((index * size) / 4) + i),
    ),

  /**
   * @param {Access} access
   * @param {number} size
   */
  sectors(access, size) {
    const words = new Set(Traffic.wordsOf(access, size).flat());
    const sectors = [...new Set([...words].map((word) => word >> 3))].sort((a, b) => a - b);
    const fewest = Math.ceil((new Set(access.indices).size * size * access.width) / Traffic.SECTOR_BYTES);
    const slots = (/** @type {number} */ sector) =>
      Array.from({ length: 8 }, (_, i) => make("i", words.has(sector * 8 + i) ? { class: "used" } : {}));
    return {
      text: `${Words.count(sectors.length, "sector")}${sectors.length > fewest ? `, where ${fewest} would do` : ""}`,
      isWasteful: sectors.length > fewest,
      picture: make("span", { class: "sectors" }, ...sectors.map((sector) => make("span", {}, ...slots(sector)))),
    };
  },

  /**
   * Wide accesses are served a half or a quarter of the warp at a time.
   * @param {Access} access
   * @param {number} size
   */
  banks(access, size) {
    const words = Traffic.wordsOf(access, size);
    const depths = new Array(Traffic.BANKS).fill(0);
    let wavefronts = 0;
    let fewest = 0;
    for (let phase = 0; phase < words[0].length; ++phase) {
      const wanted = new Set(
        words.filter((_, i) => Math.floor((access.lanes[i] * words[0].length) / 32) === phase).flat(),
      );
      const queues = new Array(Traffic.BANKS).fill(0);
      for (const word of wanted) ++queues[word % Traffic.BANKS];
      for (const [bank, queue] of queues.entries()) depths[bank] = Math.max(depths[bank], queue);
      wavefronts += Math.max(...queues);
      fewest += wanted.size > 0 ? 1 : 0;
    }
    const bank = (/** @type {number} */ depth) =>
      make("i", { class: depth > 1 ? "clash" : depth === 1 ? "used" : "" }, depth > 1 ? `${depth}` : "");
    return {
      text: `${Words.count(depths.filter(Boolean).length, "bank")}, ${Words.count(wavefronts, "wavefront")}`,
      isWasteful: wavefronts > fewest,
      picture: make("span", { class: "banks" }, ...depths.map(bank)),
    };
  },

  /**
   * The accesses as a GPU would make them: the members of a vector at once. How it moves a fragment is its own affair.
   * @param {Access[]} accesses of one array
   * @param {RecordedArray} array
   */
  requests(accesses, array) {
    /** @type {Access[][]} */
    const groups = [];
    for (const access of accesses) {
      if (access.sequel === 0) groups.push([]);
      groups[groups.length - 1].push(access);
    }
    return groups.flatMap((group) => {
      if (group.some(({ sequel }) => sequel === Traffic.PIECE)) return [];
      const first = group.reduce((a, b) => (b.indices[0] < a.indices[0] ? b : a));
      const width = group.reduce((sum, access) => sum + access.width, 0);
      const isWhole = group.every(({ indices }) => indices[0] < first.indices[0] + width);
      const isVector =
        [4, 8, 16].includes(width * Words.sizeOf(array.format)) && first.indices.every((index) => index % width === 0);
      return isWhole && isVector ? [{ ...first, width }] : group;
    });
  },

  /**
   * @param {Access} access
   * @param {RecordedArray} array
   */
  row(access, array) {
    const size = Words.sizeOf(array.format);
    const lanes = `${Words.count(access.lanes.length, "lane")} ${access.lanes.length > 1 ? access.kind.slice(0, -1) : access.kind}`;
    if (array.space === "constant") {
      return make(
        "p",
        { class: "traffic" },
        `${lanes} ${Words.count(new Set(access.indices).size, "place")}, one at a time`,
      );
    }
    const { text, isWasteful, picture } = (array.space === "shared" ? Traffic.banks : Traffic.sectors)(access, size);
    picture.ariaHidden = "true";
    return make(
      "p",
      { class: "traffic" },
      make("span", isWasteful ? { class: "wasteful" } : {}, `${lanes}: ${text}`),
      picture,
    );
  },
};
