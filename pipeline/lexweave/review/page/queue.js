// Runs the user's actions one at a time, and shows how each went.

import { byId, sentence } from "./elements.js";
import { explain, view } from "./view.js";

const GLANCE = 150; // ms for which a pair that the page brought up must be in view before it takes a verdict
const MESSAGE_LIFE = 6000; // ms

const main = document.querySelector("main");

let fading;
export function say(...parts) {
  byId("status").replaceChildren(...parts);
  clearTimeout(fading);
  fading = setTimeout(() => byId("status").replaceChildren(), MESSAGE_LIFE);
}

// Actions run one after another, and each removes the messages of the last.
let queue = Promise.resolve();
export let waiting = 0;
let readyAt = 0;
export const allowGlance = () => (readyAt = performance.now() + GLANCE);
export function run(action) {
  waiting += 1;
  main.setAttribute("aria-busy", true);
  queue = queue.then(async () => {
    const before = view.row;
    say();
    byId("failure").hidden = true;
    await action();
    if (view.row !== before) allowGlance();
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
export function deliberately(event, action) {
  if (event.repeat || event.detail > 1 || waiting) return;
  if (event.timeStamp < readyAt) say("That came before the pair was in view, so it gave no verdict.");
  else run(action);
}
