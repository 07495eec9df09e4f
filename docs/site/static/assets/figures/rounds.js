// The rounds of a reduction and of a scan. A network is a list of rounds, and a round is a list of additions, in each
// of which `thread` adds element `from` to element `to`.
"use strict";

// `add` gives the elements of one thread in the round with this stride, or false if it is idle.
function network(count, strides, add) {
  return strides.map((stride) =>
    upTo(count)
      .map((thread) => ({ thread, ...add(thread, stride) }))
      .filter(({ to }) => to < count),
  );
}

const doubling = (count) => upTo(Math.log2(count)).map((power) => 2 ** power);
const halving = (count) => doubling(count).reverse();

const NETWORKS = {
  neighbours: (n) => network(n, doubling(n), (t, s) => ({ to: 2 * s * t, from: 2 * s * t + s })),
  scattered: (n) => network(n, doubling(n), (t, s) => t % (2 * s) === 0 && { to: t, from: t + s }),
  fold: (n) => network(n, halving(n), (t, s) => t < s && { to: t, from: t + s }),
  "kogge-stone": (n) => network(n, doubling(n), (t, s) => t >= s && { to: t, from: t - s }),
  "brent-kung": (n) => [
    ...network(n, doubling(n), (t, s) => ({ to: 2 * s * (t + 1) - 1, from: 2 * s * (t + 1) - 1 - s })),
    ...network(n, halving(n / 2), (t, s) => ({ to: 2 * s * (t + 1) - 1 + s, from: 2 * s * (t + 1) - 1 })),
  ],
};

// The elements that each warp with something to do stores to.
function storesByWarp(round) {
  const warpOf = ({ thread }) => Math.floor(thread / WARP);
  return [...new Set(round.map(warpOf))].map((warp) => round.filter((one) => warpOf(one) === warp).map(({ to }) => to));
}

function afterRound(values, round) {
  const next = [...values];
  for (const { from, to } of round) next[to] += values[from];
  return next;
}

// Draws one line of elements for the input and one for each round, with their values if they are few.
function drawRounds(controls, room, input) {
  const rounds = NETWORKS[controls.method.value](input.length);
  controls.round.max = rounds.length;
  const now = Number(controls.round.value);

  const across = room / input.length;
  const showsValues = input.length < WARP;
  const tall = showsValues ? 22 : 14;
  const down = tall + 28;
  const middle = (element) => (element + 0.5) * across;
  let values = input;
  const shapes = [[], ...rounds].map((round, line) => {
    const y = line * down;
    values = afterRound(values, round);
    const styleOf = (element) => {
      if (line === now && round.some(({ to }) => to === element)) return "wanted";
      const isRead = line === now - 1 && rounds[line].some(({ from, to }) => from === element || to === element);
      return isRead ? "spare" : "";
    };
    const edge = (from, to) => `<line x1="${middle(from)}" y1="${y - down + tall}" x2="${middle(to)}" y2="${y}"/>`;
    const parts = [
      ...round.flatMap(({ from, to }) => [edge(from, to), edge(to, to)]),
      ...values.map((_, i) => box(i * across + 1, y, across - 2, tall, styleOf(i))),
      ...(showsValues && line <= now ? values.map((value, i) => label(middle(i), y + 16, value, styleOf(i))) : []),
    ];
    return `<g class="${line > now ? "later" : line === now ? "now" : ""}">${parts.join("")}</g>`;
  });

  const done = rounds.slice(0, now);
  const stores = done.flatMap(storesByWarp);
  return {
    height: rounds.length * down + tall,
    shapes,
    readings: {
      rounds: rounds.length,
      additions: done.flat().length,
      requests: stores.length,
      wavefronts: stores.map(wavefronts).reduce((sum, count) => sum + count, 0),
    },
  };
}

playable("figure-reduction", (controls, room) => drawRounds(controls, room, Array(2 * WARP).fill(1)));
playable("figure-scan", (controls, room) =>
  drawRounds(
    controls,
    room,
    upTo(16).map((i) => ((i * 3) % 5) + 1),
  ),
);
