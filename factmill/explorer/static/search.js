import { get } from "./api.js";
import { count, h, notify, route } from "./dom.js";

export const input = document.querySelector("#search input");
const list = document.getElementById("hits");
let [hits, chosen, searching] = [[], 0, null];

function show(isOpen) {
  const option = (hit, index) =>
    h(
      "li",
      { id: `hit-${index}`, role: "option", "aria-selected": `${index === chosen}`, onmousedown: () => go(hit) },
      h("span", hit.label),
      h("small", [hit.type, hit.qid, count(hit.facts, "fact")].filter(Boolean).join(" · ")),
    );
  list.replaceChildren(...(hits.length ? hits.map(option) : [h("li", h("small", "No entity has that name."))]));
  list.hidden = !isOpen;
  input.setAttribute("aria-expanded", isOpen);
  input.setAttribute("aria-activedescendant", isOpen && hits.length ? `hit-${chosen}` : "");
}

function go(hit) {
  location.hash = route("entity", { id: hit.entity_id });
  input.value = "";
  input.blur();
}

async function search() {
  const text = input.value;
  const answer = await get("search", { text });
  if (text !== input.value) return; // A later search is under way.
  [hits, chosen] = [answer.hits, 0];
  show(text.trim() !== "" && document.activeElement === input);
}

input.addEventListener("input", () => (searching = search().catch((error) => notify(error.message))));
input.addEventListener("blur", () => show(false));
input.addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && hits.length) {
    event.preventDefault();
    chosen = (chosen + step + hits.length) % hits.length;
    show(true);
  } else if (event.key === "Enter" && !event.isComposing) {
    await searching;
    if (input.value && hits[chosen]) go(hits[chosen]);
  }
});
