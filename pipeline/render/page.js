const search = document.getElementById("search");
const found = document.getElementById("found");
const paragraphs = [...document.querySelectorAll(".paragraph p")];

// Where `pattern` occurs in a paragraph, even across its sentences and masks.
function rangesIn(paragraph, pattern) {
  return [...paragraph.textContent.matchAll(pattern)].map((match) => {
    const range = new Range();
    range.setStart(...placeOf(paragraph, match.index));
    range.setEnd(...placeOf(paragraph, match.index + match[0].length));
    return range;
  });
}

function placeOf(paragraph, offset) {
  const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  while (offset > texts.nextNode().length) offset -= texts.currentNode.length;
  return [texts.currentNode, offset];
}

function filter() {
  const query = search.value.trim();
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  const highlight = CSS.highlights ? new Highlight() : new Set();
  for (const paragraph of paragraphs) {
    const ranges = query ? rangesIn(paragraph, pattern) : [];
    ranges.forEach((range) => highlight.add(range));
    paragraph.parentElement.hidden = Boolean(query) && !ranges.length;
  }
  CSS.highlights?.set("found", highlight);
  found.textContent = query ? `${highlight.size} found` : "";
}

search.hidden = false;
search.addEventListener("input", filter);

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

// The passage behind a claim can run over several sentences.
function markSupport(link) {
  document.querySelectorAll(".support").forEach((sentence) => sentence.classList.remove("support"));
  for (let index = Number(link.hash.slice(2)); index <= link.dataset.last; index++) {
    document.getElementById(`s${index}`)?.classList.add("support");
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) {
    // A search may be hiding the passage that the link jumps to.
    if (search.value) {
      search.value = "";
      filter();
    }
    markSupport(link);
  } else if (event.target.matches("button.time")) {
    const player = document.querySelector("audio");
    player.currentTime = Number(event.target.value);
    player.play();
  }
});
