// Draws a word: what the inputs say about it, and its translations by sense.

import { badge, bar, html, joined, languageName, number, percent, word } from "./elements.js";

const OPEN_SENSES = 4;
const UNLIKELY = 0.1;
const GROUPS = ["drawn", "listed", "kept", "added", "filtered", "dropped"];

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
    html("h3", {}, senses.length ? "In your dictionaries" : "None of your dictionaries has this word"),
    html("ul", { class: "senses" }, senses),
    further.length && html("details", {},
      html("summary", {}, `${further.length} more`), html("ul", { class: "senses" }, further)),
  ].filter(Boolean);
}

// The pairs in the order shown. The unlikely ones are left out, unless something draws attention to them.
export function shownPairs(entry, wanted, everything) {
  const matters = (pair) => pair.confidence >= UNLIKELY || pair.accepted !== null || pair.note || wanted(pair);
  return entry.pairs
    .filter((pair) => everything || pair.status !== "dropped" || matters(pair))
    .sort((one, other) => GROUPS.indexOf(one.status) - GROUPS.indexOf(other.status));
}

function headingOf(pair, about) {
  const lower = about.first_choice_threshold < about.threshold
    ? `, or ${percent(about.first_choice_threshold)} for the best of a word or sense` : "";
  return {
    drawn: "Is this a right translation, in any sense of the word?",
    listed: "Already listed",
    kept: [`Sense ${pair.sense} `, pair.definition && html("i", {}, html("bdi", {}, pair.definition))],
    added: "Your own",
    filtered: "Left out by the filters",
    dropped: `Left out · the threshold is ${percent(about.threshold)}${lower}`,
  }[pair.status];
}

function rowOf(pair, place, asked, about) {
  const button = (name, sign, pressed) => html("button",
    { class: name, tabindex: -1, title: name, "aria-label": `${name} ${pair.target}`, "aria-pressed": pressed }, sign);
  const cell = (kind, ...children) => html("span", { role: "gridcell", class: kind }, ...children);
  const verdict = pair.accepted === null ? "" : pair.accepted ? "accepted" : "rejected";
  return html("div", { role: "row", id: `pair-${place}`, "data-place": place, class: `pair ${verdict}` },
    cell("target", word(pair.target, about.languages[1]), " ", html("small", {}, pair.pos.join(", ")), " ",
      verdict && badge(verdict), asked && !pair.done && badge("to review"),
      pair.note && html("span", { class: "note" }, html("bdi", {}, pair.note))),
    cell("score", pair.confidence !== null
      && [bar(pair.status, { to: pair.confidence, mark: pair.threshold }), percent(pair.confidence)]),
    cell("buttons", button("accept", "✓", pair.accepted === true), button("reject", "✗", pair.accepted === false)));
}

export function rowsOf(pairs, hidden, asked, about) {
  const line = (kind, children) => html("div", { role: "row", class: kind }, html("span", { role: "gridcell" }, children));
  const rows = pairs.flatMap((pair, place) => {
    const before = pairs[place - 1];
    const starts = before?.status !== pair.status || before.sense !== pair.sense;
    const row = rowOf(pair, place, asked.includes(pair.target), about);
    return starts ? [line(`group ${pair.status}`, headingOf(pair, about)), row] : [row];
  });
  if (hidden) rows.push(line("rest", html("button", { id: "rest" }, `Show ${number(hidden)} unlikely`)));
  return rows.length ? rows : [line("rest", "Nothing was proposed. You can add a translation.")];
}
