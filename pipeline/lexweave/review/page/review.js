// The list of questions and the keyboard. A verdict shows only once the server has it on disk.

import { detailOf } from "./detail.js";
import { badge, counted, html, pairOf, percent } from "./elements.js";

const FILTERS = ["text", "show", "basis", "pos"];
const AHEAD = 20; // rows left when the next page is fetched
const TYPING_PAUSE = 150; // ms

const byId = (id) => document.getElementById(id);
const state = { rows: [], selected: -1, query: {}, next: null, history: [], file: "" };

async function ask(path, body) {
  const options = { headers: { "X-Lexweave-Token": location.hash.slice(1) } };
  if (body) Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  const response = await fetch(path, options).catch(() => {
    throw new Error("lexweave review is no longer running; start it again and open its new address");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function fail(error) {
  byId("failure").textContent = error.message;
  byId("failure").hidden = false;
}

// Actions run one after another, so quick keys meet the rows in order. A failure cancels those that are waiting,
// since they were meant for later rows.
let queue = Promise.resolve();
let failures = 0;
function inTurn(action) {
  const before = failures;
  queue = queue.then(() => before === failures && action()).catch((error) => {
    failures += 1;
    fail(error);
  });
}

function paint(row) {
  const facts = [row.pos.join(", "), row.count ? `${row.count.toLocaleString("en")} in your text` : ""];
  row.element.replaceChildren(
    html("span", { class: "words" }, ...pairOf(row.source, row.target), html("small", {}, facts.filter(Boolean).join(" · "))),
    badge(row.verdict ?? (row.kept ? "kept" : "dropped")),
    html("span", { class: "number" }, percent(row.confidence)));
}

function showTally({ accepted, rejected }) {
  byId("tally").textContent = `${accepted.toLocaleString("en")} accepted · ${rejected.toLocaleString("en")} rejected`;
}

function adopt(row) {
  row.element = html("li", { role: "option", id: `question-${row.number}`, "aria-selected": false });
  row.element.addEventListener("click", () => inTurn(() => select(state.rows.indexOf(row))));
  paint(row);
  return row.element;
}

async function load(query, after) {
  const page = await ask(`questions?${new URLSearchParams({ ...query, after })}`);
  if (after < 0) {
    Object.assign(state, { rows: [], selected: -1, query });
    byId("list").replaceChildren();
    byId("total").textContent = counted(page.total, "pair");
  }
  const shown = new Set(state.rows.map((row) => row.number));
  const rows = page.rows.filter((row) => !shown.has(row.number));
  state.rows.push(...rows);
  state.next = page.next;
  byId("list").append(...rows.map(adopt));
  showTally(page.tally);
}

async function loadMore() {
  if (state.next !== null) await load(state.query, state.next);
}

async function search() {
  const query = Object.fromEntries(FILTERS.map((name) => [name, byId(name).value]));
  if (JSON.stringify(query) === JSON.stringify(state.query)) return;
  await load(query, -1);
  if (state.rows.length) await select(0);
  else byId("detail").replaceChildren(html("p", { class: "empty" }, "No pair matches."));
}

async function select(index) {
  const row = state.rows[index];
  if (!row) return;
  state.rows[state.selected]?.element.setAttribute("aria-selected", false);
  state.selected = index;
  row.element.setAttribute("aria-selected", true);
  row.element.scrollIntoView({ block: "nearest" });
  byId("list").setAttribute("aria-activedescendant", row.element.id);
  showDetail().catch(fail);
  if (index >= state.rows.length - AHEAD) await loadMore();
}

// One explanation is fetched at a time, and only the latest selection's is drawn.
let fetching = false;
let outdated = false;
async function showDetail() {
  outdated = true;
  byId("detail").setAttribute("aria-busy", true);
  if (fetching) return;
  fetching = true;
  try {
    while (outdated && state.rows[state.selected]) {
      outdated = false;
      const row = state.rows[state.selected];
      const told = await ask(`explanation/${row.number}`);
      if (!outdated && row === state.rows[state.selected]) byId("detail").replaceChildren(...detailOf(told));
    }
    byId("detail").setAttribute("aria-busy", false);
  } finally {
    fetching = false;
  }
}

async function save(row, verdict) {
  byId("saved").textContent = "Saving…";
  const answer = await ask("verdict", { number: row.number, verdict }).catch((error) => {
    byId("saved").textContent = "";
    throw new Error(`Not saved: ${error.message}`);
  });
  row.verdict = verdict;
  paint(row);
  showTally(answer.tally);
  byId("failure").hidden = true;
  byId("saved").replaceChildren(`Saved in ${state.file}: `, ...pairOf(row.source, row.target), ` ${verdict ?? "has no verdict"}`);
  return answer.previous;
}

async function rule(verdict) {
  const row = state.rows[state.selected];
  if (!row) return;
  const previous = await save(row, verdict);
  if (previous !== verdict) state.history.push({ row, previous });
  byId("undo").disabled = !state.history.length;
  await select(Math.min(state.selected + (verdict ? 1 : 0), state.rows.length - 1));
}

async function undo() {
  const last = state.history.at(-1);
  if (!last) return;
  const listed = state.rows.find((row) => row.number === last.row.number);
  const row = listed ?? last.row;
  await save(row, last.previous);
  state.history.pop();
  byId("undo").disabled = !state.history.length;
  if (!listed) {
    state.rows.unshift(row);
    state.selected += 1;
    byId("list").prepend(row.element);
    row.element.setAttribute("aria-selected", false);
  }
  await select(state.rows.indexOf(row));
}

const ACTIONS = { accept: () => rule("accepted"), reject: () => rule("rejected"), clear: () => rule(null), undo };
const VERDICT_KEYS = { a: ACTIONS.accept, r: ACTIONS.reject, c: ACTIONS.clear, u: undo };
const MOVES = { j: 1, arrowdown: 1, k: -1, arrowup: -1 };

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // On a keyboard without Latin letters, a key means what it would on an English one.
  const key = (/^[\x20-\x7e]+$/.test(event.key) ? event.key : event.code.replace(/^Key/, "")).toLowerCase();
  if (event.target.matches("input, select")) {
    if (event.target === byId("text") && ["enter", "escape", "arrowdown"].includes(key)) {
      event.preventDefault();
      inTurn(search);
      byId("list").focus();
    }
    return;
  }
  if (key === "/") byId("text").select();
  else if (key in MOVES) inTurn(() => select(state.selected + MOVES[key]));
  else if (!(key in VERDICT_KEYS)) return;
  else if (!event.repeat) inTurn(VERDICT_KEYS[key]); // a held key must not rule on pairs that nobody has read
  event.preventDefault();
}

function listen() {
  document.addEventListener("keydown", onKey);
  for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", () => inTurn(action));
  let typing;
  byId("text").addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => inTurn(search), TYPING_PAUSE);
  });
  for (const id of FILTERS.slice(1)) {
    byId(id).addEventListener("change", () => {
      inTurn(search);
      byId("list").focus();
    });
  }
  const list = byId("list");
  const nearEnd = () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight;
  list.addEventListener("scroll", () => nearEnd() && inTurn(() => nearEnd() && loadMore()));
  window.addEventListener("hashchange", () => location.reload());
}

async function start() {
  const about = await ask("about");
  state.file = about.file;
  byId("pair").textContent = about.languages.join(" → ");
  document.title = `${about.languages.join("-")} · lexweave review`;
  byId("basis").append(...about.bases.map((name) => new Option(`Basis: ${name}`, name)));
  byId("pos").append(...about.parts_of_speech.map((name) => new Option(name, name)));
  byId("notes").append(...about.notes.map((note) => html("p", {}, note)));
  await search();
}

listen();
inTurn(start);
