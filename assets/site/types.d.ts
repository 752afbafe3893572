// What the page's scripts get from the export, and from the program.

/** The page's `#site` element. `Site` in src/publish/site.rs has the rest. */
interface Site {
  /** A checksum of all that the page loads. It ends their addresses, so that no cache mixes two exports. */
  version: string;
  is_course: boolean;
}

type VideoShape = [width: number, height: number, fps: number, bitrate: number];

interface Packet {
  bytes: Uint8Array;
  isKeyframe: boolean;
}

/** assets/services.js */
interface Services {
  /** The files of all sketches, as they were stored when the page opened. */
  sketchFiles: Map<string, Uint8Array>;
  /** Writes or removes a file. If another tab has stored something else than `expected`, that is returned and stays. */
  storeFile(path: string, bytes?: Uint8Array, expected?: Uint8Array): Promise<Uint8Array | undefined>;
  loadFigure(key: string): Promise<Uint8Array>;
  /** An SVG is drawn at `scale` times its size, and nothing wider than `mostWidth`. */
  rasterize(
    bytes: Uint8Array<ArrayBuffer>,
    isSvg: boolean,
    scale: number,
    mostWidth: number,
  ): Promise<{ natural: number[]; size: number[]; rgba: Uint8ClampedArray }>;
  canEncode(...video: VideoShape): Promise<boolean>;
  startEncoder(...arguments_: [...VideoShape, wake: () => void]): {
    queued(): number;
    hasFailed(): boolean;
    /** The planes are I420. */
    add(planes: Uint8Array, isKeyframe: boolean): void;
    finish(): Promise<Packet[]>;
    close(): void;
  };
}

/** What the program may ask of the page: `WebPage` in src/web/page.rs. */
interface Page extends Services {
  /** These two are JSON. */
  site: string;
  lessons: string;
  isEmbedded: boolean;
  startWorker(exhausting: Uint32Array): Worker;
  /** A canvas that fills the page, in place of any earlier one. */
  newCanvas(): HTMLCanvasElement;
  /** Moves a picture, bottom row first, into a canvas over the program's. Its place is in the screen's pixels. */
  showPreview(picture: ImageBitmap, x: number, y: number, width: number, height: number): HTMLCanvasElement;
  hidePreview(): void;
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
  EngineWorker: new (exhausting: Uint32Array) => { step(request?: Uint8Array): boolean };
}

/** assets/player.js */
declare function playerBindings(): Player;
/** assets/player-inline.js: the module, gzipped and then in Base64. */
declare const playerBytes: string;
/** assets/lessons.js */
declare const lessonFiles: string;
/** assets/figures.js: each file in Base64, by its key. */
declare const figureFiles: Record<string, string>;
