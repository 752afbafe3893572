// Shows the addressed step as HTML at once, then loads the program and hands the page over to it.
// It is a classic script, since browsers load no modules from file://.

(() => {
  const root = document.documentElement;
  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const siteJson = byId("site").textContent ?? "";
  /** @type {Site} */
  const site = JSON.parse(siteJson);
  const sections = [...document.querySelectorAll("section")];
  const isServed = location.protocol !== "file:";
  const isEmbedded = /[?&]embed/.test(location.search);
  const address = () =>
    new URLSearchParams(`at=${location.hash.slice(1).replace(/[&+]/g, encodeURIComponent)}`).get("at") ?? "";

  /** The article that holds the addressed step. */
  function articleAddress() {
    const [lesson, step = ""] = location.hash.slice(1).split("/");
    const hasOwnPage = site.is_course && sections.some(({ id }) => id.startsWith(`${address().split("/")[0]}/`));
    return hasOwnPage ? `${lesson}/index.html?article#${step}` : `index.html?article${location.hash}`;
  }

  if (!root.classList.contains("loading")) {
    for (const card of document.querySelectorAll("a.card"))
      card.setAttribute("href", `${card.getAttribute("href")}?article`);
    if (!articleAddress().startsWith("index.html")) location.replace(articleAddress());
    return;
  }

  /** @type {HTMLElement | undefined} */
  let shown;

  /** @param {string} wanted A step, or a lesson for its first. */
  function show(wanted) {
    shown?.classList.remove("shown");
    shown = sections.find(({ id }) => id === wanted || id.startsWith(`${wanted}/`));
    if (!site.is_course && !wanted.includes("=")) shown ??= sections[0];
    shown?.classList.add("shown");
    root.classList.toggle("at-step", shown !== undefined || wanted.includes("="));
    document.querySelector(".read")?.setAttribute("href", articleAddress());
  }

  /** @type {KeyboardEvent[]} Keys for the program, pressed before it could take them. */
  const early = [];
  const loading = new AbortController();

  /** @param {KeyboardEvent} event */
  function keepKey(event) {
    if (isBrowsersKey(event) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const offset = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    // After any other key, the arrows may be meant for the editor or a slider.
    if (!offset || !shown || early.length > 0 || event.shiftKey || isEmbedded) return void early.push(event);
    location.hash = (sections[sections.indexOf(shown) + offset] ?? shown).id;
    show(address());
  }

  /**
   * Zoom, reload, tabs, history and the browser's other tools.
   * @param {KeyboardEvent} event
   */
  function isBrowsersKey({ key, ctrlKey, metaKey, altKey }) {
    const isMac = navigator.userAgent.includes("Mac");
    if (/^F(5|6|11|12)$/.test(key)) return true;
    if (altKey && !ctrlKey && !isMac) return /^(ArrowLeft|ArrowRight|Home|[0-9d])$/.test(key);
    // While the code is being edited, the keys that find and indent are the editor's.
    if (/^[f[\]]$/i.test(key) && document.activeElement instanceof HTMLInputElement) return false;
    return (ctrlKey || metaKey) && !(ctrlKey && altKey) && /^([-+=_0-9rtwnlpf,[\]]|Tab|Page(Up|Down))$/i.test(key);
  }

  async function replayKeys() {
    // The program's next frame can move the focus, which decides what the key after it means.
    for (const event of early) {
      const target = document.activeElement;
      for (const type of ["keydown", "keyup"]) target?.dispatchEvent(new KeyboardEvent(type, event));
      if (target instanceof HTMLInputElement && [...event.key].length === 1) {
        target.value += event.key;
        target.dispatchEvent(new InputEvent("input", { inputType: "insertText", data: event.key }));
      }
      if (!(target instanceof HTMLInputElement) || event.key.length > 1) await nextFrame();
    }
  }

  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  /** @param {string} name */
  function loadScript(name) {
    const script = Object.assign(document.createElement("script"), { src: `assets/${name}?${site.version}` });
    return new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  }

  /** From file://, `fetch` cannot read a file, so there the module comes inside a script. */
  async function loadModule() {
    if (!isServed) await loadScript("player-inline.js");
    const packed = await fetch(isServed ? `assets/player.bin?${site.version}` : `data:;base64,${playerBytes}`);
    const bytes = packed.body?.pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compileStreaming(new Response(bytes, { headers: { "Content-Type": "application/wasm" } }));
  }

  /**
   * A worker's whole script. Between two steps of its work it takes its messages, of which only the newest counts.
   * @param {typeof playerBindings} bindings
   */
  function serveRequests(bindings) {
    self.onmessage = ({ data: { module, exhausting } }) => {
      const player = bindings();
      player.initSync({ module });
      const [worker, { port1, port2 }] = [new player.EngineWorker(exhausting), new MessageChannel()];
      /** @type {Uint8Array | undefined} */
      let newest;
      let isBusy = false;
      port1.onmessage = () => {
        const request = newest;
        newest = undefined;
        isBusy = worker.step(request);
        if (isBusy) port2.postMessage(null);
      };
      self.onmessage = ({ data }) => {
        newest = data;
        if (!isBusy) port2.postMessage(null);
        isBusy = true;
      };
    };
  }

  /** @param {unknown} reason */
  function fail(reason) {
    console.error(reason);
    loading.abort();
    // A program that has run gets one more chance. Its work is saved.
    const wasReloaded =
      /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"))[0]?.type === "reload";
    if (root.classList.contains("running") && (!wasReloaded || performance.now() > 30_000)) location.reload();
    else location.replace(articleAddress());
  }

  /** @type {Page["setAddress"]} */
  function setAddress(wanted, isNewPlace) {
    const url = location.href.split("#")[0] + (wanted && `#${encodeURI(wanted)}`);
    show(wanted);
    if (wanted === address()) return;
    // Safari throws if the history changes too often, as under a key that is held down.
    try {
      history[isNewPlace && !isEmbedded ? "pushState" : "replaceState"](null, "", url);
    } catch (error) {
      console.warn(error);
    }
  }

  /** @param {string} text */
  function copy(text) {
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    // It may be asked for during a copy event, where another cannot begin.
    setTimeout(() => {
      addEventListener("copy", fill, true);
      document.execCommand("copy");
      removeEventListener("copy", fill, true);
    });
  }

  // It stays a layer of its own, so that showing it makes the browser composite nothing but its own area again.
  const preview = Object.assign(document.createElement("canvas"), { ariaHidden: "true" });
  preview.style = "position: fixed; scale: 1 -1; opacity: 0; will-change: opacity; pointer-events: none";
  // Selectors go on finding only the program's canvas.
  document.body.appendChild(document.createElement("div")).attachShadow({ mode: "closed" }).append(preview);

  /** @type {Page["showPreview"]} */
  function showPreview(picture, ...place) {
    const [left, top, width, height] = place.map((pixels) => `${pixels / devicePixelRatio}px`);
    Object.assign(preview.style, { left, top, width, height, opacity: 1 });
    if (preview.width !== picture.width) preview.width = picture.width;
    if (preview.height !== picture.height) preview.height = picture.height;
    preview.getContext("bitmaprenderer", { alpha: false })?.transferFromImageBitmap(picture);
    return preview;
  }

  function hidePreview() {
    preview.style.opacity = "0";
  }

  function keepOffline() {
    document.head.append(Object.assign(document.createElement("link"), { rel: "manifest", href: "site.webmanifest" }));
    navigator.serviceWorker?.register("offline.js").catch(console.warn);
  }

  async function run() {
    // The picture comes first: loading the program would take the processor from it.
    const picture = shown?.querySelector("img");
    await (picture && Object.assign(picture, { loading: "eager" }).decode().catch(console.warn));
    if (!document.hidden) await nextFrame().then(nextFrame);
    byId("status").textContent = "Loading the editor…";
    const services = loadScript("services.js").then(() => pageServices(() => loadScript("figures.js")));
    const [module] = await Promise.all([loadModule(), services, loadScript("player.js"), loadScript("lessons.js")]);
    const player = playerBindings();
    await player({ module_or_path: module });
    const source = URL.createObjectURL(
      new Blob([`(${serveRequests})(${playerBindings})`], { type: "text/javascript" }),
    );
    // An embedded step must not take the keyboard from the page around it.
    byId("program").inert = isEmbedded;
    await player.start({
      ...(await services),
      site: siteJson,
      lessons: lessonFiles,
      startWorker(exhausting) {
        const worker = new Worker(source);
        worker.postMessage({ module, exhausting });
        return worker;
      },
      newCanvas() {
        const canvas = document.createElement("canvas");
        // The first to ask decides what the context has. An opaque one is the quickest to put on screen.
        canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
        byId("program").querySelector("canvas")?.remove();
        return byId("program").appendChild(canvas);
      },
      showPreview,
      hidePreview,
      isEmbedded,
      address,
      setAddress,
      say(title, remarks) {
        document.title = title;
        byId("status").textContent = remarks;
      },
      copy,
      readArticle: () => location.assign(articleAddress()),
      reveal: () => root.classList.add("running"),
      fail,
    });
    byId("program").inert = false;
    // Going to a fragment takes the keyboard from the canvas.
    const refocus = () => isEmbedded || document.querySelector("canvas")?.focus({ preventScroll: true });
    addEventListener("hashchange", refocus);
    await nextFrame();
    refocus();
    await replayKeys();
    loading.abort();
    if (isServed && !isEmbedded) keepOffline();
  }

  const whileLoading = { capture: true, signal: loading.signal };
  addEventListener("keydown", (event) => event.isTrusted && keepKey(event), whileLoading);
  addEventListener("hashchange", () => show(address()), whileLoading);
  // These never reach the program, which would keep them from the browser.
  addEventListener("keydown", (event) => isBrowsersKey(event) && event.stopPropagation(), true);
  // The editor has these, and the browser must not act on them too.
  addEventListener(
    "keydown",
    (event) => {
      const isCommand = (event.ctrlKey || event.metaKey) && /^[bdfghik/[\]]$/i.test(event.key) && !isBrowsersKey(event);
      const isInspector = event.shiftKey && /^i$/i.test(event.key);
      if (root.classList.contains("running") && ((isCommand && !isInspector) || event.key === "F3"))
        event.preventDefault();
    },
    true,
  );
  addEventListener("wheel", (event) => event.ctrlKey && event.stopPropagation(), true);
  show(address());
  run().catch(fail);
})();
