// What the keys and the mouse do.

import * as edits from "./edits.js";
import { byId, html, languageName, sentence } from "./elements.js";
import { deliberately, run, say, waiting } from "./queue.js";
import { get, post } from "./server.js";
import { choose, drawPairs, loadWords, movePair, moveWord, openWord, renewList, search, view } from "./view.js";

const PULSE = 2000; // ms between looks for a new build

const once = (event, action) => event.repeat || event.detail > 1 || run(action);
const freely = (event, action) => (event.repeat && waiting) || run(action);

// For each button: its key, how a press is taken, and what it does.
const ACTIONS = {
  accept: ["a", deliberately, () => edits.ruleAndMoveOn(true)],
  reject: ["r", deliberately, () => edits.ruleAndMoveOn(false)],
  clear: ["c", deliberately, () => edits.rule(view.pair, null)],
  first: ["f", deliberately, edits.putFirst],
  skip: ["s", freely, edits.moveOn],
  correct: ["e", once, edits.correct],
  add: ["t", once, edits.add],
  move: ["m", once, edits.move],
  split: ["x", once, edits.split],
  join: ["g", once, edits.join],
  note: ["n", once, () => edits.note(view.pair)],
  undo: ["u", once, edits.undo],
};
const KEYS = {
  j: (event) => freely(event, () => movePair(1)),
  k: (event) => freely(event, () => movePair(-1)),
  l: (event) => freely(event, () => moveWord(1)),
  h: (event) => freely(event, () => moveWord(-1)),
  d: () => byId("details")?.toggleAttribute("open"),
};
Object.assign(KEYS, { arrowdown: KEYS.j, arrowup: KEYS.k, arrowright: KEYS.l, arrowleft: KEYS.h });
for (const [id, [key, take, action]] of Object.entries(ACTIONS)) {
  KEYS[key] = (event) => take(event, () => byId(id).disabled || action());
}

const focusPairs = () => byId("pairs").focus({ preventScroll: true });

// A choice in a drop-down hands the keys back. One that is made with the arrows waits, since more arrows may follow.
let arrowAt = -Infinity;
let chosenIn = null;
function onFilter(event) {
  chosenIn = event.target;
  if (event.timeStamp - arrowAt > 100) focusPairs();
  run(search);
}

function onKey(event) {
  // 229 is a key that an input method has taken. The first and the last of a composition may have no other sign.
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.keyCode === 229) return;
  // On a keyboard without Latin letters, a key means what it would on an English one.
  const key = (/^[\x20-\x7e]+$/.test(event.key) ? event.key : event.code.replace(/^Key/, "")).toLowerCase();
  if (event.target.matches("header select") && key.startsWith("arrow")) arrowAt = event.timeStamp;
  if (event.target === chosenIn && /^(enter|[a-z])$/.test(key)) focusPairs();
  const { id } = document.activeElement;
  if (key === "enter" && event.repeat) event.preventDefault(); // or it would click a button again and again
  else if (id === "pairs" && Object.hasOwn(KEYS, key)) KEYS[key](event);
  else if (id === "text" && ["enter", "arrowdown"].includes(key)) focusPairs();
  else if (["answer", "sense", "word-pos"].includes(id) && key === "enter") byId("save").click();
  else if (id === "size" && key === "enter") byId("draw").click();
  else if (event.target !== document.activeElement); // the drop-down has just handed the keys back
  else if (key === "/" && !event.target.matches("input, select")) byId("text").select();
  else return;
  event.preventDefault();
}

function onPairsClick(event) {
  const pair = view.pairs[event.target.closest(".pair")?.dataset.place];
  const button = event.target.closest("button");
  if (button?.id === "rest") {
    view.everything = true;
    drawPairs(view.pair);
    focusPairs();
  } else if (pair && button) {
    const accepted = button.matches(".accept");
    deliberately(event, () => edits.rule(pair, pair.done && pair.accepted === accepted ? null : accepted));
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
  for (const [id, [key]] of Object.entries(ACTIONS)) byId(id).addEventListener("click", KEYS[key]);
  // After a click of the mouse outside the filters, the keys work again.
  document.addEventListener("click", (event) => event.detail && !event.target.closest("header, dialog, input") && focusPairs());
  byId("pairs").addEventListener("click", onPairsClick);
  byId("headword").addEventListener("click", (event) => event.target.id === "word-note" && run(() => edits.note(null)));
  byId("words").addEventListener("click", (event) => {
    const row = view.rows.find((each) => each.element.contains(event.target));
    if (row) run(() => openWord(row));
  });
  const ends = () => byId("words").lastElementChild.getBoundingClientRect();
  const nearEnd = () => view.more && ends().top < 1.5 * innerHeight && ends().left < 1.5 * innerWidth;
  byId("words").addEventListener("scroll", () => !waiting && nearEnd() && run(loadWords));
  byId("text").addEventListener("input", onTyping);
  for (const id of ["show", "basis", "pos"]) byId(id).addEventListener("change", onFilter);
  byId("pairs").addEventListener("focus", () => (chosenIn = null));
  byId("show").addEventListener("change", () => (beforeSearch &&= byId("show").value));
  byId("draw").addEventListener("click", (event) => byId("size").reportValidity() && once(event,
    () => post("draw", { size: byId("size").valueAsNumber }).then(() => search(true)).then(focusPairs)));
  byId("save").addEventListener("click", (event) => event.detail > 1 || run(() => byId("dialog").open && edits.submit()));
  byId("cancel").addEventListener("click", () => byId("dialog").close());
  byId("dialog").addEventListener("close", focusPairs);
  byId("notes").addEventListener("click", (event) => event.target.closest("button")?.parentElement.remove());
  window.addEventListener("hashchange", () => location.reload());
}

function showBuild(about) {
  view.about = about;
  byId("languages").textContent = about.languages.map(languageName).join(" → ");
  document.title = `${about.languages.join("-")} · lexweave review`;
  const offer = (id, names, label) => {
    const { value, firstChild } = byId(id);
    byId(id).replaceChildren(firstChild, ...names.map((name) => new Option(label + name, name, false, name === value)));
  };
  offer("basis", about.bases, "Basis: ");
  offer("pos", about.parts_of_speech, "");
  offer("word-pos", about.all_parts_of_speech, "");
  byId("notes").replaceChildren(...about.notes.map((text) =>
    html("div", {}, html("p", {}, sentence(text)), html("button", {}, "Dismiss"))));
}

// A new build waits until the user is between actions. A server that has stopped is reported by the next action.
async function followBuilds() {
  const about = await get("about").catch(() => view.about);
  if (about.build !== view.about.build && !waiting && !byId("dialog").open) {
    run(async () => {
      showBuild(about);
      await renewList();
      say("The dictionary has been built again, and this is the new one.");
    });
  }
  setTimeout(followBuilds, PULSE);
}

async function start() {
  showBuild(await get("about", { wait: true }));
  byId("size").value = view.about.sample_size;
  listen();
  await search();
  focusPairs();
  setTimeout(followBuilds, PULSE);
}

run(start);
