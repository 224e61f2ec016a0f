// The switch for light and dark, colours for a diff, and a search through the text of every page.
"use strict";

/** @typedef {{url: string, page: string, title: string, text: string}} Section */

const box = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const results = /** @type {HTMLElement} */ (document.getElementById("results"));
/** @type {Promise<Section[]> | undefined} Made when they are first needed. */
let sections;

if (customElements.get("doxygen-awesome-dark-mode-toggle")) {
  const toggle = document.createElement("doxygen-awesome-dark-mode-toggle");
  toggle.title = "Light or dark";
  /** @type {HTMLElement & {updateIcon(): void}} */ (toggle).updateIcon();
  box.after(toggle);
}

for (const block of document.querySelectorAll("div.fragment")) {
  const lines = [...block.querySelectorAll(".line")];
  if (!lines.every((line) => /^[-+]( |\w|#)/.test(line.textContent))) continue;
  for (const line of lines) line.classList.add(line.textContent[0] === "+" ? "added" : "removed");
}

/**
 * Cuts a page at its headings and members.
 * @param {[string, string]} entry
 */
function sectionsOf([file, html]) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const clean = (/** @type {string} */ text) => text.replace(/[\s◆]+/g, " ").trim();
  const name = clean(page.querySelector(".title")?.textContent ?? file).replace(
    / (Class|Struct|File|Namespace)( Template)? Reference.*/,
    "",
  );
  const found = [{ url: file, page: "", title: name, text: "" }];
  for (const part of page.querySelectorAll(".subpages, .ttc")) part.remove();
  for (const part of page.querySelectorAll("td, th, br, .line")) part.after(" ");
  for (const part of page.querySelectorAll(".contents > :not(.textblock), .textblock > *")) {
    const anchor = part.matches("h1, h2, h3") && part.querySelector(".anchor, .permalink a");
    if (anchor) {
      const url = file + (anchor.id ? `#${anchor.id}` : anchor.getAttribute("href"));
      found.push({ url, page: name, title: clean(part.textContent), text: "" });
    } else {
      found[found.length - 1].text += `${clean(part.textContent)} `;
    }
  }
  // A member with only a brief description has no heading, just its name in bold in a table.
  for (const bold of page.querySelectorAll(".memItemRight > b, .memTemplItemRight > b")) {
    const row = bold.closest("tr");
    if (!row) continue;
    const url = `${file}#${row.className.replace("memitem:", "")}`;
    const text = clean(`${row.textContent} ${row.nextElementSibling?.textContent ?? ""}`);
    if (!file.includes("_8hpp")) found.push({ url, page: name, title: bold.textContent, text });
  }
  return found;
}

/**
 * A script, unlike fetch(), also loads from a file: address.
 * @returns {Promise<Section[]>}
 */
function loadSections() {
  return new Promise((resolve) => {
    const script = document.createElement("script");
    script.src = "site-text.js";
    script.onload = () =>
      resolve(Object.entries(Reflect.get(window, "siteText")).flatMap(sectionsOf));
    document.head.append(script);
  });
}

/**
 * 0 unless the section has every word. A title counts most, and sample programs least.
 * @param {Section} section
 * @param {string[]} words
 */
function score(section, words) {
  const title = section.title.toLowerCase();
  const all = `${section.page} ${title} ${section.text}`.toLowerCase();
  if (!words.every((word) => all.includes(word))) return 0;
  if (section.url.startsWith("source")) return 0.5;
  const phrase = words.join(" ");
  if (title.replace(/[(<].*/, "") === phrase) return 100;
  const inTitle = words.filter((word) => title.includes(word)).length;
  const weight = section.url.startsWith("findings") && section.page ? 0.5 : 1;
  return weight * (1 + 10 * inTitle + Math.min(all.split(phrase).length - 1, 5));
}

/**
 * @param {Section} section
 * @param {string} word
 */
function linkTo(section, word) {
  const link = document.createElement("a");
  const add = (/** @type {string} */ tag, /** @type {string} */ text) => {
    link.appendChild(document.createElement(tag)).textContent = text;
  };
  link.href = section.url;
  add("b", section.page ? `${section.page} › ${section.title}` : section.title);
  const start = Math.max(0, section.text.toLowerCase().indexOf(word) - 40);
  add("span", (start > 0 ? "…" : "") + section.text.slice(start, start + 160));
  return link;
}

async function search() {
  const all = await (sections ??= loadSections());
  const words =
    box.value
      .toLowerCase()
      .replace(/\b(gl|gpulearn)::/g, "")
      .match(/\S+/g) ?? [];
  const links = all
    .map((section) => ({ section, score: score(section, words) }))
    .filter((match) => match.score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, 30)
    .map((match) => linkTo(match.section, words[0] ?? ""));
  results.replaceChildren(...(links.length > 0 ? links : ["No page has all of these words."]));
  results.hidden = words.length === 0;
  results.style.top = `${box.getBoundingClientRect().bottom + 6}px`;
}

box.addEventListener("input", search);
box.addEventListener("focus", search);
document.addEventListener("click", (event) => (results.hidden ||= event.target !== box));
document.addEventListener("keydown", (event) => {
  const stops = results.hidden ? [] : [box, ...results.querySelectorAll("a")];
  const at = stops.findIndex((stop) => stop === document.activeElement);
  if (event.key === "/" && event.target !== box) box.focus();
  else if (event.key === "Escape") results.hidden = true;
  else if (event.key === "Enter" && at === 0) stops[1]?.click();
  else if (event.key === "ArrowDown" && at >= 0) stops[at + 1]?.focus();
  else if (event.key === "ArrowUp" && at >= 0) stops[at - 1]?.focus();
  else return;
  event.preventDefault();
});
