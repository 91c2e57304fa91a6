// Draws why a pair was kept or dropped: in plain words, and under "Details" in figures.

import { badge, bar, html, joined, pairOf, percent, sentence, word } from "./elements.js";

const signed = (value) => `${value < -0.005 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
const cited = ([row, ...others]) => (row
  ? row.file.split(/[\\/]/).pop() + (row.line ? `:${row.line}` : "") + (others.length ? ` and ${others.length} more` : "")
  : "?");

function pathOf(source, steps) {
  const named = ({ spelling, language }) => [word(spelling, language), html("small", {}, ` ${language}`)];
  const rows = steps.map((step) => (step.by === "spelling" ? "spelt alike" : cited(step.rows)));
  return html("li", {}, named(source), steps.flatMap((step) => [step.by === "spelling" ? " ≈ " : " – ", ...named(step.to)]),
    html("small", { class: "rows" }, joined(rows.map((text) => html("bdi", {}, text)), ", ")));
}

function evidenceOf({ evidence, log_odds: total, confidence }) {
  const largest = 2 * Math.max(1, Math.abs(total), ...evidence.map((term) => Math.abs(term.log_odds)));
  const row = (kind, value, fact) => html("tr", {},
    html("th", { scope: "row" }, kind, html("small", { class: "rows" }, sentence(fact))),
    html("td", {}, bar(value < 0 ? "against" : "kept",
      { from: 0.5 + Math.min(value, 0) / largest, to: 0.5 + Math.max(value, 0) / largest, mark: 0.5 })),
    html("td", { class: "number" }, signed(value)));
  return html("table", { id: "evidence" },
    html("tbody", {}, evidence.map((term) => row(term.kind, term.log_odds, term.fact))),
    html("tfoot", {}, row("in all", total, `a confidence of ${percent(confidence)}`)));
}

function detailsOf(explanation, languages) {
  const ties = explanation.ties.map((tied) => html("tr", {},
    html("th", { scope: "row" }, pairOf(tied.source, tied.target, languages), html("small", {}, ` ${tied.role}`)),
    html("td", {}, badge(tied.status)),
    html("td", { class: "number" }, percent(tied.confidence))));
  return html("details", { id: "details" },
    html("summary", {}, "Details: log-odds and certificate"),
    evidenceOf(explanation),
    ties.length && [html("h3", {}, "Rivals and allies"), html("table", {}, html("tbody", {}, ties))],
    html("p", { id: "certificate" }, explanation.certificate));
}

export function whyOf(explanation, languages) {
  const { source, target, grounds, paths } = explanation;
  return [
    html("h2", {}, html("span", {}, pairOf(source.spelling, target.spelling, languages)), badge(explanation.status)),
    html("p", { id: "reasons" }, sentence(explanation.reasons.join(" "))),
    html("ul", { id: "grounds" }, grounds.map(({ favours, text }) => html("li", {},
      html("b", { class: favours ? "for" : "against" }, favours ? "For" : "Against"), html("span", {}, sentence(text))))),
    paths.length && html("h3", {}, "Paths through your dictionaries"),
    html("ul", { id: "paths" }, paths.map((steps) => pathOf(source, steps))),
    explanation.evidence.length && detailsOf(explanation, languages),
  ].filter(Boolean);
}
