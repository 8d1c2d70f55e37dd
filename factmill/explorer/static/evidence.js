// A document's text, with evidence, mentions and word importance as layers over it.

import { get } from "./api.js";
import { h, outsideLink } from "./dom.js";

const covering = (spans, at) => spans.find(([start, end]) => start <= at && at < end);

/** Cuts [start, end) where any of the spans begins or ends. */
function pieces(start, end, spans) {
  const inside = spans.flatMap((span) => span.slice(0, 2)).filter((at) => start < at && at < end);
  const cuts = [...new Set([start, ...inside, end])].sort((a, b) => a - b);
  return cuts.slice(1).map((cut, index) => [cuts[index], cut]);
}

function excerpt(doc, { start, text }, words) {
  const characters = Array.from(text); // Offsets count code points, and strings here do not.
  const end = start + characters.length;
  const slice = (from, to) => characters.slice(from - start, to - start).join("");
  const word = ([from, to]) => {
    const weight = covering(words, from)?.[2];
    return weight ? h("span.word", { "--weight": weight }, slice(from, to)) : slice(from, to);
  };
  const mention = ([from, to]) => {
    const side = ["subject", "object"].find((side) => covering(doc[side], from));
    return side ? h(`mark.${side}`, slice(from, to)) : pieces(from, to, words).map(word);
  };
  const sentence = ([from, to]) =>
    h(
      covering(doc.sentences, from) ? "span.cited" : "span.context",
      pieces(from, to, [...doc.subject, ...doc.object]).map(mention),
    );
  const more = () => h("span.context", " … ");
  const layers = pieces(start, end, doc.sentences).map(sentence);
  const isCut = layers.length > 1;
  return h("p", { dir: "auto" }, isCut && start > 0 && more(), layers, isCut && end < doc.length && more());
}

function source(doc) {
  const hasRevision = doc.wiki && doc.url && doc.revision;
  const url = hasRevision ? `${doc.url}${doc.url.includes("?") ? "&" : "?"}oldid=${doc.revision}` : doc.url;
  return [h("cite", doc.title), outsideLink(url, hasRevision ? `revision ${doc.revision}` : "source")];
}

export function quotation(fact, doc, { shade }) {
  const render = (words) => doc.excerpts.map((part) => excerpt(doc, part, words));
  const text = h("blockquote", render([]));
  const legend = h("span.legend", shade && "Asking the model what it looked at…");
  if (shade) {
    get("importance", { fact_id: fact.fact_id, doc_id: doc.doc_id }).then(
      ({ words }) => {
        text.replaceChildren(...render(words));
        legend.replaceChildren(...(words.length ? [h("i.ramp"), "what the model looked at"] : []));
      },
      (error) => legend.replaceChildren(`No shading: ${error.message}`),
    );
  }
  return h("figure.quotation", text, h("figcaption", source(doc), legend));
}
