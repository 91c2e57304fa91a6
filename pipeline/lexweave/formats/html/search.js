// Lists the entries in which a word starts with what was typed: the headword itself, then headwords that start so,
// then the rest. The search is kept in the address, so that Back returns to it.
const box = document.querySelector("#tools input");
const count = document.querySelector("#tools output");
const results = document.querySelector("#results");
const SHOWN = 100;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const WORDS = "bdi:not(.example), .gloss";
let entries;

// As lexweave's `folded`, whose table FOLDS is. What parts words then becomes a space.
const folded = (text) =>
  text
    .replaceAll("´", "'")
    .normalize("NFKD")
    .replace(/[^\0-\x7f]/gu, (letter) => FOLDS[letter] ?? letter.toLowerCase())
    .toLowerCase()
    .replace(/(?!')[\s\p{P}<>=|]/gu, " ");
const searchable = (text) => folded(text).replace(/ +/g, " ").trim();

function matches(typed) {
  entries ??= Array.from(document.querySelectorAll(".letter p"), (element) => {
    const [headword, ...others] = Array.from(element.querySelectorAll(WORDS), (word) => word.textContent);
    const key = searchable(headword);
    return { element, headword, key, text: ` ${key} |${others.map((word) => ` ${searchable(word)} |`).join("")}` };
  });
  const wanted = searchable(typed);
  const start = UNSPACED.test(wanted) ? wanted : ` ${wanted}`;
  const rank = ({ headword, key, text }) =>
    [headword === typed, key === wanted, key.startsWith(wanted), text.includes(`| ${wanted} |`), true].indexOf(true);
  const found = entries.filter(({ text }) => text.includes(start));
  return found.map((entry) => [rank(entry), entry.element]).sort((one, other) => one[0] - other[0]).map((item) => item[1]);
}

function markMatch(word, wanted) {
  const letters = Array.from(word.textContent);
  const places = []; // of the letter that each character of `text` came from
  let text = "";
  for (const [place, letter] of letters.entries()) {
    const plain = folded(letter);
    if (plain === " " && text.endsWith(" ")) continue;
    text += plain;
    places.push(...Array(plain.length).fill(place));
  }
  const start = UNSPACED.test(wanted) ? text.indexOf(wanted) : ` ${text}`.indexOf(` ${wanted}`);
  if (start < 0) return;
  const last = places[start + wanted.length - 1];
  const end = places.find((place) => place > last) ?? letters.length;
  const mark = document.createElement("mark");
  mark.textContent = letters.slice(places[start], end).join("");
  word.replaceChildren(letters.slice(0, places[start]).join(""), mark, letters.slice(end).join(""));
}

function showMore(found, wanted) {
  for (const entry of found.splice(0, SHOWN)) {
    const copy = entry.cloneNode(true);
    copy.removeAttribute("id");
    copy.dir = entry.closest("[dir]").dir;
    for (const word of copy.querySelectorAll(WORDS)) markMatch(word, wanted);
    results.append(copy);
  }
  if (!found.length) return;
  const button = results.appendChild(document.createElement("button"));
  button.textContent = "Show more";
  button.onclick = () => (button.remove(), showMore(found, wanted));
}

function search() {
  const typed = box.value.normalize().trim();
  const wanted = searchable(typed);
  const found = wanted ? matches(typed) : [];
  document.body.classList.toggle("searching", wanted !== "");
  count.textContent = wanted && `${found.length} found`;
  results.hidden = !wanted;
  results.replaceChildren();
  showMore(found, wanted);
}

function followAddress() {
  box.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
  search();
  document.querySelector(":target")?.scrollIntoView(); // the search may have hidden it
}

box.addEventListener("input", () => {
  search();
  scrollTo(0, 0);
  history.replaceState(null, "", `#${new URLSearchParams({ q: box.value })}`);
});
addEventListener("hashchange", followAddress);
followAddress();
