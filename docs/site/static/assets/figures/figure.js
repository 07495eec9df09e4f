// What the playable figures share. Their markup is in docs/site/figures, and their numbers are compared with the
// emulator's by grader/tests/site/test_figures.py.
"use strict";

const WARP = 32;

const upTo = (count) => Array.from({ length: count }, (_, i) => i);

const box = (x, y, width, height, style = "") =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" class="${style}"/>`;

const label = (x, y, text, style = "") => `<text x="${x}" y="${y}" class="${style}">${text}</text>`;

// For each word that a warp asks of shared memory, how many different words its bank must deliver first.
function turnsAtBanks(words) {
  const queues = upTo(WARP).map(() => []);
  return words.map((word) => {
    const queue = queues[word % WARP];
    return queue.includes(word) ? queue.indexOf(word) : queue.push(word) - 1;
  });
}

const wavefronts = (words) => Math.max(-1, ...turnsAtBanks(words)) + 1;

// Redraws a figure whenever a control moves. `draw` takes the controls by name and the width in pixels. It gives the
// picture's `height` and `shapes`, and the `readings` by the names of their outputs.
function playable(id, draw) {
  const figure = document.getElementById(id);
  if (!figure) return;
  const controls = Object.fromEntries([...figure.querySelectorAll("input, select")].map((one) => [one.name, one]));
  const picture = figure.querySelector("svg");
  const redraw = () => {
    const { height, shapes, readings } = draw(controls, picture.clientWidth);
    picture.style.height = `${height}px`;
    picture.innerHTML = shapes.join("");
    for (const output of figure.querySelectorAll("output")) output.value = readings[output.name];
  };
  figure.addEventListener("input", redraw);
  new ResizeObserver(redraw).observe(figure.querySelector(".controls"));
  redraw();
}
