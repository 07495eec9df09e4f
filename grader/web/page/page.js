// Joins the parts of the page, and goes from one exercise to another.

import { Editor } from "./editor.js";
import { messageOf, notify, part, partOfKind, Tabs } from "./parts.js";
import { read, rendered } from "./reading.js";
import { get, post } from "./server.js";
import { Work } from "./work.js";

const POLL_MILLISECONDS = 1000;
/** @type {Record<string, string>} */
const STANDINGS = { done: " ✓", passed: " (passes)", failing: " ✗" };

const chooser = partOfKind("exercises", HTMLSelectElement);
/** @type {?Work} */
let work = null;
/** @type {?import("./server.js").Opened} */
let opened = null;
let lesson = "";
let openings = 0;

const showEdited = () => part("file").classList.toggle("edited", work?.isEdited ?? false);
const editor = new Editor(part("editor"), showEdited);
const tabs = new Tabs((name) => {
  if (name === "replay") work?.replay?.draw();
  if (name === "profile") work?.profile();
  if (name === "lesson" && opened && lesson === "") attempt(() => readBeside(opened?.lesson ?? ""));
});

/** @param {() => Promise<unknown>} action */
function attempt(action) {
  return action().catch((problem) => notify(messageOf(problem)));
}

/** @param {string} page */
async function readBeside(page) {
  lesson = page;
  tabs.show("lesson");
  await read(part("lesson"), page);
  if (!opened || page.startsWith(opened.lesson)) return;
  part("lesson").prepend(makeButton("Back to the lesson", () => attempt(() => readBeside(opened?.lesson ?? ""))));
}

/** @param {import("./server.js").Hints} hints */
function showHints({ shown, total }) {
  const sections = shown.map((hint, i) =>
    make("section", {}, make("h3", {}, `Hint ${i + 1} of ${total}`), rendered(hint, opened?.task ?? "")),
  );
  part("shown-hints").replaceChildren(...sections, total === 0 ? "This exercise has no hints." : "");
  part("hint").textContent = `Show hint ${shown.length + 1}`;
  part("hint").hidden = shown.length === total;
}

/** Gives the exercise to start with. */
async function listExercises() {
  /** @type {import("./server.js").Listing} */
  const { exercises, next } = await get("list");
  /** @type {HTMLOptGroupElement[]} */
  const groups = [];
  for (const { name, chapter, status } of exercises) {
    if (groups[groups.length - 1]?.label !== chapter) groups.push(make("optgroup", { label: chapter }));
    groups[groups.length - 1].append(make("option", { value: name }, name + (STANDINGS[status] ?? "")));
  }
  chooser.replaceChildren(...groups);
  chooser.value = work?.exercise ?? "";
  return exercises.find(({ name }) => `#${name}` === location.hash)?.name ?? next ?? exercises[0].name;
}

/**
 * What has been typed is saved first. If it cannot be, the exercise stays.
 * @param {string} exercise
 */
async function open(exercise) {
  const number = ++openings;
  try {
    const [about, text] = await Promise.all([get("open", { exercise }), get("text", { exercise })]);
    if (exercise === work?.exercise) return;
    while (work?.isEdited) if (!(await work.save())) return;
    if (number !== openings) return;
    if (work) work.isOpen = false;
    opened = about;
    work = new Work(exercise, text, editor, actions);
    editor.replace(text.text, true);
    notify();
    lesson = "";
    tabs.show("task");
    showHints(about.hints);
    part("file").textContent = about.file;
    part("cases").replaceChildren(...about.cases.map((/** @type {string} */ value) => make("option", { value })));
    history.replaceState(null, "", `#${exercise}`);
    document.title = `${exercise} · pmpp`;
    if (about.isStarter)
      part("headline").textContent = "This is the starter. Read the task, edit, and save with Ctrl+S.";
    else work.check();
    await read(part("task"), about.task);
  } finally {
    if (number === openings) chooser.value = work?.exercise ?? "";
  }
}

const actions = {
  showLine: (/** @type {number} */ line) => editor.show(line, true),
  read: (/** @type {string} */ page) => attempt(() => readBeside(page)),
  open: (/** @type {string} */ name) => attempt(() => open(name)),
  onChecked() {
    attempt(listExercises);
    if (tabs.shown === "profile") work?.profile();
  },
  // Whoever is reading the lesson or a hint is left to it.
  onReplay: () => tabs.shown === "task" && tabs.show("replay"),
};

async function saveAndCheck() {
  const saving = work;
  if (await saving?.save()) saving?.check();
  showEdited();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const page = event.target instanceof Element && event.target.closest("a")?.dataset.page;
  if (!page) return;
  event.preventDefault();
  const name = /^chapters\/[^/]+\/([^/]+)\.md$/.exec(page)?.[1];
  if (name === work?.exercise) tabs.show("task");
  else if ([...chooser.options].some(({ value }) => value === name)) actions.open(name ?? "");
  else actions.read(page);
}

async function keepPolling() {
  await attempt(async () => work?.poll());
  setTimeout(keepPolling, POLL_MILLISECONDS);
}

chooser.addEventListener("change", () => actions.open(chooser.value));
part("save").addEventListener("click", () => attempt(saveAndCheck));
part("beside").addEventListener("click", followLink);
part("record").addEventListener("click", () => work?.record());
part("choice").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) work?.record();
});
part("hint").addEventListener("click", () =>
  attempt(async () => showHints(await (await post("hint", { exercise: work?.exercise ?? "" })).json())),
);
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
  event.preventDefault();
  attempt(saveAndCheck);
});
window.addEventListener("beforeunload", (event) => {
  if (work?.isEdited) event.preventDefault();
});

await attempt(async () => open(await listExercises()));
keepPolling();
