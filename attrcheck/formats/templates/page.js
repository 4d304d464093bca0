const search = document.getElementById("search");
const rule = document.getElementById("rule");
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
  })),
}));
const isFolded = pairs.length > mostUnfolded;
const total = pairs.reduce((sum, { rows }) => sum + rows.length, 0);

function filter() {
  const words = search.value.toLowerCase().split(/[\s.]+/).filter(Boolean);
  const boxes = [...document.querySelectorAll("[name=status]")];
  const statuses = boxes.filter((box) => box.checked).map((box) => box.value);
  const isFiltered = Boolean(words.length || rule.value) || statuses.length < boxes.length;
  const matching = [];
  let shown = 0;
  for (const { pair, wasOpen, title, rows } of pairs) {
    // In a package or a long list, a word may name the pair instead of the member.
    const sought = isFolded || pair.dataset.class ? words.filter((word) => !title.includes(word)) : words;
    let shownHere = 0;
    for (const { row, text, states, rules } of rows) {
      const isWanted = states.some((state) => statuses.includes(state)) && (!rule.value || rules.includes(rule.value));
      row.hidden = !(isWanted && sought.every((word) => text.includes(word)));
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

document.getElementById("filters").addEventListener("input", filter);
filter();
