// How the replay spells numbers, elements and threads, and makes its elements. All text goes in as text.
"use strict";

const Words = {
  scratch: new DataView(new ArrayBuffer(8)),

  /** @param {string} format */
  sizeOf: (format) => (format === "bool" ? 1 : format === "pointer" ? 8 : Number(format.replace(/\D/g, "")) / 8),

  /** @param {number} bits */
  half(bits) {
    const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
    const finite = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
    const magnitude = exponent < 31 ? finite : fraction === 0 ? Number.POSITIVE_INFINITY : Number.NaN;
    return bits & 0x8000 ? -magnitude : magnitude;
  },

  /**
   * @param {string} format
   * @param {Bits} bits
   */
  number(format, [low, high], digits = 7) {
    const view = Words.scratch;
    view.setUint32(0, format === "bf16" ? low << 16 : low, true);
    view.setUint32(4, high, true);
    const spare = 32 - 8 * Words.sizeOf(format);
    if (format === "bool") return low > 1 ? `${low}` : `${low === 1}`;
    if (format === "u64" || format === "i64")
      return `${format === "u64" ? view.getBigUint64(0, true) : view.getBigInt64(0, true)}`;
    if (!format.includes("f")) return `${format[0] === "i" ? (low << spare) >> spare : low}`;
    const value =
      format === "f64" ? view.getFloat64(0, true) : format === "f16" ? Words.half(low) : view.getFloat32(0, true);
    if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    const isPlain = value === 0 || (Math.abs(value) >= 10 ** (1 - digits) && Math.abs(value) < 10 ** (digits + 2));
    if (!isPlain) return value.toExponential(digits - 3).replace("e+", "e");
    return `${Number(Math.abs(value) >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits))}`;
  },

  /**
   * @param {Header} header
   * @param {string} format
   * @param {Bits} bits
   */
  value(header, format, bits, digits = 7) {
    if (format !== "pointer") return Words.number(format, bits, digits);
    if (bits[1] === 0) return bits[0] === 0 ? "nullptr" : "a pointer";
    return `&${Words.element(header.arrays[bits[1] - 1], bits[0] | 0)}`;
  },

  /**
   * @param {number[]} extents
   * @param {number} index
   */
  indices(extents, index) {
    let inner = "";
    let rest = index;
    for (let axis = extents.length - 1; axis > 0 && index >= 0; rest = Math.floor(rest / extents[axis--])) {
      inner = `[${rest % extents[axis]}]${inner}`;
    }
    return `[${rest}]${inner}`;
  },

  /**
   * @param {RecordedArray} array
   * @param {number} index
   */
  element: (array, index) => array.name + Words.indices(array.extents, index),

  /**
   * @param {Extent} extent
   * @param {number} index
   */
  place([x, y, z], index) {
    const all = [index % x, Math.floor(index / x) % y, Math.floor(index / x / y)];
    return z > 1 ? `(${all.join(", ")})` : y > 1 ? `(${all[0]}, ${all[1]})` : `${all[0]}`;
  },

  /**
   * It leaves out what it shares with `beside`.
   * @param {Header} header
   * @param {ThreadId} id
   * @param {{launch: number, block: number}} beside
   */
  thread(header, id, beside) {
    const { grid, block } = header.launches[id.launch];
    const isSameLaunch = id.launch === beside.launch;
    const ofBlock = isSameLaunch && id.block === beside.block ? "" : ` of block ${Words.place(grid, id.block)}`;
    return `thread ${Words.place(block, id.thread)}${ofBlock}${isSameLaunch ? "" : ` in launch ${id.launch + 1}`}`;
  },

  /**
   * @param {Header} header
   * @param {Writer} writer
   * @param {{launch: number, block: number}} beside
   */
  writer(header, { thread, line }, beside) {
    const who = thread ? Words.thread(header, thread, beside) : "the host";
    return line === 0 ? who : `${who} on line ${header.lines[line].line}`;
  },

  /**
   * @param {number} count
   * @param {string} noun
   */
  count: (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`,
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} action
 * @param {Record<string, string>} attributes
 */
function makeButton(text, action, attributes = {}) {
  const button = make("button", { type: "button", ...attributes }, text);
  button.addEventListener("click", action);
  return button;
}

/**
 * Changes only what differs, since most cells stay as they are from one step to the next.
 * @param {Element} element
 * @param {string} text
 * @param {string} style
 */
function paint(element, text, style) {
  if (element.textContent !== text) element.textContent = text;
  if (element.className !== style) element.className = style;
}

/**
 * Scrolls a box, and not the page, until an element in it shows.
 * @param {HTMLElement} box
 * @param {HTMLElement} element
 */
function reveal(box, element, margin = 0) {
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top + margin || inner.bottom > outer.top + box.clientHeight - margin) {
    box.scrollTop += inner.top - outer.top - (box.clientHeight - inner.height) / 2;
  }
  if (inner.width < outer.width && (inner.left < outer.left + 3 * margin || inner.right > outer.right)) {
    box.scrollLeft += inner.left - outer.left - outer.width / 3;
  }
}

/**
 * How far an arrow key moves in a grid with so many columns, or 0 for another key.
 * @param {KeyboardEvent} event
 * @param {number} columns
 */
function moveOf(event, columns) {
  const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key] ?? 0;
  if (move !== 0) {
    event.preventDefault();
    event.stopPropagation();
  }
  return move;
}
