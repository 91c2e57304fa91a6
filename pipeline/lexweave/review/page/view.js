// What is on the screen: the list of words, the open word, and its chosen pair.

import { byId, html, joined, number, pairOf, word } from "./elements.js";
import { headwordOf, isSame, meaningOf, rowsOf, shownPairs } from "./entry.js";
import { get } from "./server.js";
import { whyOf } from "./why.js";

const BATCH = 60; // words fetched at a time
const FILTERS = ["text", "show", "basis", "pos"];
const LISTS = ["accepted", "rejected", "noted"]; // of what the user has said, so they have no work left

export const view = {
  about: null,
  query: null,
  rows: [], // each a word, with the targets that it is asked about
  more: false,
  row: null,
  entry: null,
  pairs: [], // the entry's, as shown
  pair: null,
  everything: false, // whether its unlikely pairs are shown
};

const isSpotCheck = () => view.query.show === "spot check";
export const drawnIn = (row) => (row.drawn ? row.targets[0] : "");
const keyOf = (row) => `${row.word}\t${drawnIn(row)}`;
// A list asks about some of a word's pairs, or else about its senses that have no translation.
function isAsked(pair) {
  const leavesBlank = (other) => other.status === "blank" && [pair.sense_key, ""].includes(other.sense_key);
  if (view.query.show === "untranslated") return view.entry.pairs.some(leavesBlank);
  return view.row.targets.includes(pair.target);
}
const isOpen = (pair) => isAsked(pair) && (!pair.done || LISTS.includes(view.query.show));

function drawProgress({ done, total, accepted, rejected, estimate }) {
  const isJob = !LISTS.includes(view.query.show);
  Object.assign(byId("bar"), { value: done, max: total || 1, hidden: !isJob });
  byId("progress").textContent = isJob
    ? `${number(done)} of ${number(total)} done, ${number(total - done)} left` : `Pairs: ${number(total)}`;
  byId("tally").textContent = `In all: ${number(accepted)} accepted, ${number(rejected)} rejected`;
  byId("spot").hidden = !isSpotCheck();
  byId("estimate").textContent = estimate?.text
    ?? "A spot check draws pairs from the output at random. Your verdicts on them estimate its precision.";
  const isCurrent = Boolean(estimate) && !estimate.outdated;
  byId("draw").textContent = isCurrent ? "Draw more" : estimate ? "Draw new pairs" : "Draw pairs";
  byId("drawing").hidden = isCurrent && (done + estimate.skipped < total || total >= estimate.population);
}

export const renewProgress = async () => drawProgress(await get("words", view.query));

// After an update, the list is made again, and the open word stays open.
export async function renewList() {
  const { row, pair } = view;
  await loadWords({ ...view.query });
  await openWord(row ?? view.rows[0], pair);
}

function itemOf(row) {
  const [source, target] = view.about.languages;
  row.element = html("li", {}, word(row.word, source),
    html("small", {}, joined(row.targets.slice(0, 4).map((text) => word(text, target)), ", ")));
  return row.element;
}

// Words that are done leave the server's list but not the page's, so the list is asked for from its start.
export async function loadWords(query = view.query) {
  const fresh = query !== view.query;
  const found = await get("words", { ...query, limit: (fresh ? 0 : view.rows.length) + BATCH });
  if (fresh) {
    Object.assign(view, { query, rows: [] });
    byId("words").replaceChildren();
  }
  const known = new Set(view.rows.map(keyOf));
  const rows = found.rows.map((row) => ({ ...row, drawn: isSpotCheck() })).filter((row) => !known.has(keyOf(row)));
  view.rows.push(...rows);
  view.more = found.more;
  byId("words").append(...rows.map(itemOf));
  drawProgress(found);
}

export async function search(again = false) {
  const show = byId("show").value;
  byId("text").disabled = show === "spot check";
  byId("basis").disabled = byId("pos").disabled = show === "spot check" || LISTS.includes(show);
  const query = Object.fromEntries(FILTERS.map((name) => [name, byId(name).value]));
  if (!again && JSON.stringify(query) === JSON.stringify(view.query)) return;
  await loadWords(query);
  await openWord(view.rows[0]);
}

// `row` may come from an earlier list, as after an undo.
export async function openWord(row, chosen) {
  const entry = row ? await get("word", { word: row.word, drawn: drawnIn(row) }) : null;
  const listed = row && (view.rows.find((other) => keyOf(other) === keyOf(row)) ?? row);
  view.row?.element.removeAttribute("aria-current");
  if (listed !== view.row) {
    view.everything = false;
    byId("entry").scrollTop = byId("panes").scrollTop = 0;
  }
  Object.assign(view, { row: listed, entry, pairs: [] });
  if (!row) {
    byId("headword").replaceChildren(html("p", { class: "empty" }, "There is nothing to review here."));
    byId("pairs").replaceChildren();
    choose(null);
    return;
  }
  listed.element.setAttribute("aria-current", true);
  listed.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  byId("headword").replaceChildren(...headwordOf(entry, row.count, view.about));
  drawPairs(chosen);
  listed.element.classList.toggle("done", view.pairs.some((pair) => pair.done) && !view.pairs.some(isOpen));
}

// `chosen` needs only a target and the key of a sense.
export function drawPairs(chosen) {
  const { entry } = view;
  const isChosenWord = (pair) => pair.target === chosen?.target;
  view.pairs = shownPairs(entry, (pair) => isChosenWord(pair) || isAsked(pair), view.everything);
  const hidden = entry.pairs.length - view.pairs.length;
  const isMarked = (pair) => view.query.show !== "all" && pair.target !== "" && isAsked(pair) && !pair.done;
  byId("pairs").replaceChildren(...rowsOf(view.pairs, hidden, isMarked, view.about));
  const preferences = [(pair) => chosen && isSame(pair, chosen), isChosenWord, isOpen, isAsked, Boolean];
  // A search opens the pair that it found, whether or not that has a verdict.
  if (view.query.text) preferences.splice(2, 1);
  choose(preferences.map((fits) => view.pairs.find(fits)).find(Boolean));
}

export function choose(pair) {
  view.pair = pair;
  const element = byId(`pair-${view.pairs.indexOf(pair)}`);
  for (const other of byId("pairs").querySelectorAll(".pair")) other.setAttribute("aria-selected", other === element);
  byId("pairs").setAttribute("aria-activedescendant", element?.id ?? "");
  element?.scrollIntoView({ block: "nearest" });
  const words = pair?.target ? pairOf(view.entry.word, pair.target, view.about.languages) : [];
  const sense = pair?.sense ? [html("small", {}, [`in sense ${pair.sense}`, meaningOf(pair)].filter(Boolean).join(": "))] : [];
  byId("current").replaceChildren(...(pair ? [...words, ...sense] : ["No pair is chosen"]));
  for (const id of ["accept", "reject", "correct", "clear"]) byId(id).disabled = !pair?.target;
  for (const id of ["first", "move", "split"]) byId(id).disabled = !pair?.target || view.row.drawn;
  byId("join").disabled = !pair?.sense;
  for (const id of ["skip", "add", "note"]) byId(id).disabled = !view.entry;
  byId("why").setAttribute("aria-busy", true);
}

// One explanation is fetched at a time, and only the chosen pair's is drawn. A drawn pair is judged without one.
let explaining = false;
let detailsOpen = false;
export async function explain() {
  if (explaining || byId("why").getAttribute("aria-busy") !== "true") return;
  explaining = true;
  const { pair, entry } = view;
  const asked = pair?.target && !view.row.drawn && { word: entry.word, target: pair.target, sense: pair.sense_key };
  const parts = !asked ? [] : await get("explanation", asked)
    .then((explanation) => whyOf(explanation, view.about.languages), (error) => [html("p", {}, error.message)]);
  explaining = false;
  if (pair !== view.pair) return explain();
  detailsOpen = byId("details")?.open ?? detailsOpen;
  byId("why").replaceChildren(...parts);
  byId("details")?.toggleAttribute("open", detailsOpen);
  byId("why").setAttribute("aria-busy", false);
}

// Returns whether there was such a word.
export async function moveWord(step) {
  const place = view.rows.indexOf(view.row) + step;
  if (view.more && place >= view.rows.length) await loadWords();
  if (view.rows[place]) await openWord(view.rows[place]);
  return place in view.rows;
}

export async function movePair(step) {
  const pair = view.pair ? view.pairs[view.pairs.indexOf(view.pair) + step] : view.pairs.at(step < 0 ? -1 : 0);
  if (pair) choose(pair);
  else await moveWord(step);
}

// The pairs below the chosen one. A verdict may move its own pair, so they are noted before it is given.
export const pairsBelow = () => (view.pair ? view.pairs.slice(view.pairs.indexOf(view.pair) + 1) : []);

// To the first of these pairs that is still open, or else to the next word. At the end of the list no pair is chosen,
// so that one key too many changes nothing.
export async function advance(below) {
  const pair = below.map((old) => view.pairs.find((each) => isSame(each, old))).find((each) => each && isOpen(each));
  if (!pair && await moveWord(1)) return true;
  choose(pair);
  return Boolean(pair);
}
