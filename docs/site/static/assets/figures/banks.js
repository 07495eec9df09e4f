// Padding against bank conflicts: what one warp's load from a tile in shared memory costs.
"use strict";

playable("figure-banks", (controls, room) => {
  const width = WARP + Number(controls.padding.value);
  const isColumn = controls.direction.value === "column";
  const words = upTo(WARP).map((lane) => (isColumn ? lane * width : lane));
  const turns = turnsAtBanks(words);

  const across = room / WARP;
  const down = 7;
  const top = 22;
  const styleOf = (word) => {
    if (words.includes(word)) return turns[words.indexOf(word)] === 0 ? "wanted" : "wasted";
    return word % width >= WARP ? "spare" : "";
  };
  const cell = (word) =>
    box((word % WARP) * across, top + Math.floor(word / WARP) * down, across - 2, down - 1, styleOf(word));

  return {
    height: top + (WARP + Number(controls.padding.max)) * down,
    shapes: [
      ...[0, 8, 16, 24, 31].map((bank) => label((bank + 0.45) * across, 15, bank)),
      ...upTo(WARP * width).map(cell),
    ],
    readings: {
      access: isColumn ? "tile[i][0]" : "tile[0][i]",
      tile: `float tile[32][${width}]`,
      banks: new Set(words.map((word) => word % WARP)).size,
      wavefronts: wavefronts(words),
    },
  };
});
