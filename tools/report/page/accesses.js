// Answers "who touched what?" for one launch. A trace is small enough to scan for each question.

/** @typedef {"reads" | "writes" | "both"} Shown */
/** @typedef {{shown: Shown, pass?: number, phase?: number}} Filter An absent step means all. */
/** @typedef {{block: number, thread: number}} ThreadId */
/** @typedef {{array: ArrayId, element: number}} ElementId */
/** @typedef {ThreadId | ElementId} Subject What the student points at. */

/**
 * A `Sweep`, with names for its parts.
 * @typedef {ThreadId & ElementId & {threads: number, op: Op, place: PlaceId, phase: number,
 *   pass: number, stride: number, width: number}} NamedSweep
 */

/**
 * @param {Filter} filter
 * @param {NamedSweep} sweep
 */
function isShown({ shown }, { op }) {
  return shown === "both" || (shown === "reads") === (op === 0);
}

/**
 * @param {Filter} filter
 * @param {NamedSweep} sweep
 */
function isInStep({ pass, phase }, sweep) {
  return (pass ?? sweep.pass) === sweep.pass && (phase ?? sweep.phase) === sweep.phase;
}

/** @param {Filter} filter */
function isStepping({ pass, phase }) {
  return pass !== undefined || phase !== undefined;
}

/**
 * @param {NamedSweep} sweep
 * @param {(thread: number, element: number) => void} visit
 */
function forEachTouch(sweep, visit) {
  for (let i = 0; i < sweep.threads; i++) {
    const first = sweep.element + i * sweep.stride;
    for (let k = 0; k < sweep.width; k++) visit(sweep.thread + i, first + k);
  }
}

/**
 * What the exact counts and the bins prove about one element, without the trace.
 * @param {Coverage} coverage
 * @param {number} elements
 * @param {number} element
 * @returns {"never" | "touched" | "repeated" | "unknown"}
 */
function coverageOf([once, repeated, picture], elements, element) {
  if (once + repeated === 0) return "never";
  if (repeated === elements) return "repeated";
  if (picture) {
    const holds = (/** @type {number[]} */ [first, last]) => first <= element && element <= last;
    const index = Math.floor(element / picture.bin_size);
    const length = Math.min(picture.bin_size, elements - index * picture.bin_size);
    const bin = picture.bins[index];
    if (!bin || picture.never.some(holds)) return "never";
    if (bin[1] === length || picture.repeated.some(holds)) return "repeated";
    if (bin[0] === length) return "touched";
  }
  return once + repeated === elements ? "touched" : "unknown";
}

/**
 * @param {Use} use
 * @param {Shown} shown
 * @returns {["read" | "written", Coverage][]} Writes come first.
 */
function shownCoverages([, , , , , reads, writes], shown) {
  /** @type {["read" | "written", Coverage][]} */
  const coverages = [];
  if (shown !== "reads") coverages.push(["written", writes]);
  if (shown !== "writes") coverages.push(["read", reads]);
  return coverages;
}

class Accesses {
  /**
   * @param {Run} run
   * @param {Profile} profile
   */
  constructor(run, profile) {
    this.run = run;
    this.profile = profile;
    this.blocks = volume(profile.grid);
    this.threadsPerBlock = volume(profile.block);
    this.traced = new Set(profile.trace?.blocks);
    /** @type {NamedSweep[]} */
    this.sweeps = (profile.trace?.sweeps ?? []).map((sweep) => {
      const [block, thread, threads, array, op, place, phase, pass, element, stride, width] = sweep;
      return { block, thread, threads, array, op, place, phase, pass, element, stride, width };
    });
    const passes = sortedDistinct(this.sweeps.map((sweep) => sweep.pass));
    /** The loop passes that touched memory. */
    this.passes = passes.filter((pass) => pass >= 0);
    this.hasAccessOutsideLoops = passes.includes(-1);
  }

  /** @param {ArrayId} array */
  isShared(array) {
    return this.run.arrays[array]?.[1] === "shared";
  }

  /** @param {ArrayId} array */
  useOf(array) {
    return this.profile.uses.find((use) => use[0] === array);
  }

  /** @param {ArrayId} array */
  nameOf(array) {
    return this.useOf(array)?.[1] || arrayName(this.run, array);
  }

  /** @param {Use} use An array has one type on record, which is dropped if launches disagree. */
  typeOf([array, , , elementBytes]) {
    const differs = (/** @type {Use} */ other) => other[0] === array && other[3] !== elementBytes;
    const disputed = this.run.profiles.some(({ uses }) => uses.some(differs));
    return disputed ? "" : (this.run.arrays[array]?.[3] ?? "");
  }

  /** @param {number} block */
  hasAllOfBlock(block) {
    return this.traced.has(block) && !this.profile.trace?.cut;
  }

  /**
   * Whether an element that is not in the trace was really never touched.
   * @param {ArrayId} array
   * @param {number} block The owner, if the array is shared.
   */
  hasAllOfArray(array, block) {
    if (this.isShared(array)) return this.hasAllOfBlock(block);
    return this.traced.size === this.blocks && !this.profile.trace?.cut;
  }

  /** @param {number | undefined} pass */
  phasesOf(pass) {
    const sweeps = this.sweeps.filter((sweep) => (pass ?? sweep.pass) === sweep.pass);
    return sortedDistinct(sweeps.map((sweep) => sweep.phase));
  }

  /**
   * @param {ArrayId} array
   * @param {number} block The owner, if the array is shared.
   */
  sweepsOf(array, block) {
    const shared = this.isShared(array);
    return this.sweeps.filter((s) => s.array === array && (!shared || s.block === block));
  }

  /**
   * Each traced touch by a thread, or of an element.
   * @param {Subject} subject
   * @param {Filter} filter
   * @param {number} block The owner of the shared arrays.
   * @returns {NamedSweep[]} Sweeps of one thread and one element.
   */
  touchesOf(subject, filter, block) {
    const isThread = "thread" in subject;
    const sweeps = isThread
      ? this.sweeps.filter((sweep) => sweep.block === subject.block)
      : this.sweepsOf(subject.array, block);
    /** @type {NamedSweep[]} */
    const touches = [];
    for (const sweep of sweeps) {
      if (!isShown(filter, sweep) || !isInStep(filter, sweep)) continue;
      forEachTouch(sweep, (thread, element) => {
        if (isThread ? thread === subject.thread : element === subject.element) {
          touches.push({ ...sweep, thread, element, threads: 1, width: 1 });
        }
      });
    }
    return touches;
  }

  /** A sentence for each kind of detail that is missing. */
  leftOut() {
    const { trace, lines, uses, left_out = [] } = this.profile;
    if (uses.length === 0) return left_out;
    const gaps = [];
    if (!trace) gaps.push("Single accesses are not shown for this launch.");
    if (trace && this.traced.size < this.blocks) {
      const blocks = `${figure(this.traced.size)} of ${counted(this.blocks, "block")}`;
      gaps.push(`The trace holds ${blocks}: ${indexList(this.traced)}.`);
    }
    if (trace?.cut) gaps.push("The trace stops early, so later accesses are missing from it.");
    if (!lines) gaps.push("There are no counters for single lines.");
    if (left_out.length > 0) return [...gaps, ...left_out];
    return gaps.length > 0 ? [...gaps, "The counts are still exact."] : [];
  }
}
