// Loads a replay when its fold is opened. hooks/replays.py writes the folds, the player and the recordings.
"use strict";

/** @type {Map<string, string>} in base 64, by name */
const RECORDINGS = new Map();
/** @type {Map<string, Promise<unknown>>} */
const SCRIPTS = new Map();

/** @param {string} src */
function loadScript(src) {
  const add = (/** @type {(event: Event) => void} */ onload) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload }));
  if (!SCRIPTS.has(src)) SCRIPTS.set(src, new Promise(add));
  return SCRIPTS.get(src);
}

/** @param {HTMLDetailsElement} fold */
async function showReplay(fold) {
  const { folder, name = "" } = fold.dataset;
  const player = fold.lastElementChild;
  if (!fold.open || !(player instanceof HTMLElement)) return;
  await Promise.all([loadScript(`${folder}/player.js`), loadScript(`${folder}/${name}.js`)]);
  if (player.childElementCount > 0) return;
  Replay.open(player, Uint8Array.from(atob(RECORDINGS.get(name) ?? ""), (byte) => byte.charCodeAt(0)).buffer);
}

for (const fold of document.querySelectorAll("details")) {
  if (!fold.classList.contains("replayed")) continue;
  fold.addEventListener("toggle", () => showReplay(fold));
  showReplay(fold);
}
