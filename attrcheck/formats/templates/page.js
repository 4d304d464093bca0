const search = document.getElementById("search");
const rule = document.getElementById("rule");
const rows = [...document.querySelectorAll("tbody tr")].map((row) => ({
  row,
  // Only what is in sight: a framework's long errors mention nearly every name.
  text: [...row.querySelectorAll("th, summary, p")].map((part) => part.textContent.toLowerCase()).join(" "),
  rules: row.dataset.rules.split(" "),
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const statuses = [...document.querySelectorAll("[name=status]:checked")].map((box) => box.value);
  let shown = 0;
  for (const { row, text, rules } of rows) {
    const isWanted = statuses.includes(row.dataset.status) && (!rule.value || rules.includes(rule.value));
    row.hidden = !(isWanted && words.every((word) => text.includes(word)));
    shown += !row.hidden;
  }
  for (const note of document.querySelectorAll(".none")) {
    note.hidden = Boolean(note.parentNode.querySelector("tbody tr:not([hidden])"));
  }
  document.getElementById("shown").textContent = `${shown} of ${rows.length} members`;
}

document.getElementById("filters").addEventListener("input", filter);
filter();
