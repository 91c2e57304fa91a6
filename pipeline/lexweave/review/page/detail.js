// Draws one pair's explanation: its paths, its evidence, and its rivals and allies.

import { badge, counted, html, pairOf, percent, svg } from "./elements.js";

const WIDTH = 760;
const ROW = 42;
const MARGIN = 70;
const BOX_HEIGHT = 28;

const signed = (value) => `${value < -0.005 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
const cited = (row) => (row.line ? `${row.file}:${row.line}` : row.file);
const fileName = (row) => row.file.split(/[\\/]/).pop().replace(/(\.\w{2,5}){1,2}$/, "");

function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

function box(word, x, y, room, kind) {
  const label = shortened(word.spelling, Math.floor((room - 42) / 7.5));
  const width = Math.min(room, [...label].length * 7.5 + 48);
  const language = svg("tspan", { class: "language", dx: 5 }, shortened(word.language, 3));
  const element = svg("g", { class: `word ${kind}` },
    svg("title", {}, `${word.spelling} (${word.language})`),
    svg("rect", { x: x - width / 2, y: y - BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: BOX_HEIGHT / 2 }),
    svg("text", { x, y: y + 4.5 }, svg("tspan", { class: "spelling" }, label), language));
  return { element, y, left: x - width / 2, right: x + width / 2 };
}

// The label lies at the end that belongs to this path alone, where no other link crosses it.
function link(from, to, step, labelAtStart) {
  const middle = (from.right + to.left) / 2;
  const shape = `M${from.right},${from.y} C${middle},${from.y} ${middle},${to.y} ${to.left},${to.y}`;
  const bySpelling = step.by === "spelling";
  const name = bySpelling ? "spelt alike" : step.rows.slice(0, 1).map(fileName).join("");
  const fits = Math.floor((to.left - from.right - 8) / 5.5);
  const place = labelAtStart
    ? { x: from.right + 4, y: from.y - 6, "text-anchor": "start" }
    : { x: to.left - 4, y: to.y - 6, "text-anchor": "end" };
  return svg("g", { class: `link ${step.by}` },
    svg("title", {}, bySpelling ? "Spelt alike; no dictionary links them" : step.rows.map(cited).join("\n")),
    svg("path", { d: shape }),
    svg("text", place, fits > 3 ? shortened(name, fits) : ""));
}

function drawing({ source, target, paths }) {
  const height = paths.length * ROW + 6;
  const ends = [box(source, MARGIN, height / 2, 2 * MARGIN - 2, "end"),
    box(target, WIDTH - MARGIN, height / 2, 2 * MARGIN - 2, "end")];
  const links = [];
  const boxes = [...ends];
  paths.forEach((path, row) => {
    const stride = (WIDTH - 2 * MARGIN) / path.length;
    const inner = path.slice(0, -1).map((step, place) =>
      box(step.to, MARGIN + stride * (place + 1), 3 + ROW * (row + 0.5), Math.min(stride - 14, 190), "inner"));
    const chain = [ends[0], ...inner, ends[1]];
    links.push(...path.map((step, place) => link(chain[place], chain[place + 1], step, place > 0)));
    boxes.push(...inner);
  });
  return svg("svg", { id: "paths", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": "The paths" },
    ...links, ...boxes.map((each) => each.element));
}

function bar(value, largest) {
  const width = (Math.abs(value) / largest) * 50;
  const shape = { x: value < 0 ? 50 - width : 50, y: 1, width, height: 10, rx: 2, class: value < 0 ? "against" : "for" };
  return svg("svg", { class: "bar", viewBox: "0 0 100 12" }, svg("rect", shape), svg("path", { d: "M50,0 V12" }));
}

function evidence(told) {
  const largest = Math.max(1, ...told.evidence.map((term) => Math.abs(term.log_odds)), Math.abs(told.log_odds));
  const row = (kind, value, fact) => html("tr", {},
    html("th", { scope: "row" }, kind),
    html("td", {}, bar(value, largest)),
    html("td", { class: "number" }, signed(value)),
    html("td", { class: "fact", title: fact }, fact));
  return html("table", { id: "evidence" },
    html("tbody", {}, ...told.evidence.map((term) => row(term.kind, term.log_odds, term.fact))),
    html("tfoot", {}, row("in all", told.log_odds, `a confidence of ${percent(told.confidence)}`)));
}

function ties(told) {
  return html("table", { id: "ties" }, html("tbody", {}, ...told.ties.map((tied) => html("tr", {},
    html("th", { scope: "row" }, ...pairOf(tied.source, tied.target)),
    html("td", { class: "fact" }, tied.role),
    html("td", {}, badge(tied.status)),
    html("td", { class: "number" }, percent(tied.confidence))))));
}

const heading = (title, aside) => html("h3", {}, title, html("small", {}, aside));

export function detailOf(told) {
  const counts = `${counted(told.pivots.length, "shared pivot")}, ${counted(told.three_link_paths, "path")} of three links`;
  return [
    html("h2", {}, html("span", {}, ...pairOf(told.source.spelling, told.target.spelling)), badge(told.status)),
    html("p", { id: "reasons" }, told.reasons.join(" ")),
    ...(told.paths.length ? [heading("Paths", counts), drawing(told)] : []),
    heading("Evidence", "in log-odds, which add up"),
    evidence(told),
    ...(told.ties.length ? [heading("Rivals and allies", ""), ties(told)] : []),
    html("p", { class: "fact" }, told.certificate),
  ];
}
