// One program's run: fills the page's sections, and knows which launch is chosen.

class RunView {
  /** @type {LaunchView | undefined} */
  launch = undefined;
  /** @type {SourceView | undefined} */
  source = undefined;
  chosen = 0;
  title = html("h2", "code");
  body = html("div");

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** The index of each launch's step. Launch 1 comes first. */
    this.launches = run.steps.flatMap((step, index) => (step[0] === "launch" ? [index] : []));
    this.launchOfFinding = new Map(run.findings.map((finding) => [finding, this.blame(finding)]));
    /** @type {StepsView} */
    this.steps = new StepsView(this);
    const range = { min: 1, max: this.launches.length, value: 1 };
    this.field = numberField("Launch number", range, (number) => this.showLaunch(number));
  }

  /** @param {number} launch */
  profileOf(launch) {
    return this.run.profiles[this.run.steps[this.launches[launch - 1]][3]];
  }

  /** @param {number} launch */
  findingsOf(launch) {
    return this.run.findings.filter((finding) => this.launchOfFinding.get(finding) === launch);
  }

  /**
   * The launch in which to show a finding: its own, or else the last to use its element's array.
   * @param {Finding} finding
   */
  blame({ launch, array, element }) {
    if (launch !== undefined)
      return launch >= 1 && launch <= this.launches.length ? launch : undefined;
    if (element === undefined) return undefined;
    return sequence(this.launches.length, 1).findLast((number) =>
      this.profileOf(number).uses.some(([own]) => own === array),
    );
  }

  /** The first launch with a finding, or else the first that touches memory. */
  firstInterestingLaunch() {
    const [flagged] = sortedDistinct([...this.launchOfFinding.values()].flatMap((n) => n ?? []));
    const all = sequence(this.launches.length, 1);
    return flagged ?? all.find((number) => this.profileOf(number).uses.length > 0) ?? 1;
  }

  show() {
    const { run, launches } = this;
    document.title = `${run.program} · gpulearn`;
    byId("program").textContent = run.program;
    const summary = `${counted(run.steps.length, "step")} in order, with ${counted(launches.length, "launch", "launches")}`;
    setChildren(byId("steps"), [
      html("div", "section-head", html("h2", {}, "Steps"), html("span", "quiet", summary)),
      run.steps.length > 0
        ? this.steps.root
        : html("p", "empty", "The program took no step on the GPU."),
      leftOutNote(run.left_out),
    ]);
    setChildren(byId("findings"), drawFindings(this));
    if (launches.length === 0) {
      setChildren(byId("launch"), [
        html("p", "empty", "No kernel ran, so there are no threads to show."),
      ]);
      this.showSource(undefined, sortedDistinct(run.steps.map((step) => step[1])));
      return;
    }
    setChildren(byId("launch"), [
      html("div", "section-head", this.title, this.launchPicker()),
      this.body,
    ]);
    this.showLaunch(this.firstInterestingLaunch());
  }

  launchPicker() {
    const count = this.launches.length;
    const move = (/** @type {number} */ by) => () =>
      this.showLaunch(clamp(this.chosen + by, 1, count));
    return (
      count > 1 &&
      html(
        "div",
        "control picker",
        html("span", "quiet", "Launch"),
        button({ "aria-label": "Previous launch" }, move(-1), "‹"),
        this.field,
        button({ "aria-label": "Next launch" }, move(1), "›"),
        html("span", "quiet", `of ${figure(count)}`),
      )
    );
  }

  /** @param {number} number */
  showLaunch(number) {
    const step = this.launches[number - 1];
    const profile = this.profileOf(number);
    const accesses = new Accesses(this.run, profile);
    this.chosen = number;
    this.field.value = String(number);
    setChildren(this.title, [
      this.run.kernels[profile.kernel],
      html("span", "quiet", launchShape(profile)),
    ]);
    this.showSource(accesses, [this.run.steps[step][1]]);
    this.launch = new LaunchView(accesses, this.findingsOf(number), (places) =>
      this.source?.light(places),
    );
    setChildren(this.body, [this.launch.root]);
    this.launch.redraw();
    this.steps.choose(step);
  }

  /**
   * @param {Accesses | undefined} accesses
   * @param {PlaceId[]} places
   */
  showSource(accesses, places) {
    this.source = new SourceView(this.run, accesses, places);
    const caveat =
      "Counts of the source as written: a GPU's compiler may merge or drop accesses. " +
      "A request is one warp's access, and a sector is 32 bytes.";
    byId("source").hidden = !accesses && !this.source.root.hasChildNodes();
    setChildren(byId("source"), [
      html(
        "div",
        "section-head",
        html("h2", {}, "Source"),
        accesses && html("span", "quiet", caveat),
      ),
      accesses && launchTotals(accesses.profile),
      this.source.root,
    ]);
  }
}
