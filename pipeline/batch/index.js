"use strict";
const search = document.getElementById("search");
const failedOnly = document.getElementById("failed");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const entries = [...document.querySelectorAll("article")].map((element) => ({
  element,
  text: plain([...element.querySelectorAll("h2, small, p, li")].map((e) => e.textContent).join(" ")),
}));

function filter() {
  const words = plain(search.value).split(/\s+/);
  let shown = 0;
  for (const { element, text } of entries) {
    const wanted = !failedOnly.checked || element.classList.contains("failed");
    element.hidden = !(wanted && words.every((word) => text.includes(word)));
    if (!element.hidden) shown += 1;
  }
  document.getElementById("count").textContent = `${shown} of ${entries.length}`;
}

search.addEventListener("input", filter);
failedOnly.addEventListener("change", filter);
// Going back restores the search box only after this script has run.
addEventListener("pageshow", filter);
