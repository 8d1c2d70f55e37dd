// Elements are made here and nowhere else, and strings only ever become text nodes.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** h("p.note.small", {title: "…"}, "text", element, [more]); the attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, rest);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const route = (page, params = {}) => `#/${page}?${new URLSearchParams(params)}`;
export const entityLink = (id, label) => h("a", { href: route("entity", { id }) }, label);

/** Addresses come from the user's documents, so only the web's become links. */
export function outsideLink(url, label) {
  return /^https?:\/\//i.test(url ?? "") && h("a.outside", { href: url, target: "_blank", rel: "noreferrer" }, label);
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const empty = (text) => h("p.empty", text);

export function card(title, ...content) {
  return h("section.card", h("h2", title), content);
}

export function pager(page, params, shown, pageSize) {
  const at = Number(params.page ?? 0);
  const link = (to, label) => h("a.button", { href: route(page, { ...params, page: to }) }, label);
  return h("div.pager", at > 0 && link(at - 1, "← Previous"), shown === pageSize && link(at + 1, "Next →"));
}

export function notify(text) {
  document.getElementById("notice").textContent = text ?? "";
}
