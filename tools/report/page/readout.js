// Says in words what is lit up.

const UNCOUNTED = "An access outside its array is a finding, and is not counted here.";
const PAST_VERBS = ["read", "wrote", "atomically updated"];
const PASSIVE_VERBS = ["read", "written", "atomically updated"];

/**
 * @template Key
 * @param {NamedSweep[]} touches
 * @param {(touch: NamedSweep) => Key} keyOf
 */
function groupTouches(touches, keyOf) {
  /** @type {Map<Key, NamedSweep[]>} */
  const groups = new Map();
  for (const touch of touches) {
    const group = groups.get(keyOf(touch)) ?? [];
    group.push(touch);
    groups.set(keyOf(touch), group);
  }
  return [...groups.values()];
}

/** @param {Filter} filter */
function stepWords({ pass, phase }) {
  const loop = pass === -1 ? " outside loops" : ` in pass ${pass}`;
  return (pass === undefined ? "" : loop) + (phase === undefined ? "" : ` in phase ${phase}`);
}

/**
 * @param {LaunchView} view
 * @param {ThreadId} subject
 * @param {NamedSweep[]} touches
 * @returns {[name: string, story: string]}
 */
function describeThread({ accesses, filter, overruns }, subject, touches) {
  const { profile } = accesses;
  const { block, thread } = subject;
  const name = `Block ${position(block, profile.grid)}, thread ${position(thread, profile.block)}`;
  const lane = `(warp ${warpOf(thread)}, lane ${thread % WARP_SIZE})`;
  const deeds = groupTouches(touches, ({ array, op }) => `${array} ${op}`).map((group) => {
    const [{ array, op }] = group;
    return `${PAST_VERBS[op]} ${accesses.nameOf(array)}[${indexList(group.map((t) => t.element))}]`;
  });
  const complete = accesses.hasAllOfBlock(block) || profile.uses.length === 0;
  if (!complete && deeds.length === 0) return [name, `${lane}: what it did here was not traced.`];
  const nothing = { both: "touched", reads: "read", writes: "wrote" }[filter.shown] + " nothing";
  let story = `${lane} ${deeds.join("; ") || nothing}${stepWords(filter)}.`;
  const all = accesses.touchesOf(subject, { shown: "both" }, block);
  if (!complete) story += " Its later accesses were not traced.";
  else if (all.every(({ array }) => accesses.isShared(array)))
    story += overruns ? ` ${UNCOUNTED}` : " It is a spare thread.";
  return [name, story];
}

/**
 * @param {Profile} profile
 * @param {NamedSweep[]} touches
 */
function threadList(profile, touches) {
  const blocks = groupTouches(touches, (touch) => touch.block).map((group) => {
    const threads = sortedDistinct(group.map((touch) => touch.thread));
    const names =
      dimensions(profile.block) === 1
        ? indexList(threads)
        : someOf(
            threads.map((thread) => position(thread, profile.block)),
            3,
          );
    const noun = threads.length === 1 ? "thread" : "threads";
    return `block ${position(group[0].block, profile.grid)}, ${noun} ${names}`;
  });
  const more = blocks.length > 2 ? [counted(blocks.length - 2, "more block")] : [];
  return [...blocks.slice(0, 2), ...more].join(", and by ");
}

/**
 * What the counts say of an element whose touches may not all be in the trace.
 * @param {LaunchView} view
 * @param {Use} use
 * @param {number} element
 */
function describeUntraced({ accesses, filter }, use, element) {
  if (accesses.isShared(use[0])) return "Not all of this block's accesses were traced.";
  const facts = shownCoverages(use, filter.shown).map(([verb, coverage]) => {
    const state = coverageOf(coverage, use[2], element);
    const words = {
      never: `never ${verb}`,
      touched: coverage[1] === 0 ? `${verb} once` : verb,
      repeated: `${verb} twice or more`,
      unknown: `perhaps ${verb}`,
    };
    return words[state];
  });
  return `The trace is partial; in the whole launch it was ${facts.join(" and ")}.`;
}

/**
 * @param {LaunchView} view
 * @param {ElementId} subject
 * @param {NamedSweep[]} touches
 * @returns {[name: string, story: string]}
 */
function describeElement(view, { array, element }, touches) {
  const { accesses, filter } = view;
  const { use, shape } = /** @type {ArrayPanel} */ (view.panelOf(array));
  const name = `${accesses.nameOf(array)}[${element}]`;
  const deeds = groupTouches(touches, (touch) => touch.op).map((group) => {
    const times = ["once", "twice"][group.length - 1] ?? `${figure(group.length)} times`;
    return `${PASSIVE_VERBS[group[0].op]} ${times}, by ${threadList(accesses.profile, group)}`;
  });
  const story = [];
  const outside = element < 0 || element >= shape.elements;
  if (outside) story.push(`is outside the array of ${counted(shape.elements, "element")}.`);
  else if (shape.width) {
    story.push(`(row ${Math.floor(element / shape.width)}, column ${element % shape.width})`);
  }
  const complete = accesses.hasAllOfArray(array, view.block);
  if (deeds.length > 0) {
    story.push(`${outside ? "It was" : "was"} ${deeds.join("; ")}${stepWords(filter)}.`);
  } else if (!outside) {
    const verb = { both: "touched", reads: "read", writes: "written" }[filter.shown];
    const never = isStepping(filter) ? "not" : "never";
    story.push(
      complete ? `was ${never} ${verb}${stepWords(filter)}.` : "is not in the trace here.",
    );
  }
  if (!complete && !outside) story.push(describeUntraced(view, use, element));
  for (const finding of view.findingsIn(array)) {
    if (finding.element === element) story.push(`[${finding.kind}]`);
  }
  return [name, story.join(" ")];
}
