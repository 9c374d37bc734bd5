// HTML from a note, cut down to structure and text.
import purify from "dompurify";
import { h, type ComponentChildren } from "preact";
import { Image, Link } from "./Links";
import { partKey } from "./parts";
import type { Stretch } from "./passage";
import { QUERY_LANGUAGE, QueryBlock } from "./QueryBlock";
import type { Place } from "./resolve";

const TAGS = `a abbr b bdi blockquote br caption cite code dd del details dfn div dl dt em
  figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q rp rt ruby s samp small
  span strong sub summary sup table tbody td tfoot th thead time tr u ul var wbr`.split(/\s+/);
const ATTRIBUTES = ["colspan", "rowspan", "dir", "lang", "start", "open", "title"];
const SECTIONS = ["article", "aside", "footer", "header", "main", "section", "center"];
const IN_PASSAGE = "data-passage";
const IS_QUERY = "data-query";

const POLICY = {
  ALLOWED_TAGS: [...TAGS, ...SECTIONS],
  ALLOWED_ATTR: [...ATTRIBUTES, "href", "src", "alt", IN_PASSAGE, IS_QUERY],
  // The schemes that `Link` and `Image` draw, and addresses without one.
  ALLOWED_URI_REGEXP: /^(?:(?:https?|mailto|tel|ibid):|[^a-z]|[a-z+.-]+(?:[^a-z+.:-]|$))/i,
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  RETURN_DOM_FRAGMENT: true as const,
};

/** Parses in a document that neither runs nor loads anything, and marks the passage's text. */
function parsed(html: string, passage?: Stretch): HTMLElement {
  const edge = crypto.randomUUID();
  const from = Math.max(0, passage?.from ?? 0);
  const parts = passage
    ? [html.slice(0, from), html.slice(from, passage.to), html.slice(passage.to)]
    : [html];
  const page = new DOMParser().parseFromString(parts.join(`<!--${edge}-->`), "text/html");
  const walker = page.createTreeWalker(page, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_COMMENT);
  const texts: Text[] = [];
  let edges = 0;
  while (passage && edges < 2 && walker.nextNode()) {
    const node = walker.currentNode;
    if (node instanceof Comment && node.data === edge) edges++;
    else if (node instanceof Text && edges === 1 && node.data.trim()) texts.push(node);
  }
  for (const text of edges === 2 ? texts : []) {
    const mark = page.createElement("mark");
    mark.setAttribute(IN_PASSAGE, "");
    text.replaceWith(mark);
    mark.append(text);
  }
  for (const unseen of page.body.querySelectorAll("nav, [hidden]")) unseen.remove();
  for (const code of page.body.querySelectorAll(`pre > code.language-${QUERY_LANGUAGE}`)) {
    code.parentElement?.setAttribute(IS_QUERY, "");
  }
  return page.body;
}

function convert(node: Node, place: Place, inner?: ComponentChildren): ComponentChildren {
  if (!(node instanceof Element)) return node.textContent;
  if (node.localName === "pre" && node.hasAttribute(IS_QUERY) && place.from && !place.docs) {
    return <QueryBlock vault={place.vault} query={node.textContent.trim()} />;
  }
  const tag = SECTIONS.includes(node.localName) ? "div" : node.localName;
  const value = (name: string) => node.getAttribute(name) ?? "";
  const children = [...[...node.childNodes].map((child) => convert(child, place)), inner];
  if (tag === "img") {
    const inLink = node.closest("a") !== null;
    return <Image place={place} src={value("src")} alt={value("alt")} inLink={inLink} />;
  }
  if (tag === "a") {
    return value("href") ? h(Link, { place, href: value("href"), children }) : children;
  }
  const props: Record<string, unknown> = {};
  for (const name of ATTRIBUTES) if (node.hasAttribute(name)) props[name] = value(name) || true;
  if (node.hasAttribute(IN_PASSAGE)) props.class = "passage";
  if (/^(p|h\d|ul|ol|blockquote)$/.test(tag) && !node.closest("[dir], :is(ul, ol, blockquote) *"))
    props.dir = "auto";
  if (/^h\d$/.test(tag)) props["data-part"] = partKey(node.textContent);
  if (tag === "pre") props.tabIndex = 0;
  const element = h(tag, props, children);
  return tag === "table" ? h("div", { class: "md-scroll", tabIndex: 0 }, element) : element;
}

/** `inner` goes at the end of the last element, for a tag that was left open around Markdown. */
export function safeHtml(html: string, place: Place, passage?: Stretch, inner?: ComponentChildren) {
  const clean = purify.sanitize(parsed(html, passage), POLICY);
  const open = clean?.lastElementChild;
  const nodes = [...(clean?.childNodes ?? [])].map((node) =>
    convert(node, place, node === open ? inner : undefined),
  );
  return open ? nodes : [...nodes, inner];
}
