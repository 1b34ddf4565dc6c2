// Brings the cards of a page of the book to life, where they stand. `pages.py` wrote what this reads.
import { fetchOwn, openStorage, readSite, statusLine } from "./site.js";

/**
 * @typedef {object} Page
 * @property {string} language
 * @property {string} folder Where its notebook is, among the site's files.
 * @property {string[]} files Those that its code may read.
 * @property {{source: string, mayFail: boolean}[]} cells
 * @property {Record<string, string>} words
 */
/** @typedef {typeof import("../../widgets/static/view.js")} Views */

const WANTED = `rpgkit live ${new URL(import.meta.url).pathname}`;
// A card is drawn once it is within so many screens of the reader. Some pages have hundreds.
const SCREENS = 1.5;

/** @type {Page} */
const { words, cells, ...place } = JSON.parse(document.getElementById("live-page")?.textContent ?? "");
const button = /** @type {HTMLButtonElement} */ (document.querySelector(".go-live"));

/** Whether pages come alive as they open. Storage may be refused. @param {boolean} [fromNow] */
function wanted(fromNow) {
  try {
    if (fromNow !== undefined) localStorage.setItem(WANTED, fromNow ? "yes" : "");
    return Boolean(localStorage.getItem(WANTED));
  } catch {
    return false;
  }
}

/** The theme styles `.card`, `.row`, `h2` and much else. So a view sheds all that, and its own rules outrank it. */
async function dress() {
  const rules = await (await fetchOwn("style.css")).text();
  const shed = ".rpg-host :where(:not(img, svg, svg *, math, math *)) { &, &::before, &::after { all: revert; } }";
  // What cannot be nested, such as @keyframes, counts in the first copy.
  const textContent = `${rules}\n:is(html, #outranks) { ${shed}\n${rules} }`;
  document.head.append(Object.assign(document.createElement("style"), { textContent }));
}

/** A worker whose games go to the browser's storage. If that is refused, a table says so. */
async function startWorker() {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: new URL("frame.html", import.meta.url).href });
  const loaded = new Promise((resolve) => (frame.onload = resolve));
  document.body.append(frame);
  const [site] = await Promise.all([readSite(), loaded]);
  const inside = /** @type {Window & typeof globalThis} */ (frame.contentWindow);
  await openStorage(site, inside);
  return new inside.Worker(new URL("worker.js", import.meta.url).href, { type: "module" });
}

/** Where each rpgkit object of a cell is shown. One with no stored output gets a place. @param {number} number @param {number} count */
function placesIn(number, count) {
  const cell = document.querySelector(`.cell.tag_cell-${number}:not(.tag_remove-output)`);
  const places = [...(cell?.querySelectorAll(".output > .rpgkit") ?? [])].map((still) => /** @type {Element} */ (still.parentElement));
  while (cell && places.length < count) places.push(cell.appendChild(document.createElement("div")));
  return places;
}

/** @param {Element} element */
function isNear(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > -SCREENS * innerHeight && top < (1 + SCREENS) * innerHeight;
}

/** @param {string} message @param {boolean} isBad */
function tell(message, isBad) {
  const line = statusLine(words);
  line.stay(message, isBad);
  line.offer(words.close, line.remove);
}

/** The result is whether the page ran whole, and yet has no live card. @param {ReturnType<typeof statusLine>} status */
async function run(status) {
  // The build copies the widgets' view.js beside this file.
  /** @type {[Worker, Views, void]} */
  const [python, { mount }] = await Promise.all([startWorker(), import(new URL("view.js", import.meta.url).href), dress()]);
  /** @type {Map<number, (reply: {html?: string, busy?: boolean}) => void>} */
  const views = new Map();
  /** The cards that are yet to be drawn. @type {Map<Element, number>} */
  const waiting = new Map();
  let [hasCards, hasWarned] = [false, false];

  /** @param {string} reason */
  function warn(reason) {
    if (!hasWarned) tell(`${words.broken} (${reason})`, true);
    hasWarned = true;
  }

  /** The stored output stays until the view has answered. @param {Element} place */
  function draw(place) {
    const card = waiting.get(place);
    if (card === undefined) return;
    waiting.delete(place);
    const host = place.appendChild(document.createElement("div"));
    const view = mount(host, (message) => python.postMessage({ card, message: JSON.stringify(message) }));
    /** Long work, such as a forecast, rests while it is out of sight. @type {object | null} */
    let resting = null;
    views.set(card, (reply) => {
      place.classList.add("is-live");
      if (reply.html !== undefined) resting = reply.busy && !place.matches(".in-sight") ? { ...reply, ack: "" } : null;
      view.receive(resting ? { ...reply, busy: false } : reply);
      if (resting) host.setAttribute("aria-busy", "true");
    });
    new IntersectionObserver((seen) => {
      if (place.classList.toggle("in-sight", seen.at(-1)?.isIntersecting) && resting) views.get(card)?.(resting);
    }).observe(place);
    view.greet();
  }
  const watcher = new IntersectionObserver((seen) => seen.forEach((one) => one.isIntersecting && draw(one.target)), {
    rootMargin: `${SCREENS * 100}% 0px`,
  });

  /** @param {object} message @returns {Promise<{cards: (number | null)[], failure: string}>} */
  const ask = (message) =>
    new Promise((resolve, reject) => {
      python.onerror = (event) => reject(event.message ?? "worker.js");
      python.onmessage = ({ data }) => {
        if (data.reply) views.get(data.card)?.(JSON.parse(data.reply));
        else if (data.broken) warn(data.broken);
        else if (data.news?.failure) reject(data.news.failure);
        else if (data.news) status.follow(data.news);
        else resolve(data.ran);
      };
      python.postMessage(message);
    });

  await ask(place);
  for (const [number, { source, mayFail }] of cells.entries()) {
    status.say(words.running, number + 1, cells.length);
    const { cards, failure } = await ask({ source });
    if (failure && !mayFail) warn(failure);
    placesIn(number, cards.length).forEach((place, index) => {
      if (typeof cards[index] !== "number") return;
      hasCards = true;
      waiting.set(place, cards[index]);
      place.classList.add("live-card");
      // What the reader is looking at goes before the next cell.
      if (isNear(place)) draw(place);
      else watcher.observe(place);
    });
  }
  return !hasCards && !hasWarned;
}

/** @param {boolean} isAsked */
async function comeAlive(isAsked) {
  document.body.dataset.live = "starting";
  button.textContent = words.still;
  button.onclick = () => (wanted(false), location.reload());
  const status = statusLine(words);
  try {
    if ((await run(status)) && isAsked) tell(words.none, false);
    if (isAsked) wanted(true);
    document.body.dataset.live = "ready";
  } catch (error) {
    tell(`${words.failed} (${error})`, true);
    document.body.dataset.live = "failed";
  }
  status.remove();
}

button.disabled = false;
button.onclick = () => comeAlive(true);
if (wanted()) comeAlive(false);
// Once the top of the page has gone by, the button follows the reader.
new IntersectionObserver(([bar]) => button.classList.toggle("follows", !bar.isIntersecting), { rootMargin: "-48px 0px 0px" }).observe(
  /** @type {Element} */ (button.parentElement),
);
