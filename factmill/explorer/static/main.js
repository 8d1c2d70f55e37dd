// Routes, keys and the theme.

import { h } from "./dom.js";
import { entityPage } from "./entity.js";
import { factPage } from "./fact.js";
import { changesPage, conflictsPage, factsPage } from "./lists.js";
import { overviewPage } from "./overview.js";
import { queryPage } from "./query.js";
import { reviewPage } from "./review.js";
import { input as search } from "./search.js";
import { decide, refreshState } from "./verdicts.js";

const PAGES = new Map([
  ["entity", entityPage],
  ["fact", factPage],
  ["facts", factsPage],
  ["changes", changesPage],
  ["conflicts", conflictsPage],
  ["review", reviewPage],
  ["query", queryPage],
]);
const main = document.querySelector("main");

async function navigate() {
  const hash = location.hash;
  const [name, query] = hash.slice(2).split("?");
  const page = await refreshState()
    .then(() => (PAGES.get(name) ?? overviewPage)(Object.fromEntries(new URLSearchParams(query))))
    .catch((error) => h("p.error", error.message));
  if (hash !== location.hash) return;
  main.replaceChildren(page);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  }
  scrollTo(0, 0);
  const isAboutOneThing = ["fact", "review", "query"].includes(name);
  if (document.activeElement !== search) {
    ((isAboutOneThing && main.querySelector(".stop")) || main).focus({ preventScroll: true });
  }
}

function move(step) {
  const stops = [...main.querySelectorAll(".stop")];
  const here = document.activeElement;
  stops[stops.findIndex((stop) => (stop.closest(".fact") ?? stop).contains(here)) + step]?.focus();
}

function onKey(event) {
  if (event.key === "Escape") return main.focus({ preventScroll: true });
  if (event.target.matches("input, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
  const fact = event.target.closest("[data-fact]")?.dataset;
  const action = {
    "/": () => search.focus(),
    j: () => move(1),
    k: () => move(-1),
    a: () => fact && !event.repeat && decide(fact.fact, "accepted"),
    r: () => fact && !event.repeat && decide(fact.fact, "rejected"),
    u: () => (fact?.verdict ? decide(fact.fact) : main.firstChild.dispatchEvent(new Event("undo"))),
    s: () => main.querySelector("[data-key=s]")?.click(),
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (localStorage.theme ?? system) === "dark" ? "light" : "dark";
  if (other === system) delete localStorage.theme;
  else localStorage.theme = other;
  applyTheme();
}

const applyTheme = () => (document.documentElement.style.colorScheme = localStorage.theme ?? "");

document.getElementById("theme").addEventListener("click", switchTheme);
addEventListener("keydown", onKey);
addEventListener("hashchange", navigate);
applyTheme();
navigate();
