// Stride against sectors: what one warp's load from global memory moves.
"use strict";

playable("figure-sectors", (controls, room) => {
  const SECTOR = 32;
  const [stride, offset, size] = [controls.stride, controls.offset, controls.size].map((one) => Number(one.value));
  const addresses = [...new Set(upTo(WARP).map((lane) => (stride * lane + offset) * size))];
  const sectorOf = (address) => Math.floor(address / SECTOR);
  const moved = new Set(addresses.map(sectorOf));
  const fewest = Math.ceil((addresses.length * size) / SECTOR);

  // There is room for the widest setting of the sliders, so that the picture keeps its size while they move.
  const perLine = size > 4 ? 16 : 8;
  const furthest = (Number(controls.stride.max) * (WARP - 1) + Number(controls.offset.max)) * size;
  const lines = Math.floor(sectorOf(furthest) / perLine) + 1;
  const across = room / perLine;
  const down = size > 8 ? 14 : 20;
  const bytes = (address, count, style) => {
    const scale = (across * 0.9) / SECTOR;
    const x = (sectorOf(address) % perLine) * across + (address % SECTOR) * scale;
    return box(x, Math.floor(sectorOf(address) / perLine) * down, count * scale, down - 4, style);
  };

  return {
    height: lines * down,
    shapes: [
      ...upTo(lines * perLine).map((sector) => bytes(sector * SECTOR, SECTOR, moved.has(sector) ? "wasted" : "")),
      ...addresses.map((address) => bytes(address, size, "wanted")),
    ],
    readings: {
      access: `x[${stride} * i + ${offset}]`,
      sectors: moved.size,
      fewest,
      ratio: Number((moved.size / fewest).toFixed(2)),
    },
  };
});
