import { get } from "./api.js";
import { card, count, empty, h, number, percent, route } from "./dom.js";
import { factRow } from "./fact.js";
import { state } from "./verdicts.js";

function histogram({ histogram: filled, bins }) {
  const facts = new Map(filled.map((row) => [row.bin, row.facts]));
  const tallest = Math.max(...facts.values());
  const first = Math.min(...facts.keys(), bins / 2);
  const bars = Array.from({ length: bins - first }, (_, index) => {
    const [bin, height] = [first + index, facts.get(first + index) ?? 0];
    const title = `${percent(bin / bins)} to ${percent((bin + 1) / bins)}: ${count(height, "fact")}`;
    const brief = height.toLocaleString("en", { notation: "compact" });
    return h("li", { title }, h("span", height > 0 && brief), h("i", { "--share": height / tallest }), h("small", percent(bin / bins)));
  });
  return h("ol.histogram", bars);
}

function relations(rows) {
  return rows.map(({ relation_id, relation, facts }) =>
    h(
      "a.bar",
      { href: route("facts", { relation_id }) },
      h("span", relation),
      h("i", { "--share": facts / rows[0].facts }),
      h("small", number(facts)),
    ),
  );
}

function lastUpdate({ changes, changed }) {
  if (!changed.length) return empty("No fact came, went or changed.");
  return [
    h("p.about", changes.map(({ change, facts }) => h(`span.tag.${change}`, `${number(facts)} ${change}`))),
    changed.map((fact) => factRow(fact)),
    h("a.more", { href: route("changes") }, "All changes"),
  ];
}

export async function overviewPage() {
  const kb = await get("overview");
  const links = { facts: route("facts"), conflicts: route("conflicts") };
  const tile = (table) =>
    h("a.card.tile", { href: links[table] ?? route("query", { table }) }, h("b", number(kb.counts[table] ?? 0)), table);
  const made = new Date(kb.created).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
  const chip = ({ entity_id: id, label, facts }) =>
    h("a.chip", { href: route("entity", { id }) }, label, h("small", number(facts)));
  document.title = state.name;
  return h(
    "div.stack",
    h("div.heading", h("h1", state.name), h("p.about", `Generation ${kb.generation}, made on ${made}`)),
    h("div.tiles", ["documents", "entities", "facts", "evidence", "conflicts", "skipped"].map(tile)),
    kb.entities.length > 0 && card("Start from the best connected", h("div.chips", kb.entities.map(chip))),
    kb.histogram.length > 0 &&
      h("div.pair", card("Facts by confidence", histogram(kb)), card("Commonest relations", relations(kb.relations))),
    card("What the last build or update changed", lastUpdate(kb)),
  );
}
