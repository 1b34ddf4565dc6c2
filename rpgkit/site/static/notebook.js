// Runs in JupyterLite's pages: it renews the book's pages, shows progress, and runs the book's own.
import { LIVE, NEWS, openStorage, readSite, statusLine } from "./site.js";

const GLANCE = 50;
const SKIPPED = ["nbval-skip", "skip-execution"];
const path = new URLSearchParams(location.search).get("path") ?? "";

/** @template T @param {() => T} look @returns {Promise<NonNullable<T>>} */
async function until(look) {
  for (;;) {
    const found = look();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, GLANCE));
  }
}

/** What JupyterLite shows, once it has loaded. */
const shown = () => /** @type {any} */ (window).jupyterapp?.shell.currentWidget;

/** The pages that the reader has edited, or nothing if the storage fails. @returns {Promise<string[] | undefined>} */
async function renew(drop = "") {
  const body = JSON.stringify({ drop });
  return (await (await fetch(new URL("api/rpgkit/renew", LIVE), { method: "POST", body })).json()).result;
}

/**
 * Run each cell in turn, where it is: the page does not scroll away from its reader.
 * @param {any} panel @param {(done: number, total: number) => void} tell
 */
async function runCells(panel, tell) {
  /** @type {any[]} */
  const cells = panel.content.widgets.filter((/** @type {any} */ { model }) => {
    return model.type === "code" && !SKIPPED.some((tag) => model.getMetadata("tags")?.includes(tag));
  });
  for (const [index, cell] of cells.entries()) {
    tell(index + 1, cells.length);
    if (!cell.isDisposed) await cell.constructor.execute(cell, panel.sessionContext);
  }
}

/** Outputs are made again at each visit, so only a change of text is worth saving. @param {any} model */
function saveOnlyEdits(model) {
  const text = () => JSON.stringify([...model.cells].map((cell) => [cell.type, cell.sharedModel.getSource()]));
  let saved = text();
  const settle = () => {
    if (!model.dirty) saved = text();
    else if (text() === saved) model.dirty = false;
  };
  model.stateChanged.connect(() => setTimeout(settle));
  settle();
}

/** The notebook, once its kernel has started. @param {ReturnType<typeof statusLine>} status */
async function started(status) {
  const channel = new BroadcastChannel(NEWS);
  channel.onmessage = (event) => status.follow(event.data);
  const panel = await until(() => shown()?.context?.isReady && shown());
  saveOnlyEdits(panel.context.model);
  await (await until(() => panel.sessionContext.session?.kernel)).info;
  await until(() => panel.sessionContext.session?.kernel?.status === "idle");
  // An empty request is answered only once Python has started.
  await panel.sessionContext.session.kernel.requestExecute({ code: "", silent: true, store_history: false }).done;
  channel.close();
  return panel;
}

/** Called before JupyterLite loads. */
export async function prepare() {
  const href = new URL("live.css", import.meta.url).href;
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  const site = await readSite();
  const editions = Object.entries(site.editions);
  const [language, edition] = editions.find(([, folder]) => folder && path.startsWith(folder)) ?? editions[0];
  // A page with no cell to run reads best in the book itself.
  if (path.startsWith(`${edition}book/`) && path.endsWith(".md")) {
    const page = path.slice(`${edition}book/`.length, -".md".length);
    return location.replace(new URL(`../${edition}${page}.html${location.hash}`, LIVE));
  }
  const words = site.words[language];
  const status = statusLine(words);
  const edited = (await openStorage(site)) ? await renew() : undefined;
  if (!edited) {
    const warning = statusLine(words);
    warning.stay(words.refused);
    warning.offer(words.close, warning.remove);
  }
  if (!location.pathname.startsWith(`${LIVE.pathname}notebooks/`)) {
    until(shown).then(status.remove);
    return;
  }

  /** @param {any} panel */
  async function run(panel) {
    const progress = statusLine(words);
    await runCells(panel, (done, total) => progress.say(words.running, done, total));
    progress.remove();
    document.body.dataset.live = "ready";
  }

  // A reader's own code may make moves in a saved game, so it runs only when they say so.
  started(status)
    .then((panel) => {
      const isEdited = edited?.includes(path);
      if (!isEdited && panel.context.model.getMetadata("rpgkit_shipped")) {
        status.remove();
        return run(panel);
      }
      status.stay(isEdited ? words.edited : words.own, false);
      status.offer(words.run, () => (status.remove(), run(panel)));
      if (isEdited) status.offer(words.restore, () => confirm(words.sure) && renew(path).then(() => location.reload()));
      status.offer(words.close, status.remove);
      document.body.dataset.live = "waiting";
    })
    .catch((error) => status.follow({ failure: String(error) }));
}
