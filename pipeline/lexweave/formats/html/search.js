// Shows the entries in which a word starts with what was typed. Case, accents and vowel points do not count.
const box = document.querySelector("#tools input");
const count = document.querySelector("#tools output");
const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g, "")
    .replace(/[’ʼꞌ]/g, "'")
    .replace(/[\s,;()\/-]+/g, " ");
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
let entries;

function search() {
  entries ??= Array.from(document.querySelectorAll(".letter p"), (entry) => {
    const words = Array.from(entry.querySelectorAll("bdi"), (word) => word.textContent);
    return [entry, folded(` ${words.join(" ")}`)];
  });
  const typed = folded(box.value).trim();
  const wanted = UNSPACED.test(typed) ? typed : ` ${typed}`;
  let found = 0;
  for (const [entry, text] of entries) found += entry.classList.toggle("found", typed !== "" && text.includes(wanted));
  document.body.classList.toggle("searching", typed !== "");
  count.textContent = typed && `${found} found`;
}

box.addEventListener("input", () => {
  search();
  scrollTo(0, 0);
});
// A link may lead to an entry that the search hides.
document.querySelector("main").addEventListener("click", (event) => {
  if (box.value && event.target.closest("a")) {
    box.value = "";
    search();
  }
});
