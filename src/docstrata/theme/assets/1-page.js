// What all the scripts share: the page's place in the site, its words, and small DOM helpers.

const configTag = document.getElementById("ds-config");
const config = JSON.parse(configTag.textContent);
const translations = JSON.parse(document.getElementById("ds-words")?.textContent ?? "{}");
const material = JSON.parse(document.getElementById("__config").textContent);
const ARTICLE = ".md-main article";
const HEADINGS = `${ARTICLE} :is(h2, h3, h4, h5, h6)[id]`;
const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const ownRoot = new URL(configTag.dataset.root, location);
const languages = findAll(".ds-languages a").map((link) => ({
  link,
  root: new URL(link.dataset.folder, ownRoot),
}));
// A host has one 404 page, which also stands in for the pages of the translations.
const siteRoot =
  languages
    .map(({ root }) => root)
    .find((root) => root.href.length > ownRoot.href.length && pathBelow(root) !== null) ?? ownRoot;
const docsRoot = new URL(encodePath(config.prefix), siteRoot);

/** Runs for the first page, and for each that Material's instant navigation loads. */
function onPage(action) {
  if (window.document$) window.document$.subscribe(() => action());
  else action();
}

/** Strings among the children become text, never markup. */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value || value === "") node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** Keeps a plain click from the browser and from Material. With a key held it is theirs, for a new tab. */
function takeClick(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return false;
  event.preventDefault();
  event.stopPropagation();
  return true;
}

/** The translation, with the values (text or elements) in the places of {0} and {1}. */
function phrase(english, ...values) {
  const pieces = (translations[english] ?? english).split(/\{(\d)\}/);
  return pieces.map((piece, index) => (index % 2 ? values[piece] : piece));
}

const say = (...parts) => phrase(...parts).join("");

function encodePath(path) {
  return path.split("/").map(encodeURIComponent).join("/");
}

function decodePath(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Hosts differ in whether they show `.html` and a closing slash. */
const plain = (url) => url.replace(/(^|\/)index\.html$|\.html$/, "").replace(/\/+$/, "");

/** The path below a folder of the site, or null. */
function pathBelow(folder, pathname = location.pathname) {
  const [start, path] = [folder.pathname, pathname].map(decodePath);
  return (path + "/").startsWith(start) ? path.slice(start.length) : null;
}

/** A path below the prefix as a version's folder and the URL within it. */
function splitVersion(path) {
  const [folder, ...rest] = path.split("/");
  return [folder, rest.join("/")];
}

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The share of their members that two sets have in common. */
function overlap(one, other) {
  let shared = 0;
  for (const member of one) shared += other.has(member);
  return (2 * shared) / (one.size + other.size || 1);
}

/** From 0 to 1, by pairs of letters, so that a typo costs little. */
function likeness(...texts) {
  const pairs = (word) => [...word].map((_, index) => ` ${word}`.slice(index, index + 2));
  return overlap(...texts.map((text) => new Set(wordsOf(text).flatMap(pairs))));
}

function setQuery(name, value) {
  const url = new URL(location);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  history.replaceState(history.state, "", url);
}
