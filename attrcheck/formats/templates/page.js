const search = document.getElementById("search");
const rule = document.getElementById("rule");
const severity = document.getElementById("severity");
const mostUnfolded = Number(document.querySelector("main").dataset.mostUnfolded);
const pairs = [...document.querySelectorAll(".pair")].map((pair) => ({
  pair,
  wasOpen: pair.open,
  title: pair.querySelector("h2").textContent.toLowerCase(),
  rows: [...pair.querySelectorAll("tbody tr")].map((row) => ({
    row,
    // Not the evidence: a framework's long errors mention nearly every name.
    text: [...row.querySelectorAll("th, summary, p")].map((part) => part.textContent.toLowerCase()).join(" "),
    states: row.dataset.status.split(" "),
    rules: row.dataset.rules.split(" "),
    severities: row.dataset.severities.split(" "),
  })),
}));
const isFolded = pairs.length > mostUnfolded;
const total = pairs.reduce((sum, { rows }) => sum + rows.length, 0);

function filter() {
  const words = search.value.toLowerCase().split(/[\s.]+/).filter(Boolean);
  const boxes = [...document.querySelectorAll("[name=status]")];
  const statuses = boxes.filter((box) => box.checked).map((box) => box.value);
  const isFiltered = Boolean(words.length || rule.value || severity.value) || statuses.length < boxes.length;
  const matching = [];
  let shown = 0;
  for (const { pair, wasOpen, title, rows } of pairs) {
    // In a package or a long list, a word may name the pair instead of the member.
    const sought = isFolded || pair.dataset.class ? words.filter((word) => !title.includes(word)) : words;
    let shownHere = 0;
    for (const { row, text, states, rules, severities } of rows) {
      const isWanted = states.some((state) => statuses.includes(state)) && (!rule.value || rules.includes(rule.value));
      const isSevere = !severity.value || severities.includes(severity.value);
      row.hidden = !(isWanted && isSevere && sought.every((word) => text.includes(word)));
      shownHere += !row.hidden;
    }
    shown += shownHere;
    if (shownHere) matching.push(pair);
    for (const note of pair.querySelectorAll(".none")) note.hidden = shownHere > 0;
    pair.parentNode.hidden = isFolded && isFiltered && !shownHere;
    pair.open = isFolded && isFiltered ? shownHere > 0 && matching.length <= mostUnfolded : wasOpen;
  }
  document.getElementById("shown").textContent = `${shown} of ${total} members`;
}

// In the order of a member's coverage: the class, the mark and the meaning of each kind of cell.
const cells = [
  ["agrees", "\u2713", "agrees"],
  ["differs", "\u2717", "differs"],
  ["uncompared", "\u2013", "refused by both"],
  ["missing", "?", "no value was accepted"],
];

function drawGrid({ target }) {
  const grid = target.querySelector(":scope > .grid:empty");
  if (!grid) return;
  const coverage = JSON.parse(grid.dataset.coverage);
  for (const at of [1, 0, 2, 3].filter((each) => coverage[each].length)) {
    const [className, mark, meaning] = cells[at];
    grid.append(Object.assign(document.createElement("small"), { textContent: meaning }));
    for (const label of coverage[at]) {
      grid.append(Object.assign(document.createElement("span"), { className, textContent: `${mark} ${label}` }));
    }
  }
}

document.addEventListener("toggle", drawGrid, true);
document.getElementById("filters").addEventListener("input", filter);
filter();
