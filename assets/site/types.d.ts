// What the page's scripts get from the export, and from the program.

/** The page's `#site` element. `Site` in src/publish/site.rs has the rest. */
interface Site {
  /** A checksum of all that the page loads. It ends their addresses, so that no cache mixes two exports. */
  version: string;
  is_course: boolean;
}

/** What the program may ask of the page: `Page` in src/web/page.rs. */
interface Page {
  /** These two are JSON. */
  site: string;
  lessons: string;
  isEmbedded: boolean;
  startWorker(exhausting: Uint32Array): Worker;
  /** A canvas that fills the page, in place of any earlier one. */
  newCanvas(): HTMLCanvasElement;
  /** What follows the `#`, decoded. */
  address(): string;
  /** A new place gets an entry in the history. */
  setAddress(address: string, isNewPlace: boolean): void;
  /** Sets the tab's title, and gives a screen reader the code's errors or its grade. */
  say(title: string, remarks: string): void;
  /** For pages that have no `navigator.clipboard`. */
  copy(text: string): void;
  readArticle(): void;
  /** Takes the poster away. */
  reveal(): void;
  /** Starts over or, if that is of no use, goes to the article. */
  fail(reason: string): void;
}

/** The exports of src/web. */
interface Player {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
  start(page: Page): Promise<void>;
  EngineWorker: new (exhausting: Uint32Array) => { step(order?: Uint8Array): boolean };
}

/** assets/player.js */
declare function playerBindings(): Player;
/** assets/player-inline.js: the module, gzipped and then in Base64. */
declare const playerBytes: string;
/** assets/lessons.js */
declare const lessonFiles: string;
