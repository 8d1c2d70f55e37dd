import { get, post } from "./api.js";
import { card, empty, h, notify, percent, route } from "./dom.js";
import { factCard } from "./fact.js";
import { decide, state } from "./verdicts.js";

function precision({ accepted, rejected, sample_size, generation, precision, low, high }) {
  const progress = `${accepted + rejected} of ${sample_size} judged, drawn from generation ${generation}`;
  if (precision === null) return h("p.about", progress);
  return [
    h("p.estimate", h("b", percent(precision)), `95% interval: ${percent(low)} to ${percent(high)}`),
    h("div.interval", { "--low": low, "--high": high, "--share": precision }),
    h("p.about", progress),
  ];
}

function drawing(redraw) {
  const size = h("input", { type: "number", value: 100, min: 1, "aria-label": "Sample size" });
  const onclick = () => post("sample", { size: size.value }).then(redraw, (error) => notify(error.message));
  return h("div.actions", size, h("button", { onclick }, "Draw a new sample"));
}

function decision({ review_id, verdict, subject, relation, object, fact_id }) {
  const words = `${subject} · ${relation} · ${object}`;
  return h(
    "div.decision",
    h(`span.tag.${verdict}`, verdict),
    fact_id ? h("a", { href: route("fact", { id: fact_id }) }, words) : h("s", { title: "No text says it now" }, words),
    h("button", { onclick: () => decide(review_id) }, "Undo"),
  );
}

export async function reviewPage() {
  const skipped = new Set();
  let latest;

  async function question({ estimate, undecided }) {
    if (!estimate) return empty("Draw a sample. Judging it tells you how many of the KB's facts are right.");
    const id = undecided.find((id) => !skipped.has(id));
    if (!id) return empty("That was the last fact of the sample.");
    const fact = factCard(await get("fact", { id }), { shade: true, heading: "Does the text state this?" });
    const onclick = () => redraw(skipped.add(id));
    fact.querySelector(".verdicts").after(h("button", { onclick, "data-key": "s" }, "Skip ", h("kbd", "s")));
    return fact;
  }

  async function redraw() {
    const review = await get("review");
    latest = review.decisions[0];
    const waiting = !state.is_applied && !state.is_applying;
    page.replaceChildren(
      h("h1", "Review"),
      h(
        "div.entity",
        h(
          "div.stack",
          await question(review),
          waiting && h("p.about", "Some decisions are not in the tables yet. The next decision or update takes them in."),
          latest && card("Latest decisions", review.decisions.map(decision)),
        ),
        h("aside", card("Precision", review.estimate && precision(review.estimate), drawing(redraw))),
      ),
    );
    page.querySelector(".stop")?.focus({ preventScroll: true });
  }

  const page = h("div.stack", { ondecided: redraw, onundo: () => latest && decide(latest.review_id) });
  document.title = "Review";
  await redraw();
  return page;
}
