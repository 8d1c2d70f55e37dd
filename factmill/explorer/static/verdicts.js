// A decision shows at once, wherever its fact does. The tables follow in the background.

import { get, post } from "./api.js";
import { h, notify } from "./dom.js";

export let state = { verdicts: {} };
let nextLook;

function show(next) {
  state = next;
  document.querySelectorAll("[data-fact]").forEach(paint);
  clearTimeout(nextLook);
  if (state.is_applying) {
    notify(`Saved. ${state.trouble ? `The tables will follow: ${state.trouble}` : "Updating the tables…"}`);
    nextLook = setTimeout(() => refreshState().catch((error) => notify(error.message)), 500);
  } else {
    notify(state.trouble);
  }
}

export async function refreshState() {
  show(await get("state"));
}

export function paint(element) {
  const verdict = state.verdicts[element.dataset.fact];
  element.dataset.verdict = verdict ?? "";
  for (const button of element.querySelectorAll(".verdicts button")) {
    button.setAttribute("aria-pressed", button.value === verdict);
  }
  return element;
}

/** With no verdict, undoes. `id` is a fact's, or for undoing a decision's. */
export async function decide(id, verdict) {
  try {
    show(await (verdict ? post("decide", { id, verdict }) : post("undo", { id })));
    document.querySelector("main > *").dispatchEvent(new Event("decided"));
  } catch (error) {
    notify(error.message);
  }
}

export function verdictButtons(id) {
  const button = (verdict, label) => {
    const onclick = () => decide(id, state.verdicts[id] === verdict ? null : verdict);
    return h(`button.${verdict}`, { value: verdict, onclick }, label);
  };
  return h("div.verdicts", button("accepted", "✓ Accept"), button("rejected", "✕ Reject"));
}
