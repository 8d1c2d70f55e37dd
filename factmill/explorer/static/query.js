import { post } from "./api.js";
import { count, entityLink, h, route } from "./dom.js";

const drafts = {
  sql: `select subject, subject_id, object, confidence, fact_id
from facts
where relation = 'place of birth'
order by confidence desc`,
  sparql: `select ?person ?place ?born {
  [] rdfs:label ?person ; wdt:P19/rdfs:label ?place ; wdt:P569 ?born .
}`,
};
let language = "sql";

function cell(value, column) {
  if (typeof value === "number") return h("td.numeric", Number.isInteger(value) ? value : Number(value.toFixed(4)));
  if (typeof value !== "string") return h("td", value !== null && JSON.stringify(value));
  if (/fact_id$/.test(column)) return h("td", h("a", { href: route("fact", { id: value }) }, value));
  return h("td", /^(entity|subject|object)_id$/.test(column) ? entityLink(value, value) : h("div", value));
}

function table({ columns, rows }) {
  const head = h("thead", h("tr", columns.map((column) => h("th", column))));
  const body = h("tbody", rows.map((row) => h("tr", row.map((value, at) => cell(value, columns[at])))));
  return h("div.card.result", { tabindex: 0 }, h("table", head, body));
}

export function queryPage(params) {
  if (/^\w+$/.test(params.table ?? "")) [language, drafts.sql] = ["sql", `select * from ${params.table} limit 100`];
  const [status, result] = [h("span", { role: "status" }), h("div")];

  async function run() {
    const start = performance.now();
    status.textContent = language === "sql" ? "Running…" : "Running… The first SPARQL query loads the triples.";
    try {
      const { result: found } = await post("query", { language, query: box.value });
      const rows = `${found.more ? "The first " : ""}${count(found.rows.length, "row")}`;
      status.textContent = `${rows} in ${Math.round(performance.now() - start)} ms`;
      result.replaceChildren(table(found));
    } catch (error) {
      status.textContent = "";
      result.replaceChildren(h("p.error", error.message));
    }
  }

  function choose(chosen) {
    [language, box.value] = [chosen, drafts[chosen]];
    tabs.forEach((tab) => tab.setAttribute("aria-pressed", tab.value === chosen));
  }

  const box = h("textarea.stop", {
    ...{ rows: 7, spellcheck: "false", "aria-label": "Query" },
    oninput: () => (drafts[language] = box.value),
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(),
  });
  const tabs = Object.keys(drafts).map((value) => h("button", { value, onclick: () => choose(value) }, value.toUpperCase()));
  choose(language);
  if (params.table) run();
  document.title = "Query";
  return h(
    "div.stack",
    h("div.actions", h("h1", "Query"), h("div.tabs", tabs)),
    box,
    h("div.actions", h("button.primary", { onclick: run }, "Run"), h("span", h("kbd", "Ctrl"), " ", h("kbd", "Enter")), status),
    result,
  );
}
