// Marks in a newer article what differs from an older one: blocks are paired first, then their words.

const MOST_EDITS = 2000;
const MOST_PAIRS = 120;
const BLOCK =
  "p,h1,h2,h3,h4,h5,h6,pre,div,ul,ol,li,dl,dt,dd,table,thead,tbody,tfoot,tr,td,th,caption,blockquote," +
  "details,summary,figure,figcaption,section,aside,hr,center";
const HOLDS_WORDS = "p,h1,h2,h3,h4,h5,h6,pre,summary,dt,.ds-run";
// Scripts that are written without spaces are compared by the character.
const TOKEN = /(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])[\p{L}\p{N}\p{M}_])+|[^\S\n]+|[^]/gu;
const IMAGE = "\ufffc";

/** The stretches [from, to, from, to] in which two lists differ, by Myers' algorithm. */
function differences(old, now) {
  const trail = [];
  const before = (row, k) => row[(k + row.length - 1) / 2] ?? -1;
  const comesDown = (row, k) => before(row, k - 1) < before(row, k + 1);
  for (let edits = 0, row = []; edits <= MOST_EDITS; edits++) {
    const last = row;
    trail.push((row = new Int32Array(edits + 1)));
    for (let k = -edits; k <= edits; k += 2) {
      let x = !edits ? 0 : comesDown(last, k) ? before(last, k + 1) : before(last, k - 1) + 1;
      while (x < old.length && x - k < now.length && old[x] === now[x - k]) x++;
      row[(k + edits) / 2] = x;
      if (x < old.length || x - k < now.length) continue;
      const found = [];
      for (const earlier of trail.reverse().slice(1)) {
        const down = comesDown(earlier, k);
        k += down ? 1 : -1;
        const from = before(earlier, k);
        const stretch = [from, from + !down, from - k, from - k + down];
        const next = found.at(-1);
        if (next?.[0] === stretch[1] && next[2] === stretch[3]) [next[0], , next[2]] = stretch;
        else found.push(stretch);
      }
      return found.reverse();
    }
  }
  return [[0, old.length, 0, now.length]];
}

/** An element's text, in which each image is one character, and the nodes that it comes from. */
function contentOf(node) {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  const content = { text: "", atoms: [], images: new Map() };
  for (let atom; (atom = walker.nextNode());) {
    if (atom.nodeName === "IMG") content.images.set(content.text.length, atom);
    else if (!atom.data) continue;
    content.atoms.push({ atom, start: content.text.length });
    content.text += atom.data ?? IMAGE;
  }
  return content;
}

const imageName = (image) => (image.getAttribute("src") ?? "").split("/").pop();

function tokensOf({ text, images }, pattern, from = 0, to = text.length) {
  return [...text.slice(from, to).matchAll(pattern)].map(({ 0: word, index }) => {
    const start = from + index;
    return {
      key: word === IMAGE && images.has(start) ? imageName(images.get(start)) : word,
      start,
      end: start + word.length,
    };
  });
}

/** Where two lists of tokens differ, as offsets in the texts. An empty list stands at `origins`. */
function editsBetween(lists, origins) {
  const keys = lists.map((tokens) => tokens.map((token) => token.key));
  return differences(...keys).map((stretch) =>
    lists.flatMap((tokens, side) => {
      const [from, to] = stretch.slice(side * 2);
      const start = tokens[from]?.start ?? tokens.at(-1)?.end ?? origins[side];
      return [start, to > from ? tokens[to - 1].end : start];
    }),
  );
}

function wordEdits(old, now, isCode) {
  if (!isCode)
    return editsBetween(
      [old, now].map((c) => tokensOf(c, TOKEN).filter((t) => t.key.trim())),
      [0, 0],
    );
  // By line first, so that a new line is not pieced together from the brackets of its neighbours.
  return editsBetween(
    [old, now].map((content) => tokensOf(content, /[^\n]*\n|[^\n]+/g)),
    [0, 0],
  ).flatMap((lines) => {
    const [a, b, c, d] = lines;
    const words = editsBetween([tokensOf(old, TOKEN, a, b), tokensOf(now, TOKEN, c, d)], [a, c]);
    const changed = words.reduce((sum, edit) => sum + edit[1] - edit[0] + edit[3] - edit[2], 0);
    return changed > 0.6 * (b - a + d - c) ? [lines] : words;
  });
}

function wrap(node, tag) {
  const mark = element(tag, {});
  node.replaceWith(mark);
  mark.append(node);
  return mark;
}

function markWords(oldNode, newNode) {
  if (!contentOf(newNode).text) newNode.append(" ");
  const [old, now] = [oldNode, newNode].map(contentOf);
  const isCode = newNode.matches("pre");
  let at = now.atoms.length - 1;
  // From the end, as cutting a text node leaves its start in place.
  for (const [oldFrom, oldTo, from, to] of wordEdits(old, now, isCode).reverse()) {
    const pieces = tokensOf(old, /[^\ufffc]+|\ufffc/g, oldFrom, oldTo).map(
      ({ key, start }) => old.images.get(start) ?? key,
    );
    const gone = pieces.length ? [element("del", { class: !isCode && "ds-words" }, pieces)] : [];
    for (; ; at--) {
      const { atom, start } = now.atoms[at];
      const isText = atom.nodeName !== "IMG";
      const [first, last] = [from, to].map((end) =>
        Math.min(Math.max(end - start, 0), isText ? atom.length : 1),
      );
      let added;
      if (first < last) {
        if (isText) atom.splitText(last);
        added = wrap(isText ? atom.splitText(first) : atom, "ins");
      }
      if (start > from) continue;
      if (isText && !added) atom.splitText(first);
      if (isText || first) atom.after(...gone);
      else (added ?? atom).before(...gone);
      break;
    }
  }
}

function markWhole(node, tag) {
  node.classList.add(tag === "ins" ? "ds-added" : "ds-removed");
  for (const { atom } of contentOf(node).atoms) if (atom.data?.trim() !== "") wrap(atom, tag);
  if (tag === "del") for (const part of [node, ...findAll("[id]", node)]) part.removeAttribute("id");
  return node;
}

/** An element's blocks. Loose text between them is gathered into blocks of its own. */
function blocksOf(parent) {
  let run;
  for (const node of [...parent.childNodes]) {
    if (node.matches?.(BLOCK)) run = null;
    else if (
      run ||
      node.nodeType === Node.ELEMENT_NODE ||
      (node.nodeType === Node.TEXT_NODE && node.data.trim())
    ) {
      run ??= parent.insertBefore(element("span", { class: "ds-run" }), node);
      run.append(node);
    }
  }
  return [...parent.children].map((node) => {
    const kind = node.matches("p, .ds-run") ? "P" : node.tagName.replace(/\d/, "");
    const content = contentOf(node);
    const text = content.text + [...content.images.values()].map(imageName);
    const keepsSpaces = node.matches("pre") || find("pre", node);
    return { node, kind, text, key: kind + (keepsSpaces ? text : text.replace(/\s+/g, " ").trim()) };
  });
}

/** The blocks of two lists in reading order, as [old, new], with those that are alike side by side. */
function pairBlocks(olds, news) {
  if (olds.length > MOST_PAIRS || news.length > MOST_PAIRS) {
    const [a, b] = [olds.length >> 1, news.length >> 1];
    return [...pairBlocks(olds.slice(0, a), news.slice(0, b)), ...pairBlocks(olds.slice(a), news.slice(b))];
  }
  const isOnlyPair = olds.length === 1 && news.length === 1;
  for (const block of [...olds, ...news])
    block.words = new Set(
      block.text
        .toLowerCase()
        .match(TOKEN)
        ?.filter((t) => /[\p{L}\p{N}]/u.test(t)),
    );
  const best = Array.from({ length: olds.length + 1 }, () => new Float64Array(news.length + 1));
  for (let i = olds.length; i--;) {
    for (let j = news.length; j--;) {
      const score = olds[i].kind === news[j].kind ? overlap(olds[i].words, news[j].words) + isOnlyPair : 0;
      best[i][j] = Math.max(best[i + 1][j], best[i][j + 1], score > 0.3 ? score + best[i + 1][j + 1] : 0);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < olds.length || j < news.length;) {
    if (best[i + 1]?.[j] === best[i][j]) pairs.push([olds[i++]]);
    else if (best[i][j + 1] === best[i][j]) pairs.push([null, news[j++]]);
    else pairs.push([olds[i++], news[j++]]);
  }
  return pairs;
}

function markDifferences(old, now) {
  if (now.matches(HOLDS_WORDS)) return markWords(old, now);
  const [olds, news] = [old, now].map(blocksOf);
  if (now.matches("tr") && olds.length === news.length) {
    return olds.forEach((cell, index) => markDifferences(cell.node, news[index].node));
  }
  for (const [a, b, c, d] of differences(...[olds, news].map((blocks) => blocks.map(({ key }) => key)))) {
    let next = c;
    for (const [before, after] of pairBlocks(olds.slice(a, b), news.slice(c, d))) {
      if (!after) now.insertBefore(markWhole(before.node, "del"), news[next]?.node ?? null);
      else if (before) markDifferences(before.node, after.node);
      else markWhole(after.node, "ins");
      if (after) next++;
    }
  }
}
