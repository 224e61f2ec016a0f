// The program's steps from left to right, in one lane for each stream.

const STRETCHES_AT_ONCE = 100;
const STEPS_IN_A_STACK = 4;

/** @param {Profile} profile */
function launchShape({ grid, block }) {
  return `<<<${tuple(grid)}, ${tuple(block)}>>>`;
}

/**
 * @param {Run} run
 * @param {Step} step
 * @returns {[what: string, size: string]}
 */
function describeStep(run, step) {
  if (step[0] === "launch") {
    const profile = run.profiles[step[3]];
    return [run.kernels[profile.kernel], launchShape(profile)];
  }
  const name = arrayName(run, step[3]);
  if (step[0] === "copy") return [`${arrayName(run, step[5])} → ${name}`, byteSize(step[4])];
  if (step[0] === "fill") return [name, byteSize(step[4])];
  return [name, step[0] === "allocate" ? byteSize(run.arrays[step[3]][2]) : ""];
}

class StepsView {
  root = html("div", "timeline");
  page = 0;
  /** The index of the chosen launch's step. */
  chosen = -1;

  /** @param {RunView} runView */
  constructor(runView) {
    this.runView = runView;
    this.run = runView.run;
    this.stretches = foldSteps(this.run);
    this.launchNumbers = new Map(runView.launches.map((step, i) => [step, i + 1]));
    this.draw();
  }

  /** @param {number} step */
  choose(step) {
    const hadFocus = this.root.contains(document.activeElement);
    const stretch = this.stretches.findLastIndex(({ first }) => first <= step);
    this.chosen = step;
    this.page = Math.floor(stretch / STRETCHES_AT_ONCE);
    this.draw();
    const chip = /** @type {HTMLElement} */ (this.root.querySelector("[aria-current=true]"));
    if (hadFocus) chip.focus({ preventScroll: true });
    const [own, frame] = [chip.getBoundingClientRect(), this.root.getBoundingClientRect()];
    if (own.left < frame.left + 6 * rem() || own.right > frame.right) {
      this.root.scrollLeft += own.left - frame.left - frame.width / 2;
    }
  }

  /** @param {number} index */
  chip(index) {
    const step = this.run.steps[index];
    const [what, size] = describeStep(this.run, step);
    const title = `${what} ${placeName(this.run, step[1])}`;
    const words = [html("b", "code", what), " ", html("span", "size", size)];
    const number = this.launchNumbers.get(index);
    if (!number) {
      const reveal = () => this.runView.source?.reveal(step[1]);
      const verb = html("span", "verb", step[0]);
      return button(
        { class: `step ${step[0]}`, title },
        reveal,
        html("span", "order", `${index + 1} `),
        verb,
        " ",
        ...words,
      );
    }
    const flagged = this.runView.findingsOf(number).length > 0;
    return button(
      { class: "step launch", title, "aria-current": index === this.chosen },
      () => this.runView.showLaunch(number),
      html("span", "verb", `launch ${number}`, flagged && html("span", "flag", " ▲ finding")),
      " ",
      ...words,
    );
  }

  draw() {
    const lanes = html("div", "lanes");
    /** @type {Map<number, number>} */
    const rowOfStream = new Map();
    let column = 2;
    /** @type {{stream: number, box: HTMLElement} | undefined} Small steps share a column. */
    let stack;
    /** @type {(element: HTMLElement, area: string) => void} */
    const put = (element, area) => {
      element.style.gridArea = area;
      lanes.append(element);
    };
    /** @type {(index: number) => void} */
    const addStep = (index) => {
      const [kind, , stream] = this.run.steps[index];
      if (!rowOfStream.has(stream)) rowOfStream.set(stream, rowOfStream.size + 1);
      const full = stack?.box.childElementCount === STEPS_IN_A_STACK;
      if (stack?.stream !== stream || full || kind === "launch") {
        stack = { stream, box: html("div", "stack") };
        put(stack.box, `${rowOfStream.get(stream)} / ${column++}`);
      }
      stack.box.append(this.chip(index));
      if (kind === "launch") stack = undefined;
    };

    const start = this.page * STRETCHES_AT_ONCE;
    const loops = [];
    if (start > 0) put(this.pager("‹ earlier steps", -1), `1 / ${column++}`);
    for (const { first, length, rounds } of this.stretches.slice(
      start,
      start + STRETCHES_AT_ONCE,
    )) {
      // A loop shows the round that holds the chosen launch, or else its first.
      const chosenRound = Math.floor((this.chosen - first) / length);
      const round = chosenRound >= 0 && chosenRound < rounds ? chosenRound : 0;
      const from = column;
      if (rounds > 1) stack = undefined;
      sequence(length, first + round * length).forEach(addStep);
      if (rounds === 1) continue;
      stack = undefined;
      loops.push({ from, to: column, words: `↻ round ${figure(round + 1)} of ${figure(rounds)}` });
    }
    if (start + STRETCHES_AT_ONCE < this.stretches.length) {
      put(this.pager("later steps ›", 1), `1 / ${column++}`);
    }
    for (const { from, to, words } of loops) {
      put(html("div", "loop", words), `${rowOfStream.size + 1} / ${from} / auto / ${to}`);
    }
    for (const [stream, row] of rowOfStream) {
      put(html("div", "lane", stream ? `stream ${stream}` : "default stream"), `${row} / 1`);
      put(html("div", "rail"), `${row} / 2 / auto / ${column}`);
    }
    const { scrollLeft } = this.root;
    setChildren(this.root, [lanes]).scrollLeft = scrollLeft;
  }

  /**
   * @param {string} words
   * @param {number} by
   */
  pager(words, by) {
    const turn = () => {
      this.page += by;
      this.draw();
      this.root.scrollLeft = by > 0 ? 0 : this.root.scrollWidth;
    };
    return button("pager", turn, words);
  }
}
