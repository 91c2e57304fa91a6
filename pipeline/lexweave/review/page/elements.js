// Builds elements. Strings only ever become text nodes, so a word cannot be markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Each word is isolated, so that one written from right to left cannot reorder its neighbours.
export const pairOf = (source, target) => [
  html("bdi", {}, source),
  html("span", { class: "dash" }, " – "),
  html("bdi", {}, target),
];

export const badge = (status) => html("span", { class: `badge ${status}` }, status);

export const percent = (share) => `${(share * 100).toFixed(0)}%`;

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
