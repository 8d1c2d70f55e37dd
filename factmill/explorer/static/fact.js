// A fact as a row that opens onto its evidence, and as a card that shows it at once.

import { get } from "./api.js";
import { count, entityLink, h, percent, route } from "./dom.js";
import { quotation } from "./evidence.js";
import { paint, verdictButtons } from "./verdicts.js";

export const REASONS = {
  single_valued: "Only one value can hold",
  exclusive: "The relations exclude each other",
  date_order: "The dates are out of order",
  cycle: "It would close a cycle",
  entity_type: "Wrong type of entity",
  self_relation: "Related to itself",
  rejected: "Rejected in review",
};

function triple(fact, parts) {
  const part = (name) =>
    name === "relation"
      ? h("span.relation", fact.relation)
      : h(`span.${name}`, entityLink(fact[`${name}_id`], fact[name]));
  return h("span.triple", parts.map(part));
}

function notes(fact) {
  const tag = (kind, text, title) => text && h(`span.tag.${kind}`, { title }, text);
  const reference = fact.reference_value && `The reference has ${fact.reference_value}`;
  const confidence = fact.confidence ?? fact.previous_confidence;
  return h(
    "span.notes",
    h("span.tag.verdict"),
    tag(fact.change, fact.change, fact.previous_confidence && `Was ${percent(fact.previous_confidence)}`),
    tag(fact.reference_status, fact.reference_status, reference ?? "Against the reference KB"),
    tag("plain", fact.derived_by, "Completed by this rule"),
    tag("plain", fact.support > 1 && count(fact.support, "text")),
    // Rounding would claim certainty.
    h("span.meter", { "--share": confidence, title: "Confidence" }, percent(Math.min(confidence, 0.99))),
  );
}

function grounds(fact, options) {
  const winner = fact.winner_fact_id && h("a", { href: route("fact", { id: fact.winner_fact_id }) }, "See what won");
  const unseen = fact.support - fact.documents.length;
  return [
    options.shade && fact.reason && h("p.reason", `Set aside. ${REASONS[fact.reason] ?? fact.reason}. `, winner),
    fact.documents.map((doc) => quotation(fact, doc, options)),
    h(
      "div.actions",
      verdictButtons(fact.fact_id),
      unseen > 0 && h("span", `and ${count(unseen, "more text")}`),
      h("a.id", { href: route("fact", { id: fact.fact_id }), title: "fact_id" }, fact.fact_id),
    ),
  ];
}

export function factRow(fact, parts = ["subject", "relation", "object"]) {
  const line = [triple(fact, parts), notes(fact)];
  if (fact.change === "removed") return h("div.fact.gone", h("div.line", line));
  const body = h("div.grounds");
  const ontoggle = async () => {
    if (!row.open || body.hasChildNodes()) return;
    try {
      body.replaceChildren(h("div", grounds(await get("fact", { id: fact.fact_id }), { shade: true })));
      paint(row);
    } catch (error) {
      body.replaceChildren(h("p.error", error.message));
    }
  };
  const row = h("details.fact", { "data-fact": fact.fact_id, ontoggle }, h("summary.line.stop", line), body);
  return paint(row);
}

export function factCard(fact, { shade, heading }) {
  const line = h("div.line", triple(fact, ["subject", "relation", "object"]), notes(fact));
  const attributes = { "data-fact": fact.fact_id, tabindex: 0 };
  return paint(h("article.card.fact.stop", attributes, heading && h("h2", heading), line, grounds(fact, { shade })));
}

export async function factPage({ id }) {
  const fact = await get("fact", { id });
  document.title = `${fact.subject}: ${fact.relation}`;
  return h("div.narrow", factCard(fact, { shade: true }));
}
