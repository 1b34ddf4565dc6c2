// A game's table (?game=dune) or the dice lab as a page of its own, with no notebook around it.
import { LIVE, openStorage, readSite, statusLine } from "./site.js";

const asked = new URLSearchParams(location.search);
const site = await readSite();
const language = [asked.get("lang") ?? "", ...Object.keys(site.editions)].find((code) => Object.hasOwn(site.words, code)) ?? "en";
const [game, words] = [asked.get("game") ?? "", site.words[language]];

document.documentElement.lang = language;
document.title = game ? (site.games[game]?.[language] ?? game) : words.lab;
document.body.classList.toggle("is-lab", !game);
const [back, title, lessons] = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("header > *")]);
const book = new URL(`../${site.editions[language] ?? ""}`, LIVE);
title.textContent = document.title;
back.textContent = words.book;
back.setAttribute("href", new URL("index.html", book).href);
if (Object.hasOwn(site.lessons, game)) {
  lessons.textContent = words.lessons;
  lessons.setAttribute("href", new URL(site.lessons[game], book).href);
}

const status = statusLine(words);
// The build copies the widgets' view.js beside this file.
/** @type {typeof import("../../widgets/static/view.js")} */
const { mount } = await import(new URL("view.js", import.meta.url).href);
// If the storage is refused, the table says so.
if (game) await openStorage(site);

const python = new Worker("worker.js", { type: "module" });
python.postMessage({ game, language });
const host = /** @type {HTMLElement} */ (document.querySelector("main"));
const view = mount(host, (message) => python.postMessage({ message: JSON.stringify(message) }));

python.onerror = (/** @type {ErrorEvent} */ event) => status.follow({ failure: event.message ?? "worker.js" });
python.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (data.news) status.follow(data.news);
  else if (data.ready) view.greet();
  else {
    status.remove();
    document.body.classList.add("is-ready");
    view.receive(JSON.parse(data.reply));
  }
};
