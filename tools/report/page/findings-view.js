// The checker's findings, each with links to its source lines and its cell.

/** @param {string} text Its `quoted` parts become code. */
function withCode(text) {
  return text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? html("code", {}, part) : part));
}

/**
 * @param {RunView} runView
 * @param {Finding} finding
 */
function drawFinding(runView, finding) {
  const { run } = runView;
  const { severity, kind, message, help, count, notes, array, element } = finding;
  const link = (/** @type {PlaceId} */ place) => {
    const name = placeName(run, place);
    return name && button("link code", () => runView.source?.reveal(place), name);
  };
  const launch = runView.launchOfFinding.get(finding);
  const use = launch ? runView.profileOf(launch).uses.find(([own]) => own === array) : undefined;
  const cell = use && element !== undefined ? { array: use[0], element } : undefined;
  const show = () => {
    runView.showLaunch(launch ?? 1);
    if (cell) runView.launch?.reveal(finding, cell);
    else byId("launch").scrollIntoView();
  };
  const target = use && cell ? `${use[1] || arrayName(run, use[0])}[${element}] in ` : "";
  return html(
    "article",
    `finding ${severity}`,
    html(
      "p",
      {},
      html("span", "tag", severity),
      " ",
      html("b", {}, kind),
      " ",
      link(finding.place),
      ` ${message}`,
      count > 1 && html("span", "quiet", ` (${figure(count)} times)`),
      " ",
      launch !== undefined && button("link", show, `Show ${target}launch ${launch}`),
    ),
    ...notes.map(([place, note]) => html("p", "note", link(place), ` ${note}`)),
    help && html("p", "note", html("b", {}, "Help:"), ...withCode(` ${help}`)),
  );
}

/**
 * @param {RunView} runView
 * @returns {Child[]}
 */
function drawFindings(runView) {
  const { findings } = runView.run;
  if (findings.length === 0) {
    const words =
      "No findings: these checks found nothing on this input, which does not prove the program correct.";
    return [html("p", "quiet", words)];
  }
  const list = html(
    "details",
    {},
    html("summary", {}, html("h2", {}, counted(findings.length, "finding"))),
    setChildren(
      html("div", "finding-list"),
      findings.map((finding) => drawFinding(runView, finding)),
    ),
  );
  list.open = true;
  return [list];
}
