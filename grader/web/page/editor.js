// The editor, with the verdict on its lines.

export class Editor {
  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange
   */
  constructor(root, onChange) {
    this.view = CodeMirror(root, {
      mode: "text/x-c++src",
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      screenReaderLabel: "Your code. Escape leaves it, and Control S saves it.",
      extraKeys: {
        Tab: () =>
          this.view.somethingSelected() ? this.view.execCommand("indentMore") : this.view.execCommand("insertSoftTab"),
        "Shift-Tab": "indentLess",
        Esc: () => document.getElementById("verdict")?.focus(),
      },
      tabSize: 2,
    });
    this.view.on("change", onChange);
    /** @type {(() => void)[]} */
    this.erasers = [];
  }

  /** @returns {string} */
  get text() {
    return this.view.getValue();
  }

  /**
   * Undo brings back what was there, unless it is another file's.
   * @param {string} text
   */
  replace(text, isAnotherFile = false) {
    const [cursor, { left, top }] = [this.view.getCursor(), this.view.getScrollInfo()];
    this.mark([]);
    this.view.setValue(text);
    if (isAnotherFile) {
      this.view.clearHistory();
    } else {
      this.view.setCursor(cursor);
      this.view.scrollTo(left, top);
    }
  }

  /** @param {{line: number, text: string, style: string}[]} notes */
  mark(notes) {
    for (const erase of this.erasers.splice(0)) erase();
    for (const { line, text, style } of notes.filter((note) => note.line >= 1 && note.line <= this.view.lineCount())) {
      const handle = this.view.addLineClass(line - 1, "background", `line-${style}`);
      const widget = this.view.addLineWidget(line - 1, make("div", { class: `note ${style}` }, text), {
        noHScroll: true,
      });
      this.erasers.push(() => {
        widget.clear();
        this.view.removeLineClass(handle, "background");
      });
    }
  }

  /** @param {number} line */
  show(line, takesFocus = false) {
    if (line > this.view.lineCount()) return;
    this.view.scrollIntoView({ line: line - 1, ch: 0 }, 80);
    if (!takesFocus) return;
    this.view.setCursor({ line: line - 1, ch: 0 });
    this.view.focus();
  }
}
