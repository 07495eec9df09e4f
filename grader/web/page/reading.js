// Lessons, tasks and hints, from the workbook's Markdown.

import { load } from "./server.js";

const BOOK = new URL("book/", document.baseURI);

/**
 * GitHub's anchor for a heading.
 * @param {string} heading
 */
export const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/**
 * @param {string} markdown
 * @param {string} page where it stands, for its links and pictures
 */
export function rendered(markdown, page) {
  // A template fetches and runs nothing, and the server's policy keeps any script from running afterwards.
  const { content } = Object.assign(make("template"), {
    innerHTML: marked.parse(markdown, { headerIds: false, mangle: false }),
  });
  for (const unwanted of content.querySelectorAll("script, meta, style, link, iframe, object, form")) unwanted.remove();
  for (const named of content.querySelectorAll("[id], [name]"))
    for (const attribute of ["id", "name"]) named.removeAttribute(attribute);
  for (const heading of content.querySelectorAll("h1, h2, h3"))
    heading.setAttribute("data-anchor", anchorOf(heading.textContent ?? ""));
  for (const picture of content.querySelectorAll("img"))
    picture.src = new URL(picture.getAttribute("src") ?? "", new URL(page, BOOK)).href;
  for (const link of content.querySelectorAll("a")) {
    const address = new URL(link.getAttribute("href") ?? "", new URL(page, BOOK));
    const inBook = address.href.startsWith(BOOK.href) ? address.href.slice(BOOK.href.length) : null;
    Object.assign(link, { href: address.href, target: "_blank", rel: "noreferrer" });
    if (inBook !== null && !/^(chapters|docs)\//.test(inBook)) link.replaceWith(...link.childNodes);
    else if (inBook !== null && address.pathname.endsWith(".md")) link.dataset.page = inBook;
  }
  return content;
}

/**
 * A task's hints are left out, since the page gives them one at a time.
 * @param {HTMLElement} panel
 * @param {string} address a page, and perhaps an anchor
 */
export async function read(panel, address) {
  const [page, anchor] = address.split("#");
  const markdown = await (await load(`book/${page}`)).text();
  panel.replaceChildren(rendered(markdown.replace(/^## Hints\n[\s\S]*?(?=^## |(?![\s\S]))/m, ""), page));
  panel.scrollTop = 0;
  if (!anchor) return;
  await Promise.allSettled([...panel.querySelectorAll("img")].map((picture) => picture.decode()));
  panel.querySelector(`[data-anchor="${CSS.escape(decodeURIComponent(anchor))}"]`)?.scrollIntoView();
}
