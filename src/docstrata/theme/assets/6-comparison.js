// A page compared with itself in another version, from the two built pages.

// Of a diagram's furniture, the table of transitions stays: it tells in words what the pictures differ in.
const NOT_COMPARED =
  "[data-chrome]:not(.diagram-facts), .diagram-facts > :not(:first-child), .diagram-facts p, .headerlink," +
  ".md-content__button, .md-source-file, .md-feedback, .md-tags, .linenos, script, style";

async function articleAt(href) {
  const response = await fetch(href);
  if (!response.ok) throw new Error(response.statusText);
  const article = find(ARTICLE, new DOMParser().parseFromString(await response.text(), "text/html"));
  for (const node of findAll(NOT_COMPARED, article)) node.remove();
  for (const name of ["href", "src"]) {
    for (const node of findAll(`[${name}]:not([${name}^="#"])`, article)) {
      const link = node.getAttribute(name);
      if (URL.canParse(link, response.url)) node.setAttribute(name, new URL(link, response.url));
    }
  }
  // The author's own marks would pass for changes.
  for (const node of findAll("ins, del", article)) {
    node.replaceWith(element(node.matches("ins") ? "u" : "s", {}, [...node.childNodes]));
  }
  for (const node of findAll(".mermaid, .arithmatex", article)) node.className = "";
  // A change must not hide in a tab that is not chosen.
  for (const set of findAll(".tabbed-alternate", article).reverse()) {
    const labels = findAll(":scope > .tabbed-labels > label", set);
    const tabs = findAll(":scope > .tabbed-content > .tabbed-block", set).map((tab, index) =>
      element(
        "div",
        { class: "ds-tab" },
        element("p", {}, element("strong", {}, labels[index]?.textContent)),
        [...tab.childNodes],
      ),
    );
    set.replaceWith(element("div", {}, tabs));
  }
  return article;
}

/** Where a link has kept its words but leads elsewhere, both targets are written out, and so compared. */
function showRetargetedLinks(articles) {
  const sides = articles.map((article) =>
    findAll("a[href]", article).map((link) => {
      const href = link.getAttribute("href");
      const isOurs = href.startsWith(docsRoot.href);
      return {
        link,
        words: link.textContent,
        target: isOurs ? href.slice(docsRoot.href.length).replace(/^[^/]*/, "") : href,
      };
    }),
  );
  const known = sides.map(
    (links) => new Set(links.flatMap(({ words, target }) => [words, `${words}\n${target}`])),
  );
  sides.forEach((links, side) => {
    for (const { link, words, target } of links) {
      const other = known[1 - side];
      if (words.trim() && other.has(words) && !other.has(`${words}\n${target}`)) {
        link.after(element("small", {}, ` (${decodePath(target)})`));
      }
    }
  });
}

/** The newer article with the changes marked, and the blocks that hold them. */
async function comparison(hrefs) {
  const [old, now] = await Promise.all(hrefs.map(articleAt));
  showRetargetedLinks([old, now]);
  markDifferences(old, now);
  const places = new Set();
  for (const mark of findAll("ins, del", now)) {
    const whole = mark.closest(".ds-added, .ds-removed");
    // Whole blocks in a row are one change.
    if (!whole?.previousElementSibling?.matches(".ds-added, .ds-removed")) {
      places.add(whole ?? mark.closest("tr") ?? mark.closest(BLOCK) ?? mark);
    }
    for (let fold = mark; (fold = fold.parentElement?.closest("details"));) fold.open = true;
  }
  for (const table of findAll("table:not([class]), table.ds-added, table.ds-removed", now)) {
    const frame = element("div", { class: `md-typeset__scrollwrap ${table.className}`, tabindex: "0" });
    table.removeAttribute("class");
    table.replaceWith(frame);
    frame.append(element("div", { class: "md-typeset__table" }, table));
  }
  return { body: element("div", { class: "ds-comparison" }, [...now.childNodes]), places: [...places] };
}

function comparisonBar(status, places, close) {
  let at = -1;
  const step = (by) => () => {
    at = (Math.max(at, -by) + by + places.length) % places.length;
    find(".ds-current")?.classList.remove("ds-current");
    places[at].classList.add("ds-current");
    places[at].scrollIntoView({ block: places[at].offsetHeight > innerHeight / 2 ? "start" : "center" });
  };
  const button = (label, onclick, sign) =>
    element("button", { onclick, "aria-label": label, title: label }, sign ?? label);
  return element(
    "div",
    { class: "ds-comparison-bar", "data-chrome": "" },
    element("p", { role: "status" }, status),
    places.length && [
      button(say("Previous change"), step(-1), "↑"),
      button(say("Next change"), step(1), "↓"),
    ],
    button(say("Close"), close),
  );
}

/** The list of versions to compare with. `choose` takes a version's name, or nothing to show the page again. */
function comparisonPicker(here) {
  const { version, versions, page, url } = here;
  const label = say("Compare with…");
  const picker = element("select", { "aria-label": label }, new Option(label, ""));
  for (const other of versions.shown) {
    const copy = page?.copyIn(other, url);
    if (other === version || (page && !copy && here.isBuilt(other))) continue;
    const isSame = copy && copy.mark === page.copyIn(version, url).mark;
    const text = say("Compare with {0}", other.title);
    picker.append(new Option(isSame ? `${text} (${say("same")})` : text, other.name));
  }
  const line = find(".ds-line");
  let original,
    turn = 0;

  function show(...nodes) {
    const range = new Range();
    range.selectNodeContents(line.parentElement);
    range.setStartAfter(line);
    const taken = range.extractContents();
    original ??= [...taken.childNodes];
    line.after(...nodes);
  }

  picker.choose = async (name) => {
    const [other, mine] = [versions.named(name), ++turn];
    picker.value = other?.name ?? "";
    setQuery("compare", other?.name);
    if (!other) return original && show(...original);
    const close = () => picker.choose("").then(() => picker.focus());
    const theirs = await here.counterpartIn(other);
    const sides = [
      [other, theirs.url],
      [version, url],
    ].sort((a, b) => b[0].index - a[0].index);
    const isThere = theirs.state !== "missing" && (theirs.state || plain(theirs.url) || !plain(url));
    const result = isThere && (await comparison(sides.map((side) => urlIn(...side))).catch(() => null));
    if (mine !== turn) return;
    if (!result) {
      const why = isThere ? "The page of {0} could not be loaded." : "This page is not in {0}.";
      show();
      return line.after(comparisonBar(say(why, other.title), [], close), ...original);
    }
    const titles = sides.map(([{ title }], index) =>
      element("span", { class: index ? "ds-new" : "ds-old" }, title),
    );
    const count = result.places.length;
    const status = count
      ? [
          ...phrase("From {0} to {1}", ...titles),
          " · ",
          say(count === 1 ? "1 change" : "{0} changes", `${count}`),
        ]
      : phrase("The text is the same in {0} and {1}.", ...titles);
    show(comparisonBar(status, result.places, close), result.body);
  };
  picker.onchange = () => picker.choose(picker.value);
  return picker;
}
