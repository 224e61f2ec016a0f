// The launch's blocks and threads. Of a large grid it draws a few blocks, below a map of them all.

class ThreadPanel {
  /** @type {number[]} The blocks that are drawn. */
  blocks = [];

  /** @param {LaunchView} view */
  constructor(view) {
    this.view = view;
    const { blocks, threadsPerBlock, profile } = view.accesses;
    const fitsWhole = blocks <= 64 && blocks * threadsPerBlock <= 4096;
    this.blocksAtOnce = fitsWhole ? blocks : clamp(Math.floor(512 / threadsPerBlock), 1, 16);
    this.blocksPerMapCell = Math.ceil(blocks / 1024);
    this.board = new Board(
      "Threads",
      (id) => view.hover(id === undefined ? id : this.threadOf(id)),
      (id) => view.pin(this.threadOf(id)),
    );
    this.map = fitsWhole
      ? undefined
      : new Board(
          "Map of all blocks",
          (id) => view.say(id === undefined ? id : this.describeMapCell(id)),
          (id) => view.chooseBlock(this.blockOfMapCell(id)),
        );
    const range = { min: 0, max: blocks - 1, value: 0 };
    this.field = numberField("Block", range, (block) => view.chooseBlock(block));
    const warps = counted(Math.ceil(threadsPerBlock / WARP_SIZE), "warp");
    const shape = `${counted(blocks, "block")} of ${counted(threadsPerBlock, "thread")} (${warps} a block)`;
    const divider = blockOutline(profile.block).hasWarpGaps ? "Gaps" : "Lines";
    const spare = `${figure(profile.spare)} spare: no global memory touched`;
    this.root = html(
      "div",
      "panel threads",
      html("div", "panel-head", html("h3", {}, "Threads")),
      html(
        "p",
        "coverage",
        html("span", "quiet about", shape),
        `${figure(blocks * threadsPerBlock)} in all`,
        profile.spare > 0 && html("b", {}, `, ${spare}`),
      ),
      this.map?.root,
      this.map && html("label", "zoom", "The whole grid is above. Zoom in on block", this.field),
      this.board.root,
      threadsPerBlock > WARP_SIZE && html("p", "quiet", `${divider} divide a block into warps.`),
      profile.spare > 0 && view.overruns && html("p", "quiet", UNCOUNTED),
    );
  }

  /** @param {number} id */
  threadOf(id) {
    const { threadsPerBlock } = this.view.accesses;
    return { block: this.blocks[Math.floor(id / threadsPerBlock)], thread: id % threadsPerBlock };
  }

  /** @param {ThreadId} thread The id is negative if its block is not drawn. */
  idOf({ block, thread }) {
    return (block - this.blocks[0]) * this.view.accesses.threadsPerBlock + thread;
  }

  /** @param {number} block */
  mapCellOf(block) {
    return Math.floor(block / this.blocksPerMapCell);
  }

  /** @param {number} id A traced block of this cell, or else its first. */
  blockOfMapCell(id) {
    const traced = [...this.view.accesses.traced].find((block) => this.mapCellOf(block) === id);
    return traced ?? id * this.blocksPerMapCell;
  }

  /** @param {number} id */
  describeMapCell(id) {
    const { blocks, profile } = this.view.accesses;
    const first = id * this.blocksPerMapCell;
    const last = Math.min(blocks, first + this.blocksPerMapCell) - 1;
    const name =
      first < last ? `Blocks ${first} to ${last}` : `Block ${position(first, profile.grid)}`;
    return `${name}. Click to zoom in.`;
  }

  arrange() {
    const { blocks, profile } = this.view.accesses;
    const first = this.view.block - (this.view.block % this.blocksAtOnce);
    this.blocks = sequence(Math.min(this.blocksAtOnce, blocks - first), first);
    this.field.value = String(this.view.block);
    const width = this.root.clientWidth;
    this.board.arrange(threadLayout(profile, this.blocks, width));
    const count = Math.ceil(blocks / this.blocksPerMapCell);
    const keepsRows = dimensions(profile.grid) > 1 && count === blocks && profile.grid[0] <= 64;
    const columns = keepsRows ? profile.grid[0] : Math.min(count, count <= 256 ? 32 : 64);
    const pitch = Math.min(width / columns, (9 * rem()) / Math.ceil(count / columns), rem());
    this.map?.arrange(rowsLayout(count, columns, Math.max(4, Math.floor(pitch))));
  }

  paint() {
    const { accesses, filter, colouring } = this.view;
    const usedGlobal = new Set();
    /** @type {Map<number, number>} Of the threads that are active in this view. */
    const lastPass = new Map();
    for (const sweep of accesses.sweeps) {
      if (!this.blocks.includes(sweep.block)) continue;
      const active = isShown(filter, sweep) && isInStep(filter, sweep);
      for (const id of sequence(sweep.threads, this.idOf(sweep))) {
        if (!accesses.isShared(sweep.array)) usedGlobal.add(id);
        if (active) lastPass.set(id, Math.max(sweep.pass, lastPass.get(id) ?? -1));
      }
    }
    const allSpare = accesses.profile.spare === accesses.blocks * accesses.threadsPerBlock;
    this.board.paint((id) => {
      const { block, thread } = this.threadOf(id);
      const known = accesses.hasAllOfBlock(block);
      const spare = allSpare || (known && !usedGlobal.has(id));
      if (lastPass.has(id)) {
        return {
          fill: colouring.of(block, thread, lastPass.get(id)),
          marks: spare ? ["never"] : [],
        };
      }
      if (spare) return NEVER_LOOK;
      return known ? IDLE_LOOK : UNTRACED_LOOK;
    });
    const tracedCells = new Set([...accesses.traced].map((block) => this.mapCellOf(block)));
    this.map?.paint((id) => {
      if (!tracedCells.has(id)) return UNTRACED_LOOK;
      const own = colouring.by === "block" && this.blocksPerMapCell === 1;
      return { fill: own ? colouring.ofIndex(id) : "var(--accent)", marks: [] };
    });
  }

  /**
   * @param {Subject | undefined} subject
   * @param {NamedSweep[]} touches
   */
  light(subject, touches) {
    const own = subject && "thread" in subject ? [subject] : [];
    const threads = [...own, ...touches];
    const ids = threads.map((thread) => this.idOf(thread));
    this.board.light(subject && ids, ids.length <= 4 ? ids : ids.slice(0, own.length));
    this.map?.light(
      subject && threads.map(({ block }) => this.mapCellOf(block)),
      this.blocks.map((block) => this.mapCellOf(block)),
    );
  }
}
