// Every node of a view is made here, and a string only ever becomes a text node.

/** The invisible characters that make a text read otherwise than it is stored. */
const bidiControls = /[\u202A-\u202E\u2066-\u2069]/g;

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child} child
 * @returns {E}
 */
function fill(element, attributes, child) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  if (Array.isArray(child)) for (const each of child) fill(element, {}, each);
  else if (child) element.append(typeof child === "string" ? child.replace(bidiControls, "") : child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {Attributes & {id: string}} attributes The id lets it keep the focus when the view is drawn again.
 * @param {() => void} press
 */
function button(label, attributes, press) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", press);
  return element;
}

/**
 * @param {"warn" | "danger" | "plain"} tone
 * @param {Child[]} children
 */
function notice(tone, ...children) {
  return html("p", { class: `notice ${tone}` }, children);
}

/**
 * A table that scrolls by itself where it is too wide, also from the keyboard.
 * @param {string} name
 * @param {Child[]} parts
 */
function scrollingTable(name, ...parts) {
  return html("div", { class: "scroll", role: "group", "aria-label": name, tabindex: 0 }, html("table", {}, parts));
}
