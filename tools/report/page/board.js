// A picture of cells that can be pointed at with the mouse or the arrow keys, and lit up.

/** @typedef {{cells: Cell[], pitch: number, decorations: SVGElement[]}} Layout */

/** @type {Record<string, [dx: number, dy: number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Lays out the ids from 0 in rows.
 * @param {number} count
 * @param {number} columns
 * @param {number} pitch
 * @returns {Layout}
 */
function rowsLayout(count, columns, pitch) {
  const cells = sequence(count).map((id) => ({
    id,
    x: (id % columns) * pitch,
    y: Math.floor(id / columns) * pitch,
  }));
  return { cells, pitch, decorations: [] };
}

/**
 * Cells are large only if all of a launch's pictures are small, so that they look alike.
 * @param {Profile} profile
 */
function largestPitch({ uses }) {
  return (uses.every(([, , elements]) => elements <= 16) ? 4.4 : 2.2) * rem();
}

class Board {
  /** @type {Layout} */
  layout = { cells: [], pitch: 1, decorations: [] };
  /** @type {Map<number, Cell>} */
  cells = new Map();
  /** @type {(id: number) => Look} */
  lookOf = () => IDLE_LOOK;
  /** @type {number | undefined} */
  pointed = undefined;
  /** Where the arrow keys start from. */
  cursor = 0;
  base = svg("g", "base");
  decorations = svg("g", "decorations");
  lit = svg("g", "lit");
  ring = svg("path", "ring");

  /**
   * @param {string} label
   * @param {(id: number | undefined) => void} onPoint
   * @param {(id: number) => void} onPick
   */
  constructor(label, onPoint, onPick) {
    this.onPoint = onPoint;
    this.onPick = onPick;
    const attributes = { class: "board", tabindex: 0, role: "application", "aria-label": label };
    this.root = svg("svg", attributes, this.base, this.decorations, this.lit, this.ring);
    this.root.addEventListener("pointermove", (event) => this.point(this.cellUnder(event)?.id));
    this.root.addEventListener("pointerleave", () => this.point(undefined));
    this.root.addEventListener("blur", () => this.point(undefined));
    this.root.addEventListener("keydown", (event) => this.press(event));
    this.root.addEventListener("focus", () => {
      if (this.root.matches(":focus-visible")) this.point(this.cellAtCursor().id);
    });
    this.root.addEventListener("click", (event) => {
      const cell = this.cellUnder(event);
      if (cell) onPick(cell.id);
    });
  }

  /** @param {Layout} layout */
  arrange(layout) {
    this.layout = layout;
    this.cells = new Map(layout.cells.map((cell) => [cell.id, cell]));
    const width = layout.cells.reduce((most, cell) => Math.max(most, cell.x), 0) + layout.pitch;
    const height = layout.cells.reduce((most, cell) => Math.max(most, cell.y), 0) + layout.pitch;
    setAttributes(this.root, { width, height, viewBox: `0 0 ${width} ${height}` });
    setChildren(this.decorations, layout.decorations);
  }

  /** @param {(id: number) => Look} lookOf */
  paint(lookOf) {
    this.lookOf = lookOf;
    setChildren(this.base, drawCells(this.layout.cells, this.layout.pitch, lookOf));
  }

  /**
   * Dims all but some cells, or none if `ids` is absent.
   * @param {Iterable<number> | undefined} ids
   * @param {number[]} ringed
   * @param {(id: number) => Look} lookOf
   */
  light(ids, ringed = [], lookOf = this.lookOf) {
    const { pitch } = this.layout;
    const find = (/** @type {number} */ id) => this.cells.get(id) ?? [];
    this.root.classList.toggle("dimmed", ids !== undefined);
    setChildren(this.lit, drawCells([...new Set(ids)].flatMap(find), pitch, lookOf));
    const rings = ringed.flatMap(find).map(({ x, y }) => squarePath(x, y, cellSize(pitch)));
    setAttributes(this.ring, { d: rings.join(""), "stroke-width": clamp(pitch / 9, 1, 2.5) });
  }

  /** @param {number | undefined} id */
  point(id) {
    if (id === this.pointed) return;
    this.pointed = id;
    this.cursor = id ?? this.cursor;
    this.onPoint(id);
  }

  cellAtCursor() {
    return this.cells.get(this.cursor) ?? this.layout.cells[0];
  }

  /** @param {MouseEvent} event */
  cellUnder(event) {
    const toBoard = this.root.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toBoard);
    const { cells, pitch } = this.layout;
    return cells.find((c) => c.x <= x && x < c.x + pitch && c.y <= y && y < c.y + pitch);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { cells } = this.layout;
    const arrow = ARROWS[event.key];
    if (arrow) this.point(this.neighbour(this.cellAtCursor(), arrow).id);
    else if (event.key === "Home") this.point(cells[0].id);
    else if (event.key === "End") this.point(cells[cells.length - 1].id);
    else if (event.key === "Enter" || event.key === " ") this.onPick(this.cellAtCursor().id);
    else return;
    event.preventDefault();
  }

  /**
   * The nearest cell in a direction. Left and right wrap at the end of a row.
   * @param {Cell} from
   * @param {[dx: number, dy: number]} direction
   */
  neighbour(from, [dx, dy]) {
    const { cells } = this.layout;
    let best = cells[cells.indexOf(from) + dx] ?? from;
    let shortest = Infinity;
    for (const cell of cells) {
      const ahead = (cell.x - from.x) * dx + (cell.y - from.y) * dy;
      const aside = Math.abs(dx ? cell.y - from.y : cell.x - from.x);
      if (ahead <= 0 || (dx && aside > 0) || ahead + aside >= shortest) continue;
      best = cell;
      shortest = ahead + aside;
    }
    return best;
  }
}
