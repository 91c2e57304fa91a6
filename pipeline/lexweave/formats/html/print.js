// Gives each printed page its first and last headword. Browsers have no running heads, so the entries are first laid
// out in one long row of columns, and then dealt out to sheets, two columns to each.
function newSheet(section, blocks) {
  const sheet = document.createElement("div");
  sheet.className = "sheet";
  sheet.dir = section.querySelector(".columns").dir;
  const columns = sheet.appendChild(document.createElement("div"));
  for (const block of blocks) columns.append(block);
  return sheet;
}

function paginate(section) {
  const blocks = Array.from(section.querySelectorAll("h2, h3, p"), (block) => block.cloneNode(true));
  const trial = document.body.appendChild(newSheet(section, blocks));
  trial.classList.add("measured");
  const { left, right, width } = trial.getBoundingClientRect();
  const step = width + parseFloat(getComputedStyle(trial.firstChild).columnGap);
  const pages = [];
  for (const block of blocks) {
    const own = block.getClientRects()[0];
    const distance = trial.dir === "rtl" ? right - own.right : own.left - left;
    (pages[Math.floor(distance / step + 0.25)] ??= []).push(block);
  }
  trial.remove();
  for (const page of pages.filter(Boolean)) {
    const sheet = newSheet(section, page);
    const headwords = sheet.querySelectorAll("p > b > bdi");
    const guide = document.createElement("header");
    if (headwords.length) guide.append(headwords[0].cloneNode(true), headwords[headwords.length - 1].cloneNode(true));
    sheet.prepend(guide);
    section.before(sheet);
  }
  section.classList.add("paged");
}

function unpaginate() {
  for (const sheet of document.querySelectorAll(".sheet")) sheet.remove();
  for (const section of document.querySelectorAll(".paged")) section.classList.remove("paged");
}

addEventListener("beforeprint", () => (unpaginate(), document.querySelectorAll("section").forEach(paginate)));
addEventListener("afterprint", unpaginate);
