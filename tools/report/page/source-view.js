// The source, with counters, advice and findings beside its lines. Quiet stretches are folded.

const TOKENS = new RegExp(
  [
    /(\/\/.*|\/\*.*?\*\/)/,
    /("(?:\\.|[^"\\])*")/,
    /(\b(?:__\w+|threadIdx|blockIdx|blockDim|gridDim)\b|<<<|>>>)/,
    /(\b(?:auto|bool|char|const|double|else|float|for|if|int|long|return|unsigned|void|while)\b)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
);

/** @param {string} line */
function colouredCode(line) {
  // Splitting on a pattern with four groups gives plain text, then the four groups, and so on.
  const kinds = ["", "comment", "string", "cuda", "keyword"];
  const parts = line.split(TOKENS).map((text, i) => {
    const kind = kinds[i % kinds.length];
    return text && kind ? html("span", kind, text) : text;
  });
  return setChildren(html("code"), parts);
}

/**
 * The lines to show with one: its function if that is short, or else a few neighbours.
 * @param {string[]} lines
 * @param {number} line
 */
function linesAround(lines, line) {
  const reach = 20;
  const atMargin = (/** @type {number} */ number) => /^[^\s#{]/.test(lines[number - 1] ?? "");
  const first = sequence(reach, line - reach + 1).findLast(atMargin) ?? line;
  const last = sequence(reach, line).find(atMargin) ?? line;
  const inKernel = /__global__|__device__/.test(lines[first - 1] ?? "");
  return inKernel ? sequence(last - first + 1, first) : sequence(5, line - 2);
}

/** @typedef {{costs: Child[], remarks: Child[], row?: HTMLElement}} LineNotes */

class SourceView {
  /** @type {Map<number, Map<number, LineNotes>>} By file, and then by line. */
  notes = new Map();
  root = html("div");

  /**
   * @param {Run} run
   * @param {Accesses | undefined} accesses Of the chosen launch.
   * @param {PlaceId[]} places Lines to show even if there is nothing to say about them.
   */
  constructor(run, accesses, places) {
    /** @type {Run} */
    this.run = run;
    if (accesses) this.addCounters(accesses);
    for (const place of places) this.notesAt(place);
    for (const { place, severity, kind, message, notes, launch } of run.findings) {
      this.notesAt(place).remarks.push(
        html(
          "p",
          `remark ${severity}`,
          html("b", {}, kind),
          launch ? ` in launch ${launch}: ${message}` : ` ${message}`,
        ),
      );
      for (const [where] of notes) this.notesAt(where);
    }
    this.draw();
  }

  /** @param {Accesses} accesses */
  addCounters(accesses) {
    const advised = new Set();
    for (const cost of accesses.profile.lines ?? []) {
      const [place, , , , , , , , advice] = cost;
      const notes = this.notesAt(place);
      notes.costs.push(lineCounters(accesses, cost));
      if (!advice || advised.has(`${place} ${advice}`)) continue;
      advised.add(`${place} ${advice}`);
      notes.remarks.push(html("p", "remark advice", html("b", {}, "advice"), ` ${advice}`));
    }
  }

  /** @param {PlaceId} place */
  notesAt(place) {
    const [file, line] = this.run.places[place];
    const lines = this.notes.get(file) ?? new Map();
    this.notes.set(file, lines);
    if (!lines.has(line)) lines.set(line, { costs: [], remarks: [] });
    return /** @type {LineNotes} */ (lines.get(line));
  }

  draw() {
    setChildren(
      this.root,
      [...this.notes].map(([file, notes]) => this.drawFile(file, notes)),
    );
  }

  /**
   * @param {number} file
   * @param {Map<number, LineNotes>} notes
   */
  drawFile(file, notes) {
    const { path = "", lines = [] } = this.run.files[file] ?? {};
    const unplaced = notes.get(0);
    if (unplaced && unplaced.costs.length + unplaced.remarks.length === 0) notes.delete(0);
    if (notes.size === 0) return undefined;
    const drawLine = (/** @type {number} */ number) => {
      const own = notes.get(number);
      const row = html(
        "div",
        { class: "line", tabindex: -1 },
        html("span", "number", String(number || "?")),
        colouredCode(lines[number - 1] ?? ""),
        own && own.costs.length > 0 && html("div", "costs", ...own.costs),
        ...(own?.remarks ?? []),
      );
      if (own) own.row = row;
      return row;
    };
    const listing = html("div", "listing");
    /** @type {(first: number, last: number) => void} */
    const addStretch = (first, last) => {
      if (last < first) return;
      const rows = () => setChildren(html("div"), sequence(last - first + 1, first).map(drawLine));
      const words = `⋯ show lines ${first} to ${last}`;
      const fold = button("fold", () => fold.replaceWith(rows()), words);
      listing.append(last - first < 3 ? rows() : fold);
    };
    const near = [...notes.keys()].flatMap((line) => (line ? linesAround(lines, line) : [0]));
    let next = 1;
    for (const line of sortedDistinct(near)) {
      if (!notes.has(line) && (line < 1 || line > lines.length)) continue;
      addStretch(next, Math.min(line - 1, lines.length));
      listing.append(drawLine(line));
      next = line + 1;
    }
    addStretch(next, lines.length);
    const missing = lines.length === 0 && html("span", "quiet", " The source is not in this page.");
    return html("div", "file", html("h3", {}, html("span", "code", path), missing), listing);
  }

  /** @param {PlaceId[]} places */
  light(places) {
    for (const row of this.root.querySelectorAll(".active")) row.classList.remove("active");
    for (const place of places) this.notesAt(place).row?.classList.add("active");
  }

  /** @param {PlaceId} place */
  reveal(place) {
    const notes = this.notesAt(place);
    if (!notes.row) this.draw();
    notes.row?.focus({ preventScroll: true });
    notes.row?.scrollIntoView({ block: "center" });
  }
}
