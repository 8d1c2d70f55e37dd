// An entity's neighbours, in two arcs, so that no two labels can collide.

import { route, svg } from "./dom.js";

const [WIDTH, ROW, MOST, LONGEST] = [420, 50, 12, 20];

const shorten = (text) => {
  const characters = Array.from(text);
  return characters.length > LONGEST ? `${characters.slice(0, LONGEST - 1).join("")}…` : text;
};

/** Each relation's best neighbour first, then each one's second best, and so on. */
function neighbours({ entity_id, outgoing, incoming }) {
  const seen = new Map();
  const turn = (key) => seen.set(key, (seen.get(key) ?? 0) + 1).get(key);
  const link = (side) => (fact) => ({
    ...{ id: fact[`${side}_id`], label: fact[side], relation: fact.relation, side },
    order: turn(side + fact.relation_id) + (side === "subject") * 1.5 - fact.confidence / 4,
  });
  return [...outgoing.map(link("object")), ...incoming.map(link("subject"))]
    .filter(({ id }) => id !== entity_id && !/^(date|number):/.test(id))
    .sort((a, b) => a.order - b.order)
    .filter(({ id }) => turn(id) === 1)
    .slice(0, MOST);
}

function spoke({ id, label, relation, side }, index, total) {
  const direction = index % 2 ? -1 : 1;
  const inArc = direction > 0 ? Math.ceil(total / 2) : Math.floor(total / 2);
  const y = (Math.floor(index / 2) - (inArc - 1) / 2) * ROW;
  const x = direction * (62 - y ** 2 / 700);
  const text = { x: x + direction * 12, "text-anchor": direction > 0 ? "start" : "end" };
  return svg(
    "a",
    { href: route("entity", { id }), class: side },
    svg("title", {}, `${label} (${relation})`),
    svg("path", { d: `M0 0C${x / 2} 0 ${x / 3} ${y} ${x} ${y}` }),
    svg("circle", { cx: x, cy: y, r: 5.5 }),
    svg("text", { ...text, y: y - 1 }, shorten(label)),
    svg("text", { ...text, y: y + 13, class: "relation" }, shorten(side === "subject" ? `← ${relation}` : relation)),
  );
}

export function graph(entity) {
  const around = neighbours(entity);
  if (!around.length) return null;
  const height = Math.ceil(around.length / 2) * ROW + 10;
  return svg(
    "svg",
    { class: "graph", viewBox: `${-WIDTH / 2} ${-height / 2} ${WIDTH} ${height}` },
    around.map((neighbour, index) => spoke(neighbour, index, around.length)),
    svg("circle", { class: "centre", r: 11 }, svg("title", {}, entity.label)),
  );
}
