// What Material and the libraries that a page may load leave on `window`.

interface Window {
  document$?: { subscribe(action: () => void): void };
  mermaid: { initialize(options: object): unknown; render(...diagram: unknown[]): Promise<unknown> };
  MathJax?: { options?: object; typesetPromise?(): Promise<void> };
  katex?: object;
}

declare function __md_get(key: string): unknown;
declare function __md_set(key: string, value: unknown): void;
