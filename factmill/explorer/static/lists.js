import { get } from "./api.js";
import { empty, h, number, pager, route } from "./dom.js";
import { REASONS, factCard, factRow } from "./fact.js";

async function list(page, params, title) {
  const { facts, page_size } = await get(page, params);
  document.title = title(facts[0] ?? {});
  return h(
    "div.stack",
    h("h1", document.title),
    facts.length ? h("section.card", facts.map((fact) => factRow(fact))) : empty("There are no more."),
    pager(page, params, facts.length, page_size),
  );
}

export function factsPage(params) {
  const fixed = ["subject", "relation", "object"].filter((part) => params[`${part}_id`]);
  return list("facts", params, (fact) => fixed.map((part) => fact[part]).join(" · ") || "Facts");
}

export const changesPage = (params) => list("changes", params, () => "What the last update changed");

function conflict([loser, winner]) {
  const reason = REASONS[loser.reason] ?? loser.reason;
  return h(
    "div.pair.conflict",
    winner ? factCard(winner, { heading: "Kept" }) : empty("It lost to no other fact."),
    factCard(loser, { heading: `Set aside: ${reason}` }),
  );
}

export async function conflictsPage(params) {
  const [{ pairs, page_size }, { reasons }] = await Promise.all([get("conflicts", params), get("overview")]);
  const filter = (label, reason, facts) =>
    h(
      "a.chip",
      { href: route("conflicts", reason ? { reason } : {}), "aria-current": reason === params.reason },
      label,
      h("small", number(facts)),
    );
  const total = reasons.reduce((sum, { facts }) => sum + facts, 0);
  document.title = "Conflicts";
  return h(
    "div.stack",
    h(
      "div.heading",
      h("h1", "Conflicts"),
      h("p.about", "Where two claims cannot both hold, the better supported one is kept. Your decision overrules that."),
    ),
    h(
      "div.chips",
      filter("All", undefined, total),
      reasons.map(({ reason, facts }) => filter(REASONS[reason] ?? reason, reason, facts)),
    ),
    pairs.length ? pairs.map(conflict) : empty("No candidate was set aside."),
    pager("conflicts", params, pairs.length, page_size),
  );
}
