// What the search modules, the page and the worker pass to each other.

/** A page's top, or a heading with the text below it. All its texts are plain. */
export interface Section {
  /** Its URL, from the version's folder. */
  location: string;
  title: string;
  /** The title of the page that it is on. A page's top has none. */
  page: string;
  boost?: number;
  tags?: string;
  text?: string;
  /** The names of the versions that have it. Only `headings.json` tells. */
  versions?: string[];
}

/** A version's `search/search_index.json`. */
export interface SearchIndex {
  config?: { separator?: string; pipeline?: string[] };
  docs: { location: string; title: string; text?: string; boost?: number; tags?: string[] }[];
}

/** `_history/headings.json`. A run is the first and the last of some positions in `versions`. */
export interface Headings {
  format: number;
  versions: string[];
  pages: [
    url: string,
    title: string,
    [anchor: string, heading: string, runs: [number, number][]][],
    boost?: number,
  ][];
}

export interface Query {
  text: string;
  /** All its words, as typed. */
  words: string[];
  /** The words that a result must have. */
  keywords: string[];
  /** The keywords as the index has them. */
  terms: string[];
  squashed: string;
  /** Matches its words in their order. */
  phrase: RegExp;
}

/** What a heading defines, squashed: its whole title, the name that it starts with, and that name's last parts. */
export interface Names {
  title: string;
  name?: string;
  endings: string[];
}

export interface Match {
  section: Section;
  score: number;
  /** The terms of the index by which it was found. */
  terms: string[];
  /** One of `FIT`, where it was found by its heading. */
  fit?: number;
  /** The words of the query that it lacks. */
  missing?: string[];
}

export interface Result extends Match {
  /** One of `WAY`. */
  way: number;
}

/** A result as the page shows it. In `title` and `text`, every second piece is to be marked. */
export interface Description {
  location: string;
  page: string;
  tags?: string;
  title: string[];
  text: string[];
  words: string[];
  missing: string[];
}

/** Something that only other versions have a section on. */
export interface Elsewhere {
  subject: string;
  /** Its location in each version that has it. */
  places: Map<string, string>;
  /** Whether the text of the reader's version has it. */
  isMentioned: boolean;
}

/** The page's one message that lets the worker start loading. */
export interface Setup {
  headingsUrl: string;
  textUrl: string;
  /** The names of the versions to search, each with the start of its locations. */
  folders: Map<string, string>;
  /** The names of the versions that may be offered besides. */
  others: string[];
}

export interface Request {
  text: string;
  limit: number;
}

export interface Answer extends Request {
  /** Only the headings are searched until this is "complete". */
  state: "loading" | "complete" | "failed";
  results: Description[];
  hasMore: boolean;
  /** Whether the text, once loaded, will leave the first result in its place. */
  isFirstCertain: boolean;
  /** The letters that complete the last word typed. */
  completion: string;
  elsewhere: Elsewhere | null;
}
