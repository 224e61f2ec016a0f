// One launch: its threads beside its arrays, the controls, and what the student points at.

const HINT =
  "Point at a thread or an element, or Tab to it and use the arrow keys. Click or Enter pins it; Esc lets go.";

class LaunchView {
  /** @type {Filter} */
  filter = { shown: "both" };
  /** @type {Subject | undefined} */
  hovered = undefined;
  /** @type {Subject | undefined} */
  pinned = undefined;
  legend = html("div", "legend");
  readout = html("p", { class: "readout", role: "status", "aria-live": "polite" });

  /**
   * @param {Accesses} accesses
   * @param {Finding[]} findings Those of this launch.
   * @param {(places: PlaceId[]) => void} onLight Told which source lines made the lit accesses.
   */
  constructor(accesses, findings, onLight) {
    this.accesses = accesses;
    this.findings = findings;
    this.overruns = findings.some(({ kind }) => kind.endsWith("out-of-bounds"));
    this.onLight = onLight;
    /** The block whose shared tiles are drawn. */
    this.block = accesses.sweeps.find((sweep) => accesses.isShared(sweep.array))?.block ?? 0;
    const finest = accesses.threadsPerBlock > WARP_SIZE ? "warp" : "thread";
    this.colouring = new Colouring(accesses, accesses.blocks > 1 ? "block" : finest);

    this.passes = new Stepper("Loop pass", "[]", (pass) => {
      this.phases.reset(accesses.phasesOf(pass));
      this.setFilter({ pass, phase: undefined });
    });
    this.passes.reset([...accesses.passes, ...(accesses.hasAccessOutsideLoops ? [-1] : [])]);
    this.passes.root.hidden = accesses.passes.length === 0;
    this.phases = new Stepper("Barrier phase", ",.", (phase) => this.setFilter({ phase }));
    this.phases.reset(accesses.phasesOf(undefined));
    this.phases.root.hidden = this.phases.values.length < 2;

    /** @type {ThreadPanel} */
    this.threads = new ThreadPanel(this);
    /** @type {ArrayPanel[]} */
    this.arrays = accesses.profile.uses
      .filter((use) => use[2] > 0)
      .map((use) => new ArrayPanel(this, use));
    this.arrays.sort((a, b) => Number(a.shared) - Number(b.shared));
    const none = html("p", "empty", "No access to a buffer or to shared memory was recorded.");
    const arrays = this.arrays.length > 0 ? this.arrays.map((panel) => panel.root) : [none];
    this.stage = html("div", "stage", this.threads.root, html("div", "arrays", ...arrays));
    const matrices = this.arrays.filter((panel) => panel.shape.width > 0);
    this.stage.classList.toggle("crowded", matrices.length > 2);
    this.root = html(
      "div",
      {},
      this.toolbar(),
      this.legend,
      this.stage,
      this.readout,
      leftOutNote(accesses.leftOut()),
    );
  }

  toolbar() {
    /** @type {[ColourBy, string][]} */
    const colours = [
      ["block", "Block"],
      ["warp", "Warp"],
      ["thread", "Thread"],
    ];
    if (this.accesses.passes.length > 0) colours.push(["pass", "Loop pass"]);
    const colourBy = choices("Colour by", colours, this.colouring.by, (by) => {
      this.colouring = new Colouring(this.accesses, by);
      this.repaint();
    });
    /** @type {[Shown, string][]} */
    const kinds = [
      ["reads", "Reads"],
      ["writes", "Writes"],
      ["both", "Both"],
    ];
    const show = choices("Show", kinds, this.filter.shown, (shown) => this.setFilter({ shown }));
    return html(
      "div",
      "toolbar",
      html("div", "control", html("span", "quiet", "Colour by"), colourBy),
      html("div", "control", html("span", "quiet", "Show"), show),
      this.passes.root,
      this.phases.root,
    );
  }

  /** @param {ArrayId} array */
  panelOf(array) {
    return this.arrays.find((panel) => panel.array === array);
  }

  /** @param {ArrayId} array If it is shared, only the findings in the drawn block's tile. */
  findingsIn(array) {
    const here = (/** @type {Finding} */ finding) =>
      !this.accesses.isShared(array) || (finding.block ?? this.block) === this.block;
    return this.findings.filter((finding) => finding.array === array && here(finding));
  }

  /** @param {Partial<Filter>} change */
  setFilter(change) {
    this.filter = { ...this.filter, ...change };
    this.repaint();
  }

  /** Call this once the view is in the page: the pictures are fitted to the room they have. */
  redraw() {
    for (const panel of [this.threads, ...this.arrays]) panel.arrange();
    this.repaint();
  }

  repaint() {
    for (const panel of [this.threads, ...this.arrays]) panel.paint();
    const marks = html("span", "marks", ...markLegend(this.stage));
    setChildren(this.legend, [...this.colouring.legend(), marks]);
    this.light();
  }

  /** @param {Subject | undefined} subject */
  hover(subject) {
    this.hovered = subject;
    this.light();
  }

  /** @param {Subject | undefined} subject Pinning the same one again lets it go. */
  pin(subject) {
    this.pinned = JSON.stringify(subject) === JSON.stringify(this.pinned) ? undefined : subject;
    if (this.pinned && this.followElement(this.pinned)) this.redraw();
    else this.light();
  }

  /**
   * Chooses the block of an element's first thread, unless one of its threads is drawn already.
   * @param {Subject} subject
   * @returns {boolean} Whether the block changed.
   */
  followElement(subject) {
    const touches = this.accesses.touchesOf(subject, this.filter, this.block);
    if (touches.length === 0 || touches.some(({ block }) => this.threads.blocks.includes(block))) {
      return false;
    }
    this.block = touches[0].block;
    return true;
  }

  /** @param {number} block */
  chooseBlock(block) {
    this.block = block;
    this.pinned = this.hovered = undefined;
    const sweeps = this.accesses.sweeps.filter((sweep) => sweep.block === block);
    for (const panel of this.arrays) {
      panel.follow(sweeps.filter(({ array }) => array === panel.array).map((s) => s.element));
    }
    this.redraw();
  }

  /**
   * Brings a finding's element into view, with its block, and pins it.
   * @param {Finding} finding
   * @param {ElementId} subject
   */
  reveal(finding, subject) {
    const panel = this.panelOf(subject.array);
    if (!panel) return;
    this.block = finding.block ?? this.block;
    this.pinned = subject;
    panel.anchor = panel.board.cursor = subject.element;
    this.redraw();
    panel.board.root.focus({ preventScroll: true });
    panel.root.scrollIntoView({ block: "center" });
  }

  /** @param {string} key */
  press(key) {
    if (key === "Escape") {
      this.hovered = undefined;
      this.pin(undefined);
    }
    this.passes.press(key);
    this.phases.press(key);
  }

  /** @param {string | undefined} sentence Without one, the readout returns to what is lit. */
  say(sentence) {
    if (sentence) this.readout.textContent = sentence;
    else this.light();
  }

  light() {
    const subject = this.hovered ?? this.pinned;
    if (subject && "thread" in subject && subject.block !== this.block) {
      this.block = subject.block;
      for (const panel of this.arrays) if (panel.shared) panel.paint();
    }
    const touches = subject ? this.accesses.touchesOf(subject, this.filter, this.block) : [];
    for (const panel of [this.threads, ...this.arrays]) panel.light(subject, touches);
    this.onLight(sortedDistinct(touches.map((touch) => touch.place)));
    if (!subject) return void setChildren(this.readout, [html("span", "quiet", HINT)]);
    const [name, story] =
      "thread" in subject
        ? describeThread(this, subject, touches)
        : describeElement(this, subject, touches);
    const pinned = JSON.stringify(subject) === JSON.stringify(this.pinned);
    setChildren(this.readout, [
      html("b", {}, name),
      ` ${story} `,
      pinned && html("span", "tag", "pinned"),
    ]);
  }
}
