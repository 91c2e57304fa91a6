// What the keys and the mouse do. A verdict shows only once the server has it on disk.

import { byId, html, languageName, pairOf, sentence, word } from "./elements.js";
import { get, post } from "./server.js";
import {
  advance, choose, drawPairs, drawnIn, explain, loadWords, movePair, moveWord, openWord, renewProgress, search, view,
} from "./view.js";

const GLANCE = 150; // ms for which a pair that the page brought up must be in view before it takes a verdict
const MESSAGE_LIFE = 6000; // ms

const main = document.querySelector("main");
const edits = []; // this tab's, to undo

let fading;
function say(...parts) {
  byId("status").replaceChildren(...parts);
  clearTimeout(fading);
  fading = setTimeout(() => byId("status").replaceChildren(), MESSAGE_LIFE);
}

// Actions run one after another, and each removes the messages of the last.
let queue = Promise.resolve();
let waiting = 0;
let readyAt = 0;
function run(action) {
  waiting += 1;
  main.setAttribute("aria-busy", true);
  queue = queue.then(async () => {
    const before = view.row;
    say();
    byId("failure").hidden = true;
    await action();
    if (view.row !== before) readyAt = performance.now() + GLANCE;
  }).catch((error) => {
    say();
    byId("failure").replaceChildren(...sentence(error.message));
    byId("failure").hidden = false;
  }).finally(() => {
    waiting -= 1;
    main.setAttribute("aria-busy", waiting > 0);
    if (!waiting) explain();
  });
}

// A verdict is never queued, since it would fall on a pair that its giver has not seen.
function deliberately(event, action) {
  if (event.repeat || event.detail > 1 || waiting) return;
  if (event.timeStamp < readyAt) say("That came before the pair was in view, so it gave no verdict.");
  else run(action);
}

const named = (target) => (target ? pairOf(view.entry.word, target, view.about.languages) : [word(view.entry.word)]);

async function save(target, change, what) {
  const { row } = view;
  say("Saving…");
  const request = { word: row.word, verdicts: {}, notes: {}, drawn: drawnIn(row), ...change };
  const answer = await post("edit", request).catch((error) => {
    throw new Error(`Not saved: ${error.message}`);
  });
  edits.push({ number: answer.edit, row, target: target || view.pair?.target });
  byId("undo").disabled = false;
  await Promise.all([openWord(row, answer.targets.at(-1) ?? view.pair?.target), renewProgress()]);
  say(`Saved in ${view.about.file}: `, ...named(target), ` ${what}`);
}

async function rule(pair, accepted) {
  const what = accepted === null ? "has no verdict" : accepted ? "accepted" : "rejected";
  await save(pair.target, { verdicts: { [pair.target]: accepted } }, what);
}

async function moveOn() {
  if (!(await advance())) byId("status").append(" That was the end of the list.");
  readyAt = performance.now() + GLANCE;
}

async function ruleAndMoveOn(accepted) {
  if (!view.pair) return;
  await rule(view.pair, accepted);
  await moveOn();
}

async function undo() {
  const last = edits.at(-1);
  if (!last) return;
  const { refusal } = await post("undo", { edit: last.number });
  edits.pop();
  byId("undo").disabled = !edits.length;
  await Promise.all([openWord(last.row, last.target), renewProgress()]);
  if (refusal) throw new Error(refusal[0].toUpperCase() + refusal.slice(1));
  say("Undone: ", ...named(last.target));
}

// The dialog stays open if saving fails, so that nothing typed is lost.
let submit;
function askFor(question, value, action) {
  byId("question").replaceChildren(...question);
  byId("answer").value = value;
  byId("refusal").textContent = "";
  submit = () => action(byId("answer").value.trim()).then(() => byId("dialog").close(), (error) => {
    say();
    byId("refusal").replaceChildren(...sentence(error.message));
  });
  byId("dialog").showModal();
  byId("answer").select();
}

function add() {
  const question = [`A translation into ${languageName(view.about.languages[1])} of `, ...named("")];
  askFor(question, "", async (text) => text && save(text, { verdicts: { [text]: true } }, "accepted"));
}

function correct() {
  const { target } = view.pair;
  askFor(["Instead of ", ...named(target)], target, async (text) => {
    if (!text || text === target) return;
    await save(target, { verdicts: { [target]: false, [text]: true } }, "corrected");
    // The page stays on the new pair, but a spot check shows only what it drew.
    if (view.row.drawn) await moveOn();
  });
}

function note(pair) {
  const target = pair?.target ?? "";
  askFor(["A note on ", ...named(target)], (pair ?? view.entry).note ?? "",
    (text) => save(target, { notes: { [target]: text } }, text ? "has a note" : "has no note"));
}

const once = (action) => (event) => event.repeat || event.detail > 1 || run(action);
const move = (action) => (event) => (event.repeat && waiting) || run(action);
const ACTIONS = {
  accept: (event) => deliberately(event, () => ruleAndMoveOn(true)),
  reject: (event) => deliberately(event, () => ruleAndMoveOn(false)),
  clear: (event) => deliberately(event, () => view.pair && rule(view.pair, null)),
  skip: move(() => view.entry && moveOn()),
  correct: once(() => view.pair && correct()),
  add: once(() => view.entry && add()),
  note: once(() => view.entry && note(view.pair)),
  undo: once(undo),
};
const KEYS = {
  a: ACTIONS.accept, r: ACTIONS.reject, c: ACTIONS.clear, s: ACTIONS.skip,
  e: ACTIONS.correct, t: ACTIONS.add, n: ACTIONS.note, u: ACTIONS.undo,
  j: move(() => movePair(1)), k: move(() => movePair(-1)), l: move(() => moveWord(1)), h: move(() => moveWord(-1)),
  d: () => byId("details")?.toggleAttribute("open"),
};
Object.assign(KEYS, { arrowdown: KEYS.j, arrowup: KEYS.k, arrowright: KEYS.l, arrowleft: KEYS.h });

const focusPairs = () => byId("pairs").focus({ preventScroll: true });

function onKey(event) {
  // 229 is a key that an input method has taken. The first and the last of a composition may have no other sign.
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.keyCode === 229) return;
  // On a keyboard without Latin letters, a key means what it would on an English one.
  const key = (/^[\x20-\x7e]+$/.test(event.key) ? event.key : event.code.replace(/^Key/, "")).toLowerCase();
  const { id } = event.target;
  if (key === "enter" && event.repeat) event.preventDefault(); // or it would click a button again and again
  else if (id === "pairs" && Object.hasOwn(KEYS, key)) KEYS[key](event);
  else if (id === "text" && ["enter", "arrowdown"].includes(key)) focusPairs();
  else if (id === "answer" && key === "enter") byId("save").click();
  else if (key === "/" && !event.target.matches("input, select")) byId("text").select();
  else return;
  event.preventDefault();
}

function onPairsClick(event) {
  const pair = view.pairs[event.target.closest(".pair")?.dataset.place];
  const button = event.target.closest("button");
  if (button?.id === "rest") {
    view.everything = true;
    drawPairs(view.pair?.target);
    focusPairs();
  } else if (pair && button) {
    const accepted = button.matches(".accept");
    deliberately(event, () => rule(pair, pair.done && pair.accepted === accepted ? null : accepted));
  } else if (pair && !waiting) run(() => choose(pair));
}

// A search is of all pairs, unless the user then narrows it.
let beforeSearch = null;
function onTyping() {
  if (byId("text").value && beforeSearch === null) [beforeSearch, byId("show").value] = [byId("show").value, "all"];
  if (!byId("text").value && beforeSearch !== null) [beforeSearch, byId("show").value] = [null, beforeSearch];
  run(search);
}

function listen() {
  document.addEventListener("keydown", onKey);
  for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
  // After a click of the mouse outside the filters, the keys work again.
  document.addEventListener("click", (event) => event.detail && !event.target.closest("header, dialog") && focusPairs());
  byId("pairs").addEventListener("click", onPairsClick);
  byId("headword").addEventListener("click", (event) => event.target.id === "word-note" && run(() => note(null)));
  byId("words").addEventListener("click", (event) => {
    const row = view.rows.find((each) => each.element.contains(event.target));
    if (row) run(() => openWord(row));
  });
  const ends = () => byId("words").lastElementChild.getBoundingClientRect();
  const nearEnd = () => view.more && ends().top < 1.5 * innerHeight && ends().left < 1.5 * innerWidth;
  byId("words").addEventListener("scroll", () => !waiting && nearEnd() && run(loadWords));
  byId("text").addEventListener("input", onTyping);
  for (const id of ["show", "basis", "pos"]) byId(id).addEventListener("change", () => run(search));
  byId("show").addEventListener("change", () => (beforeSearch &&= byId("show").value));
  byId("draw").addEventListener("click", once(() => post("draw").then(() => search(true)).then(focusPairs)));
  byId("save").addEventListener("click", (event) => event.detail > 1 || run(() => byId("dialog").open && submit()));
  byId("cancel").addEventListener("click", () => byId("dialog").close());
  byId("dialog").addEventListener("close", focusPairs);
  byId("notes").addEventListener("click", (event) => event.target.closest("button")?.parentElement.remove());
  window.addEventListener("hashchange", () => location.reload());
}

async function start() {
  const about = await get("about");
  view.about = about;
  byId("languages").textContent = about.languages.map(languageName).join(" → ");
  document.title = `${about.languages.join("-")} · lexweave review`;
  byId("basis").append(...about.bases.map((name) => new Option(`Basis: ${name}`, name)));
  byId("pos").append(...about.parts_of_speech.map((name) => new Option(name, name)));
  byId("notes").append(...about.notes.map((text) =>
    html("div", {}, html("p", {}, sentence(text)), html("button", {}, "Dismiss"))));
  listen();
  await search();
  focusPairs();
}

run(start);
