// What every live page needs: the site's manifest, the browser's storage, and a line of progress.

/**
 * @typedef {object} Site What the build wrote in site.json.
 * @property {Record<string, {file: string, size: number}>} parts
 * @property {Record<string, Record<string, string>>} games Each game's title, by language.
 * @property {Record<string, string>} lessons The first page of each game that has a folder in the book.
 * @property {Record<string, string>} editions Each language's folder.
 * @property {Record<string, Record<string, string>>} words
 * @property {string} lite JupyterLite's version.
 */
/** @typedef {{done: number, total: number} | {failure: string}} News */

export const LIVE = new URL("../", import.meta.url);
export const NEWS = `rpgkit ${LIVE}`;
const PATIENCE = 20000;

/** @param {string} name */
export async function fetchOwn(name, cache = /** @type {RequestCache} */ ("default")) {
  const response = await fetch(new URL(name, import.meta.url), { cache });
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

/** @returns {Promise<Site>} */
export const readSite = async () => (await fetchOwn("site.json", "no-cache")).json();

/** Put a page under the service worker that keeps its files. False if refused. @param {Site} site @param {Window} page */
export async function openStorage(site, page = window) {
  try {
    const workers = page.navigator.serviceWorker;
    const address = new URL("service-worker.js?enableCache=false", LIVE).href;
    // Without this note, JupyterLite would drop the worker that other tabs are saving through.
    localStorage.setItem(`${address}-version`, site.lite);
    const controlled = new Promise((resolve) => {
      workers.addEventListener("controllerchange", resolve);
      setTimeout(resolve, PATIENCE);
    });
    const registration = await workers.register(address);
    if (workers.controller?.scriptURL !== address) {
      registration.active?.postMessage("claim");
      await controlled;
    }
    return workers.controller?.scriptURL === address;
  } catch {
    return false;
  }
}

/** A line at the foot of the page. @param {Record<string, string>} words */
export function statusLine(words) {
  const line = Object.assign(document.createElement("div"), { className: "live-status", role: "status" });
  const [text, bar] = [document.createElement("span"), document.createElement("progress")];
  bar.setAttribute("aria-label", words.starting);
  line.append(text, bar);
  document.body.append(line);

  /** @param {string} message @param {number} [done] @param {number} [total] */
  function say(message, done = 0, total = 0) {
    if (!line.contains(bar)) return;
    text.textContent = message.replace("{done}", done.toFixed()).replace("{total}", total.toFixed());
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  }

  /** @param {string} name @param {() => void} act */
  function offer(name, act) {
    line.append(Object.assign(document.createElement("button"), { textContent: name, onclick: act }));
  }

  /** Stay, with a message in place of the progress. @param {string} message */
  function stay(message, isBad = true) {
    text.textContent = message;
    line.replaceChildren(text);
    line.classList.toggle("bad", isBad);
    if (isBad) line.role = "alert";
    document.body.append(line);
  }

  /** @param {News} news */
  function follow(news) {
    if ("failure" in news) stay(`${words.failed} (${news.failure})`);
    else if (news.done < news.total) say(words.loading, news.done / 1e6, news.total / 1e6);
    else say(words.starting);
  }

  say(words.starting);
  return { say, stay, offer, follow, remove: () => line.remove() };
}
