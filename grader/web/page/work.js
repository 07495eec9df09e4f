// One exercise while it is open: its file, its checks, its replay and its profile.

import { messageOf, notify, part, partOfKind } from "./parts.js";
import { get, post, UNREACHABLE } from "./server.js";
import { details, headline, notesOnLines } from "./verdict.js";

const caseBox = partOfKind("case", HTMLInputElement);
const blockBox = partOfKind("block", HTMLInputElement);

export class Work {
  /**
   * @param {string} exercise
   * @param {import("./server.js").WorkText} saved
   * @param {import("./editor.js").Editor} editor
   * @param {import("./verdict.js").Actions & {onChecked: () => void, onReplay: () => void}} actions
   */
  constructor(exercise, saved, editor, actions) {
    this.exercise = exercise;
    /** The file, as it was when the editor last agreed with it. */
    this.saved = saved;
    this.editor = editor;
    this.actions = actions;
    /** Once another exercise is open, late answers are dropped. */
    this.isOpen = true;
    this.isSaving = false;
    this.isChecking = false;
    this.hasClashed = false;
    this.seed = 0;
    this.suggestedCase = "";
    this.recordings = 0;
    this.profiled = "";
    /** @type {?Replay} */
    this.replay = null;
    caseBox.value = blockBox.value = "";
    for (const id of ["headline", "findings", "player", "profile"]) part(id).replaceChildren();
    part("recording").textContent = "Save, and your kernel is replayed here.";
  }

  get isEdited() {
    return this.editor.text !== this.saved.text;
  }

  /** Says whether the editor's text is now safe on the disk, in the file or beside it. */
  async save() {
    if (this.isSaving) return false;
    this.isSaving = true;
    try {
      /** @type {import("./server.js").WorkText} */
      const now = await (
        await post("save", { exercise: this.exercise, digest: this.saved.digest }, this.editor.text)
      ).json();
      if (now.setAside) {
        this.clash(`It has not been overwritten. Your text is kept in ${now.setAside}.`);
        return false;
      }
      this.saved = now;
      this.hasClashed = false;
      notify();
      return true;
    } finally {
      this.isSaving = false;
    }
  }

  /** @param {string} more */
  clash(more) {
    this.hasClashed = true;
    const takeTheirs = async () => {
      this.take(await get("text", { exercise: this.exercise }));
      this.editor.view.focus();
    };
    notify(
      `The file has been changed in another editor. ${more} `,
      makeButton("Load the file; undo brings your text back", takeTheirs),
    );
  }

  /** @param {import("./server.js").WorkText} now */
  take(now) {
    this.saved = now;
    this.hasClashed = false;
    this.editor.replace(now.text);
    notify();
    this.check();
  }

  /** Follows what another editor saves, unless that would lose an edit. */
  async poll() {
    const before = this.saved;
    const now = await get("text", { exercise: this.exercise });
    if (part("notice").textContent === UNREACHABLE) notify();
    if (!this.isOpen || this.isSaving || this.saved !== before || now.digest === before.digest) return;
    if (!this.isEdited) this.take(now);
    else if (!this.hasClashed) this.clash("Saving here will not overwrite it.");
  }

  /** One check runs at a time. If the file is saved meanwhile, it is checked again. */
  async check() {
    if (this.isChecking) return;
    this.isChecking = true;
    part("headline").replaceChildren("Checking…");
    part("findings").className = "stale";
    try {
      let checked;
      for (let digest = ""; this.isOpen && digest !== this.saved.digest; ) {
        digest = this.saved.digest;
        checked = await (await post("check", { exercise: this.exercise })).json();
      }
      if (this.isOpen) this.show(checked);
    } catch (problem) {
      if (this.isOpen) part("headline").replaceChildren(messageOf(problem));
    } finally {
      this.isChecking = false;
    }
  }

  /** @param {import("./server.js").Checked} checked */
  show(checked) {
    const { result } = checked;
    part("headline").replaceChildren(...headline(result));
    part("findings").replaceChildren(...details(checked, this.actions));
    part("findings").className = "";
    // Lines that have moved since would get another line's notes.
    const notes = this.editor.text === checked.text ? notesOnLines(result) : [];
    this.editor.mark(notes);
    if (notes[0]?.style === "bad") this.editor.show(notes[0].line);
    this.actions.onChecked();
    this.seed = result.seed;
    // A case of the learner's choosing stays, unless another one fails.
    if (caseBox.value === this.suggestedCase || result.failed_case)
      caseBox.value = this.suggestedCase = checked.replayCase;
    if (result.findings[0]?.kind === "compile-error")
      this.tellOfRecording("There is no replay until the file compiles.");
    else this.record();
  }

  /** @param {string} text */
  tellOfRecording(text) {
    this.replay = null;
    part("player").replaceChildren();
    part("recording").textContent = text;
  }

  async record() {
    const number = ++this.recordings;
    const isWanted = () => this.isOpen && number === this.recordings;
    this.tellOfRecording("Recording…");
    try {
      const query = { exercise: this.exercise, case: caseBox.value, block: blockBox.value, seed: `${this.seed}` };
      const bytes = await (await post("replay", query)).arrayBuffer();
      if (!isWanted()) return;
      this.tellOfRecording("");
      this.replay = Replay.open(part("player"), bytes);
      if (this.replay) this.actions.onReplay();
    } catch (problem) {
      if (isWanted()) this.tellOfRecording(messageOf(problem));
    }
  }

  /** Of the file as it was last saved. */
  async profile() {
    const { digest } = this.saved;
    if (this.profiled === digest) return;
    this.profiled = digest;
    part("profile").replaceChildren(make("p", { role: "status" }, "Predicting its time…"));
    const shown = await post("profile", { exercise: this.exercise }).then(
      async (response) => make("iframe", { title: "Profile", sandbox: "", srcdoc: await response.text() }),
      (problem) => make("p", {}, messageOf(problem)),
    );
    if (this.isOpen && this.profiled === digest) part("profile").replaceChildren(shown);
  }
}
