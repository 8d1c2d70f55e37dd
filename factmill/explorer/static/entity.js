import { get } from "./api.js";
import { card, empty, h, number, outsideLink, route } from "./dom.js";
import { factRow } from "./fact.js";
import { graph } from "./graph.js";

function byRelation(facts, own, other) {
  return [...Map.groupBy(facts, (fact) => fact.relation_id).values()].map((group) => {
    const [{ relation, relation_id, total, [`${own}_id`]: id }] = group;
    const all = route("facts", { [`${own}_id`]: id, relation_id });
    return h(
      "div.group",
      h("h3", relation),
      h(
        "div",
        group.map((fact) => factRow(fact, [other])),
        total > group.length && h("a.more", { href: all }, `All ${number(total)}`),
      ),
    );
  });
}

function heading({ label, type, qid, url, summary, aliases }) {
  const others = aliases.map(({ alias }) => alias).filter((alias) => alias !== label.toLowerCase());
  return h(
    "div.heading",
    h("h1", { dir: "auto" }, label),
    h(
      "p.about",
      type && h("span.tag.plain", type),
      outsideLink(url, /^https?:\/\/[^/]*\.wikipedia\.org\//.test(url) ? "Wikipedia" : "Source"),
      qid && outsideLink(`https://www.wikidata.org/wiki/${qid}`, `Wikidata ${qid}`),
      others.length > 0 && h("span", `also: ${others.join(" · ")}`),
    ),
    summary && h("p.summary", { dir: "auto" }, summary),
  );
}

export async function entityPage({ id }) {
  const entity = await get("entity", { id });
  const { label, outgoing, incoming, lost } = entity;
  const neighbours = graph(entity);
  document.title = label;
  return h(
    "div",
    heading(entity),
    h(
      "div.entity",
      h(
        "div.stack",
        outgoing.length > 0 && card("Facts", byRelation(outgoing, "subject", "object")),
        incoming.length > 0 && card(`Facts that point to ${label}`, byRelation(incoming, "object", "subject")),
        lost.length > 0 && card("Set aside", lost.map((fact) => factRow(fact, ["relation", "object"]))),
        outgoing.length + incoming.length + lost.length === 0 && empty("The texts name it, but state no fact about it."),
      ),
      neighbours && h("aside", card("Neighbours", neighbours)),
    ),
  );
}
