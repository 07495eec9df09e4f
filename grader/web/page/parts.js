// The fixed parts of index.html.

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function partOfKind(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no ${id}.`);
  return element;
}

/** @param {string} id */
export const part = (id) => partOfKind(id, HTMLElement);

/**
 * Says something across the top of the page. With nothing, it takes that away.
 * @param {(Node | string)[]} content
 */
export const notify = (...content) => part("notice").replaceChildren(...content);

/** @param {unknown} problem */
export const messageOf = (problem) => (problem instanceof Error ? problem.message : `${problem}`);

export class Tabs {
  /** @param {(name: string) => void} onShow */
  constructor(onShow) {
    this.onShow = onShow;
    this.names = [...document.querySelectorAll("[role=tabpanel]")].map((panel) => panel.id);
    this.shown = this.names[0];
    for (const [i, name] of this.names.entries()) {
      part(`tab-${name}`).addEventListener("click", () => this.show(name));
      part(`tab-${name}`).addEventListener("keydown", (event) => {
        const move = moveOf(event, 1);
        if (move !== 0) this.show(this.names[(i + move + this.names.length) % this.names.length], true);
      });
    }
  }

  /** @param {string} chosen */
  show(chosen, takesFocus = false) {
    this.shown = chosen;
    for (const name of this.names) {
      part(name).hidden = name !== chosen;
      part(`tab-${name}`).ariaSelected = `${name === chosen}`;
      part(`tab-${name}`).tabIndex = name === chosen ? 0 : -1;
    }
    if (takesFocus) part(`tab-${chosen}`).focus();
    this.onShow(chosen);
  }
}
