// Places blocks in the shape of their grid, and threads in the shape of their block.

/**
 * A 1-D block is drawn with one warp to a row. The layers of a 3-D block are stacked.
 * @param {Size3} block
 */
function blockOutline([x, y, z]) {
  const columns = y * z === 1 ? Math.min(x, WARP_SIZE) : x;
  const layerGap = 0.4;
  return {
    columns,
    rows: Math.ceil((x * y * z) / columns) + (z - 1) * layerGap,
    rowOf: (/** @type {number} */ thread) =>
      Math.floor(thread / columns) + Math.floor(thread / (x * y)) * layerGap,
  };
}

/**
 * A cell's id is `index of its block in blocks * threads per block + thread`.
 * @param {Profile} profile
 * @param {number[]} blocks
 * @param {number} width In pixels.
 * @returns {Layout}
 */
function threadLayout({ grid, block }, blocks, width) {
  const unit = rem();
  const [gap, captionHeight] = [Math.round(0.7 * unit), Math.round(1.2 * unit)];
  const { columns, rows, rowOf } = blockOutline(block);
  const pitchFor = (/** @type {number} */ across) => {
    const down = Math.ceil(blocks.length / across);
    const byWidth = (width - gap * (across - 1)) / (across * columns);
    const byHeight = (30 * unit - (gap + captionHeight) * down) / (down * rows);
    return Math.floor(Math.min(byWidth, Math.max(byHeight, 7), 4.4 * unit));
  };
  // A whole 2-D or 3-D grid keeps its rows. Other blocks wrap wherever they come out largest.
  const keepsRows = dimensions(grid) > 1 && blocks.length === volume(grid) && pitchFor(grid[0]) > 2;
  const across = keepsRows
    ? grid[0]
    : sequence(blocks.length, 1).reduce((best, n) => (pitchFor(n) >= pitchFor(best) ? n : best));
  const pitch = Math.max(3, pitchFor(across));
  const threads = volume(block);
  const margin = (pitch - cellSize(pitch)) / 2;

  /** @type {Layout} */
  const layout = { cells: [], pitch, decorations: [] };
  let warpEdges = "";
  blocks.forEach((number, index) => {
    const left = (index % across) * (columns * pitch + gap);
    const top = Math.floor(index / across) * (rows * pitch + gap + captionHeight) + captionHeight;
    const name = position(number, grid);
    const fits = (/** @type {string} */ text) => text.length * 0.4 * unit < columns * pitch + gap;
    const caption = [`block ${name}`, name].find(fits);
    layout.decorations.push(svg("text", { x: left, y: top - 0.35 * unit }, caption));
    for (let thread = 0; thread < threads; thread++) {
      const x = left + (thread % columns) * pitch;
      const y = top + rowOf(thread) * pitch;
      const label = position(thread, block).replace(/[() ]/g, "");
      layout.cells.push({ id: index * threads + thread, x, y, label });
      const corner = `M${x - margin} ${y - margin}`;
      if (thread >= columns && warpOf(thread - columns) !== warpOf(thread)) {
        warpEdges += `${corner}h${pitch}`;
      }
      if (thread % columns > 0 && thread % WARP_SIZE === 0) warpEdges += `${corner}v${pitch}`;
    }
  });
  layout.decorations.push(svg("path", { class: "warp-edges", d: warpEdges }));
  return layout;
}
