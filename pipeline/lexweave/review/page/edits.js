// The changes that a reviewer can make. Each names the sense in which the page showed the word, and shows only once
// the server has it on disk.

import { byId, languageName, pairOf, sentence, word } from "./elements.js";
import { meaningOf } from "./entry.js";
import { allowGlance, say } from "./queue.js";
import { post } from "./server.js";
import { advance, drawnIn, openWord, pairsBelow, renewProgress, view } from "./view.js";

const edits = []; // this tab's, to undo

const named = (target) => (target ? pairOf(view.entry.word, target, view.about.languages) : [word(view.entry.word)]);
const about = (pair) => ({ target: pair?.target ?? "", sense: pair?.sense_key ?? "" });

// The server answers with the edit's number, and with the pair to choose if that is another.
async function save(request, values, what) {
  const { row, pair } = view;
  say("Saving…");
  const answer = await post(request, { word: row.word, ...values }).catch((error) => {
    throw new Error(`Not saved: ${error.message}`);
  });
  const changed = "target" in values ? { target: values.target, sense_key: values.sense } : pair;
  edits.push({ number: answer.edit, row, pair: changed ?? pair });
  byId("undo").disabled = false;
  await Promise.all([openWord(row, answer.chosen ?? changed), renewProgress()]);
  say(`Saved in ${view.about.file}: `, ...named(answer.words || values.target), ` ${what}`);
}

export function rule(pair, accepted) {
  const what = accepted === null ? "has no verdict" : accepted ? "accepted" : "rejected";
  return save("rule", { ...about(pair), accepted, drawn: view.row.drawn }, what);
}

export async function moveOn(below = pairsBelow()) {
  if (!(await advance(below))) byId("status").append(" That was the end of the list.");
  allowGlance();
}

export async function ruleAndMoveOn(accepted) {
  const below = pairsBelow();
  await rule(view.pair, accepted);
  await moveOn(below);
}

export const putFirst = () => save("rule", { ...about(view.pair), accepted: true, usual: true }, "is the usual one");

export async function undo() {
  const last = edits.at(-1);
  const { refusal } = await post("undo", { edit: last.number });
  edits.pop();
  byId("undo").disabled = !edits.length;
  await Promise.all([openWord(last.row, last.pair), renewProgress()]);
  if (refusal) throw new Error(refusal[0].toUpperCase() + refusal.slice(1));
  say("Undone: ", ...named(last.pair?.target));
}

// `fields` has the text to start from, the senses to choose among, and the part of speech, as far as it asks for them.
// The dialog stays open if saving fails, so that nothing typed is lost.
let onSave;
function askFor(question, fields, action) {
  const [answer, sense, pos] = ["answer", "sense", "word-pos"].map(byId);
  byId("question").replaceChildren(...question);
  byId("refusal").textContent = "";
  Object.assign(answer, { hidden: !("text" in fields), value: fields.text ?? "" });
  sense.replaceChildren(...(fields.senses ?? []));
  sense.size = answer.hidden ? Math.min(Math.max(sense.length, 2), 12) : 0;
  sense.selectedIndex = Math.max(sense.selectedIndex, 0);
  sense.parentElement.hidden = !fields.senses;
  Object.assign(pos, { value: fields.pos ?? "" }).parentElement.hidden = !("pos" in fields);
  onSave = () => action(answer.value.trim(), sense.value, pos.value);
  byId("dialog").showModal();
  if (answer.hidden) sense.focus();
  else answer.select();
}

export const submit = () => Promise.resolve(onSave()).then(() => byId("dialog").close(), (error) => {
  say();
  byId("refusal").replaceChildren(...sentence(error.message));
});

// An option starts with its sense's number, so that typing the number chooses it.
function optionOf(sense) {
  const text = [sense.number && `${sense.number}.`, sense.pos && `(${sense.pos})`, meaningOf(sense),
    sense.words.length > 0 && `– ${sense.words.join(", ")}`];
  // A word joins the chosen sense unasked only in a lexicon. An inferred entry often lacks the sense that it belongs to.
  const isChosen = sense.is_given && sense.key === view.pair?.sense_key;
  return new Option(text.filter(Boolean).join(" "), sense.key, false, isChosen);
}
const otherSenses = () => view.entry.choices.filter((sense) => sense.key !== view.pair.sense_key);

export function add() {
  const question = [`A translation into ${languageName(view.about.languages[1])} of `, ...named("")];
  const senses = view.row.drawn ? null : [new Option("Where the evidence puts it, or in a new sense", ""), ...view.entry.choices.map(optionOf)];
  const fields = { text: "", senses, pos: view.pair?.status === "blank" && !view.pair.sense ? view.pair.source_pos : "" };
  askFor(question, fields, (text, sense, pos) => text && save("add", { text, sense, pos }, "accepted"));
}

export function correct() {
  const { target, sense } = about(view.pair);
  askFor(["Instead of ", ...named(target)], { text: target, pos: "" }, async (text, _, pos) => {
    if (!text || text === target) return;
    await save("add", { text, sense, pos, target, drawn: Boolean(drawnIn(view.row)) }, "is the correction");
    // The page stays on the new pair, but a spot check shows only what it drew.
    if (view.row.drawn) await moveOn();
  });
}

export function move() {
  const { pair } = view;
  if (!otherSenses().length) return split();
  return askFor(["Move ", ...named(pair.target), " to another sense"], { senses: otherSenses().map(optionOf) },
    (_, to) => save("move", { ...about(pair), to }, "moved"));
}

export function split() {
  const { pair } = view;
  askFor(["Put ", ...named(pair.target), " in a new sense. Which few words tell that sense from the others?"],
    { text: "" }, (cue) => cue && save("move", { ...about(pair), cue }, "is in a new sense"));
}

export function join() {
  const { sense, sense_key: key } = view.pair;
  const senses = otherSenses().filter((other) => other.number).map(optionOf);
  if (view.entry.choices.find((own) => own.key === key).is_joined) senses.push(new Option("Part the joined senses again", ""));
  if (!senses.length) throw new Error("This word has only one sense.");
  askFor([`Join sense ${sense} of `, ...named(""), " with another"], { senses },
    (_, into) => save("join", { sense: key, into }, into ? "has one sense less" : "has its senses apart again"));
}

export function note(pair) {
  const values = about(pair);
  askFor(["A note on ", ...named(values.target)], { text: (pair ?? view.entry).note },
    (text) => save("note", { ...values, text }, text ? "has a note" : "has no note"));
}
