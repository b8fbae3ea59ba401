"use strict";
const form = document.querySelector("form");
const sections = [...form.querySelectorAll("section")];
const statusLine = document.getElementById("status");
const nextButton = document.getElementById("next");
const study = form.dataset.study;
const storageKey = `vidgist-study-${study}`;
const UNANSWERED = ".question:not(:has(:checked))";
let sheet;
let atRisk = false;

// Each rater gets an order of their own, so that tiredness falls on no one summary.
function newSheet() {
  const draws = crypto.getRandomValues(new Uint32Array(sections.length + 2));
  return {
    rater: [...draws.slice(-2)].map((draw) => draw.toString(16).padStart(8, "0")).join(""),
    order: [...sections.keys()].sort((first, second) => draws[first] - draws[second]),
    answers: sections.map(() => ({})),
  };
}

// A browser may refuse storage to a local file.
function recall() {
  try {
    return JSON.parse(localStorage.getItem(storageKey));
  } catch {
    return null;
  }
}

function remember() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(sheet));
  } catch {
    atRisk = sheet.answers.some((answer) => Object.keys(answer).length);
  }
}

function show(shown) {
  sheet = shown;
  form.reset();
  sheet.order.forEach((item, place) => {
    sections[item].querySelector("h2").textContent = `Summary ${place + 1} of ${sections.length}`;
    form.append(sections[item]);
    for (const [question, value] of Object.entries(sheet.answers[item])) {
      form.elements[`${item}.${question}`].value = value;
    }
  });
  report();
}

function report(prefix = "") {
  const done = sections.filter((section) => !section.querySelector(UNANSWERED)).length;
  statusLine.textContent = `${prefix}${done} of ${sections.length} complete`;
  nextButton.hidden = done === sections.length;
}

form.addEventListener("change", ({ target }) => {
  const [item, question] = target.name.split(".");
  sheet.answers[item][question] = question === "author" ? target.value : Number(target.value);
  remember();
  report();
});

nextButton.addEventListener("click", () => {
  const question = form.querySelector(UNANSWERED);
  question.closest("section").scrollIntoView();
  question.querySelector("input").focus();
});

document.getElementById("save").addEventListener("click", () => {
  const { rater, answers } = sheet;
  const text = JSON.stringify({ study, rater, saved: new Date().toISOString(), answers }, null, 1);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `answers-${rater}.json`;
  link.click();
  atRisk = false;
  report("Saved to your downloads: ");
});

document.getElementById("restart").addEventListener("click", () => {
  if (!confirm("This clears the answers on this page. Have they been saved?")) return;
  show(newSheet());
  remember();
  scrollTo(0, 0);
});

// Otherwise a second tab would overwrite the first one's answers.
addEventListener("storage", ({ key }) => key === storageKey && show(recall() ?? sheet));
addEventListener("beforeunload", (event) => atRisk && event.preventDefault());

show(recall() ?? newSheet());
