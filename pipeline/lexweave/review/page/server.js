// Requests to the lexweave that serves this page.

import { byId } from "./elements.js";

const PATIENCE = 3000; // ms
const overdue = new Set();
const showSilence = () => (byId("silence").hidden = !overdue.size);

// A slow request is never given up, since the server may yet carry it out.
async function ask(path, options) {
  const headers = { "X-Lexweave-Token": location.hash.slice(1) };
  const alarm = setTimeout(() => overdue.add(alarm) && showSilence(), PATIENCE);
  const response = await fetch(path, { headers, ...options }).catch(() => {
    throw new Error("lexweave review is no longer running; start it again and open its new address");
  }).finally(() => {
    clearTimeout(alarm);
    overdue.delete(alarm);
    showSilence();
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const get = (name, values = {}) => ask(`${name}?${new URLSearchParams(values)}`);

export const post = (name, values = {}) => ask(name, { method: "POST", body: JSON.stringify(values) });
