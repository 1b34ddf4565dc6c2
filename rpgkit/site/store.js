// The browser's storage, as a part of JupyterLite's service worker.
//
// Python cannot wait for a promise, but it can wait for a request, so `rpgkit/host.py` asks here.
// The files are JupyterLite's own, so a table, a notebook and the file browser see the same games.

/**
 * @typedef {object} Stored A file, as JupyterLite keeps it.
 * @property {string} path
 * @property {string} type
 * @property {string} format
 * @property {any} content
 * @property {string} last_modified
 * @property {string} created
 */
/** @typedef {Record<string, string | null>} Versions What a caller last saw of each file. */

const worker = /** @type {any} */ (self);
const LIVE = new URL(worker.registration.scope).pathname;
const API = `${LIVE}api/rpgkit/`;
const BYTES = "application/octet-stream";
// What a newer site changes under the same address.
const RENEWED = ["files/", "api/contents/"].map((folder) => LIVE + folder);

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Do some work as one transaction, which no other tab can come between. It counts once on disk.
 * @template T @param {IDBTransactionMode} mode @param {(files: IDBObjectStore) => Promise<T>} work
 */
async function withFiles(mode, work) {
  const opening = indexedDB.open(`JupyterLite Storage - ${LIVE}`);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await answer(opening);
  try {
    const transaction = database.transaction("files", mode, { durability: "strict" });
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([work(transaction.objectStore("files")), ended]))[0];
  } finally {
    database.close();
  }
}

/** @param {Stored | undefined} file */
const versionOf = (file) => file?.last_modified ?? null;

/** @param {Stored} file */
async function isUnedited({ path, content }) {
  /** @type {{source: string | string[]}[]} */
  const cells = content.cells;
  const texts = cells.map(({ source }) => [source].flat().join("")).filter(Boolean);
  const written = new TextEncoder().encode([path, ...texts].join("\0"));
  const digest = [...new Uint8Array(await crypto.subtle.digest("SHA-256", written))];
  return digest.map((byte) => byte.toString(16).padStart(2, "0")).join("") === content.metadata.rpgkit_shipped;
}

/** @type {Record<string, (asked: any) => Promise<unknown>>} */
const ACTIONS = {
  /**
   * The files whose names start in one way. Those that the caller has come without their content.
   * @param {{start: string, seen: Versions}} asked
   */
  read: ({ start, seen }) =>
    withFiles("readonly", async (files) => {
      /** @type {Stored[]} */
      const found = await answer(files.getAll(IDBKeyRange.bound(start, `${start}\uffff`)));
      return found
        .filter(({ type, path }) => type === "file" && !path.includes("/", start.length))
        .map((file) => ({
          path: file.path,
          version: versionOf(file),
          ...(seen[file.path] === versionOf(file) ? {} : { format: file.format, content: file.content }),
        }));
    }),

  /**
   * Write all the files or, if another tab has changed one of them, none. One with no content goes.
   * @param {{files: {path: string, content?: string, size?: number}[], seen: Versions}} asked
   */
  write: ({ files: wanted, seen }) =>
    withFiles("readwrite", async (files) => {
      /** @type {(Stored | undefined)[]} */
      const olds = await Promise.all(wanted.map(({ path }) => answer(files.get(path))));
      if (wanted.some(({ path }, index) => versionOf(olds[index]) !== (seen[path] ?? null))) return null;
      // Later than each version that it replaces, whatever the clock says.
      const after = olds.map((old) => Date.parse(versionOf(old) ?? "") + 1 || 0);
      const now = new Date(Math.max(Date.now(), ...after)).toISOString();
      wanted.forEach((file, index) => {
        const about = { name: file.path.split("/").pop(), type: "file", mimetype: BYTES, writable: true };
        const times = { created: olds[index]?.created ?? now, last_modified: now };
        if (file.content === undefined) files.delete(file.path);
        else files.put({ ...file, ...about, ...times, format: "base64" }, file.path);
      });
      return now;
    }),

  /**
   * Forget each page that was saved but never edited, so that the site's own shows again.
   * The result is the book's pages that were edited.
   * @param {{drop?: string}} asked
   */
  async renew({ drop }) {
    /** @type {Stored[]} */
    const stored = await withFiles("readonly", (files) => answer(files.getAll()));
    const pages = stored.filter((file) => file.content?.metadata?.rpgkit_shipped);
    const stale = await Promise.all(pages.map((page) => page.path === drop || isUnedited(page)));
    await withFiles("readwrite", async (files) => {
      for (const page of pages.filter((_, index) => stale[index])) {
        if (versionOf(await answer(files.get(page.path))) === versionOf(page)) files.delete(page.path);
      }
    });
    return pages.filter((_, index) => !stale[index]).map((page) => page.path);
  },
};

/** @param {string} action @param {Request} request */
async function respond(action, request) {
  try {
    return Response.json({ result: await ACTIONS[action](await request.json()) });
  } catch (error) {
    return Response.json({ error: /** @type {Error | null} */ (error)?.name ?? "AbortError" });
  }
}

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { pathname } = new URL(event.request.url);
  if (pathname.startsWith(API)) {
    event.respondWith(respond(pathname.slice(API.length), event.request));
  } else if (RENEWED.some((folder) => pathname.startsWith(folder))) {
    event.respondWith(fetch(event.request.url, { cache: "no-cache" }));
  }
});

// A page that was reloaded with Shift has no service worker, until it asks.
worker.addEventListener("message", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));
