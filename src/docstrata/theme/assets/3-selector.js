// The version selector, which keeps the page and the heading.

const FILTER_FROM = 12;
const STATES = { same: "same", differs: "differs", missing: "not in this version" };

/** The heading that the URL names while it is in view, else the one above what is in view. */
function headingInView() {
  const named = document.getElementById(decodePath(location.hash.slice(1)));
  const top = (node) => node.getBoundingClientRect().top;
  if (named && top(named) >= 0 && top(named) < innerHeight) return location.hash;
  const headings = findAll(HEADINGS).filter((heading) => heading.offsetParent);
  const above = headings.findLast((heading) => top(heading) < innerHeight / 5);
  return above && scrollY ? `#${encodeURIComponent(above.id)}` : "";
}

/** A link to this page in another version. Its target is worked out when `resolve` is first called. */
function switchLink(here, version, attributes, ...children) {
  const link = element("a", { ...attributes, href: urlIn(version) }, ...children);
  let pending, target;
  const aim = () => (link.href = target.href + (target.keepsHeading ? headingInView() : ""));
  link.resolve = async () => {
    target = await (pending ??= here.linkTo(version));
    aim();
    return target;
  };
  link.onfocus = link.onpointerenter = link.resolve;
  link.onclick = (event) => {
    if (target) aim();
    else if (takeClick(event)) link.resolve().then(() => location.assign(link.href));
  };
  return link;
}

function versionRow(here, version) {
  const tag = version.isLatest ? say("latest") : version.unreleased ? say("unreleased") : version.aliases[0];
  return switchLink(
    here,
    version,
    { class: "ds-row", "aria-current": version === here.version && "true" },
    element("span", { class: "ds-row__title" }, version.title),
    tag && element("span", { class: "ds-tag" }, tag),
  );
}

function mountSelector(here) {
  const menu = find(".ds-versions");
  const { all, latest } = here.versions;
  if (!menu || !all.length) return;
  const current = here.version ?? latest;
  if (current) find("summary span", menu).textContent = current.title;
  const rows = all.filter((v) => !v.hidden || v === here.version).map((v) => versionRow(here, v));
  const list = element("div", { class: "ds-versions__list" }, rows);

  // A version that mike published costs a request, so only the rows in sight are looked up.
  const sight = new IntersectionObserver((entries) =>
    entries.forEach(async ({ isIntersecting, target: row }) => {
      if (!isIntersecting) return;
      const { state } = await row.resolve();
      if (state && !row.dataset.state && !row.ariaCurrent) {
        row.append(element("span", { class: "ds-row__state" }, say(STATES[state])));
      }
      row.dataset.state = state;
    }),
  );
  rows.forEach((row) => sight.observe(row));

  const label = say("Find a version");
  const filter = element("input", { type: "search", placeholder: label, "aria-label": label });
  filter.oninput = () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const row of rows) row.hidden = !row.firstChild.textContent.toLowerCase().includes(wanted);
  };
  filter.onkeydown = ({ key }) => key === "Enter" && find("a:not([hidden])", list)?.click();
  find(".ds-panel", menu).replaceChildren(...(rows.length >= FILTER_FROM ? [filter] : []), list);
  menu.ontoggle = () => {
    const own = find("[aria-current]", list);
    if (own) list.scrollTop = own.offsetTop - list.offsetTop - list.clientHeight / 2;
  };
}

/** The header stays during instant navigation, so its links are aimed when they are used. */
function mountLanguages() {
  for (const { link, root } of languages) {
    link.onclick = link.onfocus = () => {
      link.href = new URL(`./${encodePath(pathBelow(siteRoot) ?? "")}${location.hash}`, root);
    };
  }
}
