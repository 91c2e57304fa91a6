// Draws a word: what the inputs say about it, and its entry, in the order that the server gives.

import { badge, bar, html, joined, languageName, number, percent, sentence, word } from "./elements.js";

const OPEN_SENSES = 4;
const UNLIKELY = 0.1;

export const isSame = (one, other) => one.target === other.target && one.sense_key === other.sense_key;
export const meaningOf = (sense) => sense.definition || sense.cue || sense.gloss || "";

function senseOf({ definition, glosses }) {
  const lists = Object.entries(glosses).map(([language, words]) => html("span", { class: "glosses" },
    html("small", {}, `${languageName(language)} `), joined(words.map((text) => word(text, language)), ", "), " "));
  return html("li", {}, definition && html("i", {}, html("bdi", {}, definition), " "), lists);
}

export function headwordOf(entry, count, about) {
  const senses = entry.senses.map(senseOf);
  const further = senses.splice(OPEN_SENSES);
  return [
    html("h2", {}, word(entry.word, about.languages[0]),
      count && html("small", {}, `${number(count)} in your text`),
      html("button", { id: "word-note" }, "Note on the word")),
    entry.note && html("p", { class: "note" }, html("bdi", {}, entry.note)),
    ...entry.problems.map((text) => html("p", { class: "note" }, "About your verdict ", sentence(text))),
    html("h3", {}, senses.length ? "In your dictionaries" : "None of your dictionaries has this word"),
    html("ul", { class: "senses" }, senses),
    further.length && html("details", {},
      html("summary", {}, `${further.length} more`), html("ul", { class: "senses" }, further)),
  ].filter(Boolean);
}

// The unlikely candidates are hidden, unless something draws attention to them.
export function shownPairs(entry, wanted, everything) {
  const matters = (pair) => pair.confidence >= UNLIKELY || pair.note || wanted(pair);
  return entry.pairs.filter((pair) => everything || pair.status !== "dropped" || matters(pair));
}

function headingOf(pair) {
  if (pair.status === "drawn") return "Is this a right translation, in any sense of the word?";
  if (!pair.sense && pair.target) return "In no sense";
  const meaning = meaningOf(pair);
  const facts = [
    pair.homonym && `homonym ${pair.homonym}`,
    pair.source_pos && pair.source_pos + (pair.pos_guessed ? "?" : ""),
    pair.gloss !== meaning && pair.gloss,
    pair.example,
  ];
  return [pair.sense && `Sense ${pair.sense} `, html("i", {}, html("bdi", {}, meaning)),
    ...facts.filter(Boolean).map((fact) => html("small", {}, html("bdi", {}, fact)))];
}

const BADGES = { listed: "listed", accepted: "accepted", rejected: "rejected", dropped: "left out", filtered: "filtered" };

function rowOf(pair, place, isMarked, about) {
  const button = (name, sign, pressed) => html("button",
    { class: name, tabindex: -1, title: name, "aria-label": `${name} ${pair.target}`, "aria-pressed": pressed }, sign);
  const cell = (kind, ...children) => html("span", { role: "gridcell", class: kind }, ...children);
  const row = (...cells) => html("div",
    { role: "row", id: `pair-${place}`, "data-place": place, class: `pair ${pair.status}` }, ...cells);
  const note = pair.note && html("span", { class: "note" }, html("bdi", {}, pair.note));
  if (!pair.target) return row(cell("target", "No translation", pair.reason && `: ${pair.reason}`, note));
  const isScored = pair.confidence !== null && pair.threshold !== null && pair.accepted === null;
  return row(
    cell("target", word(pair.target, about.languages[1]), " ", html("small", {}, pair.target_pos), " ",
      pair.status in BADGES && badge(BADGES[pair.status]), pair.usual && badge("usual"), isMarked && badge("to review"),
      note),
    cell("score", isScored && [bar(pair.status, { to: pair.confidence, mark: pair.threshold }), percent(pair.confidence)]),
    cell("buttons", button("accept", "✓", pair.accepted === true), button("reject", "✗", pair.accepted === false)));
}

export function rowsOf(pairs, hidden, isMarked, about) {
  const line = (kind, children) => html("div", { role: "row", class: kind }, html("span", { role: "gridcell" }, children));
  const rows = pairs.flatMap((pair, place) => {
    const row = rowOf(pair, place, isMarked(pair), about);
    const groupOf = (each) => each && (each.sense || (!each.target && `blank ${each.source_pos}`));
    const starts = groupOf(pairs[place - 1]) !== groupOf(pair);
    return starts ? [line(`group ${groupOf(pair) ? "sense" : "none"}`, headingOf(pair)), row] : [row];
  });
  if (hidden) rows.push(line("rest", html("button", { id: "rest" }, `Show ${number(hidden)} unlikely`)));
  return rows.length ? rows : [line("rest", "Nothing was proposed. You can add a translation.")];
}
