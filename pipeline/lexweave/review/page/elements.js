// Builds elements. Strings only ever become text nodes, so a word cannot be markup.

export const byId = (id) => document.getElementById(id);

export function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// Gives nothing for a code that is no language tag.
function about(code, answer) {
  try {
    return answer(Intl.getCanonicalLocales(code)[0]);
  } catch {
    return "";
  }
}

const NAMES = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
export const languageName = (code) => about(code, (tag) => NAMES.of(tag)) || code;

// A word is isolated, so that one written from right to left cannot reorder its neighbours. Its language picks the
// right forms of Chinese characters.
export const word = (text, language) => html("bdi", { lang: about(language, String) }, text);

export const joined = (elements, separator) => elements.flatMap((each, place) => (place ? [separator, each] : [each]));

export const pairOf = (source, target, languages) => [word(source, languages[0]), " – ", word(target, languages[1])];

// The same for the words within an English sentence.
const RIGHT_TO_LEFT = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
const RUN = new RegExp(`(${RIGHT_TO_LEFT}+(?:[ \\u200c\\u200d-]+${RIGHT_TO_LEFT}+)*)`, "u");
export const sentence = (text) => text.split(RUN).map((part, place) => (place % 2 ? html("bdi", {}, part) : part));

export const badge = (status) => html("span", { class: `badge ${status}` }, status);

export const percent = (share) => `${(share * 100).toFixed(0)}%`;

export const number = (count) => count.toLocaleString("en");

export function bar(kind, shares) {
  const element = html("span", { class: `bar ${kind}` });
  for (const [name, share] of Object.entries(shares)) element.style.setProperty(`--${name}`, `${share * 100}%`);
  return element;
}
