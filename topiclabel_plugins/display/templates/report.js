"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const textsOf = (node, selector) =>
  Array.from(node.querySelectorAll(selector), (n) => n.textContent);
const tidy = (text) => text.replace(/\s+/g, " ").trim();
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// In the page's first order, largest first. `was` is the label in the file, `edit` the reader's.
const topics = [...$("#list").children].map((node, rank) => ({
  node,
  rank,
  id: $(".id", node).textContent,
  position: Number(node.dataset.position),
  key: `topiclabel:${data.keys[node.dataset.position]}`,
  was: $(".label", node).textContent,
  wasWeak: node.classList.contains("weak"),
  wasPersons: node.classList.contains("person"),
  terms: folded(textsOf(node, ".id, .weights bdi, .choice").join(" ")),
  edit: null,
}));
const byPosition = new Map(topics.map((topic) => [topic.position, topic]));
const topicAt = (node) => byPosition.get(Number(node.closest(".topic")?.dataset.position));
const labelOf = (topic) => topic.edit ?? topic.was;
const isWeak = (topic) => topic.wasWeak && topic.edit === null;
const isPersons = (topic) => topic.wasPersons || topic.edit !== null;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Edits

let atRisk = false; // There are edits that the browser refused to store and nobody has downloaded.

function restore(topic) {
  let stored = null;
  try {
    stored = JSON.parse(localStorage.getItem(topic.key));
  } catch {
    return; // Storage is off. The reader is told at their first edit.
  }
  if (!stored && topic.edit === null) return;
  // If a person has named the topic since the edit, their name stands and the edit is on offer.
  const overtaken = topic.wasPersons && (stored?.was !== topic.was || stored.text === topic.was);
  topic.edit = stored && !overtaken ? stored.text : null;
  if (stored && overtaken) offer(topic, stored.text);
  paint(topic);
}

function offer(topic, text) {
  const choices = $(".choices", topic.node);
  if ([...choices.children].some((choice) => choice.textContent === text)) return;
  choices.append(Object.assign(element("button", "choice", text), { dir: "auto" }));
}

function edit(topic, text) {
  topic.edit = text;
  try {
    if (text === null) localStorage.removeItem(topic.key);
    else localStorage.setItem(topic.key, JSON.stringify({ text, was: topic.was }));
  } catch {
    atRisk = true;
  }
  paint(topic);
  countEdits();
}

const rename = (topic, text) => edit(topic, text && text !== topic.was ? text : null);

function paint(topic) {
  const { node } = topic;
  const label = labelOf(topic);
  const edited = topic.edit !== null;
  node.classList.toggle("edited", edited);
  node.classList.toggle("weak", isWeak(topic));
  $(".label", node).textContent = label;
  $(".tag", node).textContent =
    edited ? "edited" : isWeak(topic) ? "weak" : topic.wasPersons ? "set by a person" : "";
  if ($(".text", node) !== document.activeElement) $(".text", node).value = label;
  for (const choice of node.querySelectorAll(".choice")) {
    choice.setAttribute("aria-pressed", choice.textContent === label);
  }
  for (const section of document.querySelectorAll("main > #tree, main > #slices")) {
    for (const link of section.querySelectorAll(`[data-names="${topic.position}"]`)) {
      link.textContent = label;
    }
  }
}

function countEdits() {
  const count = topics.filter((topic) => topic.edit !== null).length;
  const where = atRisk ? "not kept by this browser: download them" : "kept in this browser";
  const hint = "Open a topic to change its label";
  $("#edits").textContent = count ? `${counted(count, "edit")}, ${where}` : hint;
}

function download() {
  // An id may be an integer too long for JavaScript, which would round it.
  const exact = (_, value, { source } = {}) =>
    source && Number.isInteger(value) ? JSON.rawJSON(source) : value;
  const record = JSON.parse(data.record, exact);
  for (const { position, edit: text } of topics) {
    // Without its checksum, a label is read as a renaming, which clears the old label's evidence.
    const renaming = { text, by_person: true, checksum: undefined };
    const entry = record.entries[position];
    if (text === null) continue;
    if (entry.by_person) renaming.replaces = [...(entry.replaces ?? []), entry.text];
    Object.assign(entry, renaming);
  }
  const file = new Blob([JSON.stringify(record, null, 1)], { type: "application/json" });
  const link = Object.assign(element("a", ""), { download: data.filename });
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  atRisk = false;
}

// Search and order

const FILTERS = { all: () => true, weak: isWeak, person: isPersons };
const collator = new Intl.Collator(undefined, { numeric: true });
const ORDERS = {
  size: () => 0,
  weak: (a, b) => isWeak(b) - isWeak(a),
  label: (a, b) => collator.compare(labelOf(a), labelOf(b)),
  number: (a, b) => a.position - b.position,
};
const shown = () => [...$("#list").children].filter((node) => !node.hidden);

function filter() {
  const query = tidy(folded($("#search").value));
  const wanted = FILTERS[$("#show").value];
  // "1" finds topic 1 and "Formula 1", but not topic 12 or "2019".
  const patterns = query.split(" ").map((word) =>
    topics.some(({ id }) => id === word) && /^-?\d+$/.test(word) ? ` ${word} ` : word,
  );
  for (const topic of topics) {
    const text = ` ${folded(labelOf(topic))} ${topic.terms} `;
    const found = patterns.every((pattern) => text.includes(pattern));
    topic.node.hidden = !(found && wanted(topic));
  }
  const count = shown().length;
  $("#matches").textContent =
    count === topics.length ? ""
    : count ? `Showing ${count.toLocaleString("en")} of ${counted(topics.length, "topic")}.`
    : "No topic matches.";
}

function sort() {
  const order = ORDERS[$("#sort").value];
  for (const topic of [...topics].sort((a, b) => order(a, b) || a.rank - b.rank)) {
    $("#list").append(topic.node);
  }
}

function reveal(topic) {
  if (topic.node.hidden) {
    $("#search").value = "";
    $("#show").value = "all";
    filter();
  }
  topic.node.open = true;
  $("summary", topic.node).focus({ preventScroll: true });
  topic.node.scrollIntoView();
}

// Slices are drawn on demand: there may be hundreds for each of a thousand topics.

function sliceLine(first, [label, figure, share, reason], largest) {
  const fill = element("i", "");
  fill.style.setProperty("--size", share / (largest || 1));
  const size = figure ? [element("span", "figure", figure), element("span", "bar", fill)] : [];
  const name = element("span", "", element("bdi", "", label));
  if (reason) name.append(" ", element("span", "tag", "weak"), element("span", "note", reason));
  return element("li", reason ? "weak" : "", first, element("span", "size", ...size), name);
}

function drawLines(list, lines) {
  const largest = lines.reduce((most, [, cell]) => Math.max(most, cell[2]), 0);
  list.replaceChildren();
  for (const [first, cell] of lines) list.append(sliceLine(first, cell, largest));
}

function drawTopicSlices({ node, position }) {
  const slices = data.slices.filter((slice) => slice.cells[position]);
  const lines = slices.map((slice) => [element("bdi", "", slice.name), slice.cells[position]]);
  drawLines($(".lines", node), lines);
}

function drawSlice() {
  const { cells } = data.slices[$("#slice").selectedIndex];
  const lines = topics.filter((topic) => cells[topic.position]).map((topic) => {
    const link = element("a", "", labelOf(topic));
    Object.assign(link, { href: `#${topic.node.id}`, dir: "auto" }).dataset.names = topic.position;
    return [link, cells[topic.position]];
  });
  drawLines($("#slices .lines"), lines.sort((a, b) => b[1][2] - a[1][2]));
}

// Wiring

$("#search").addEventListener("input", filter);
$("#show").addEventListener("change", filter);
$("#sort").addEventListener("change", sort);
$("#download").addEventListener("click", download);
$("#expand").addEventListener("click", ({ target }) => {
  const open = target.textContent === "Open all";
  for (const node of open ? shown() : $("#list").children) node.open = open;
  target.textContent = open ? "Close all" : "Open all";
});
$("#list").addEventListener("input", ({ target }) => rename(topicAt(target), tidy(target.value)));
$("#list").addEventListener("focusout", ({ target }) => {
  if (target.matches(".text") && document.hasFocus()) target.value = labelOf(topicAt(target));
});
document.addEventListener("click", (event) => {
  const { target } = event;
  const topic = topicAt(target);
  if (target.matches("[data-names]")) {
    event.preventDefault();
    reveal(byPosition.get(Number(target.dataset.names)));
  } else if (target.matches(".choice")) {
    if (target.textContent !== labelOf(topic)) rename(topic, target.textContent);
  } else if (target.matches(".keep, .undo")) {
    edit(topic, target.matches(".keep") ? topic.was : null);
    $("summary", topic.node).focus(); // The button has just hidden itself.
  }
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  let next = null;
  if (key === "/" && !target.matches("input")) {
    next = $("#search");
  } else if (step && target.matches("summary, #search")) {
    const rows = [$("#search"), ...shown().map((node) => node.firstElementChild)];
    next = rows[rows.indexOf(target) + step];
  } else if ((key === "Enter" || key === "Escape") && target.matches(".text")) {
    next = $("summary", topicAt(target).node);
  }
  if (!next) return;
  event.preventDefault();
  next.focus();
});
addEventListener("storage", ({ key }) => {
  topics.filter((topic) => topic.key === key).forEach(restore);
  countEdits();
});
addEventListener("beforeunload", (event) => atRisk && event.preventDefault());

if (data.slices.length) {
  const drawIfOpen = ({ target }) => target.open && drawTopicSlices(topicAt(target));
  $("#list").addEventListener("toggle", drawIfOpen, { capture: true });
  $("#slice").addEventListener("change", drawSlice);
  drawSlice();
}
for (const node of document.querySelectorAll(".scripted")) node.hidden = false;
for (const input of document.querySelectorAll(".text")) input.readOnly = false;
topics.forEach(restore);
countEdits();
