// Starts the page. The scripts of this folder are joined into one, and share their top-level names.

function toggleTheme() {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
}

function start() {
  /** @type {Run[]} */
  const runs = [...document.querySelectorAll("script.run")].map((script) =>
    JSON.parse(script.textContent ?? ""),
  );
  /** @type {RunView} */
  let view;
  const showRun = (/** @type {Run} */ run) => {
    view = new RunView(run);
    view.show();
  };
  if (runs.length > 1) {
    /** @type {[Run, string][]} */
    const options = runs.map((run) => [run, run.program]);
    byId("programs").append(choices("Program", options, runs[0], showRun));
    byId("program").classList.add("unseen");
  }
  showRun(runs[0]);

  byId("theme").addEventListener("click", toggleTheme);
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLInputElement && event.target.type === "number";
    if (!typing && !event.metaKey) view.launch?.press(event.key);
  });
  addEventListener("resize", () => view.launch?.redraw());
}

document.addEventListener("DOMContentLoaded", start);
