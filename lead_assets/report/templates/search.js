// Filters the lists as one types, and shows them a few rows at a time.
const FIRST_ROWS = 5;
const MORE_ROWS = 50;
const search = document.getElementById("search");
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

for (const list of document.querySelectorAll(".list")) {
  const rows = [...list.querySelector("tbody").rows];
  const texts = rows.map((row) =>
    plain([...row.querySelectorAll("b, small, li, td:not(.who, .why)")].map((part) => part.textContent).join(" ")),
  );
  const more = list.querySelector("button");
  let limit = FIRST_ROWS;

  const update = () => {
    const words = plain(search.value).split(/\s+/);
    let matches = 0;
    rows.forEach((row, index) => {
      row.hidden = !words.every((word) => texts[index].includes(word)) || ++matches > limit;
    });
    more.hidden = matches <= limit;
    list.querySelector("output").value = matches
      ? `Showing ${Math.min(matches, limit)} of ${matches}.`
      : "Nothing here matches.";
  };
  search.addEventListener("input", () => {
    limit = FIRST_ROWS;
    update();
  });
  more.addEventListener("click", () => {
    limit += MORE_ROWS;
    update();
  });
  search.hidden = false;
  update();
}
