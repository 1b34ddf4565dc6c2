// The book's search, over the index that `search.py` wrote. The theme loads this on every page.
(() => {
  /** @typedef {{anchor: string, heading: string, prose: string, cards: string}} Section */
  /** @typedef {{address: string, part: string, weight: number, sections: Section[]}} Page */

  const MOST = 60;
  const [BEFORE, QUOTED] = [60, 220];

  /** With no case and no accents. @param {string} text */
  const fold = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("œ", "oe").replaceAll("æ", "ae");

  /** In the singular, in either language. @param {string} text */
  const wordsOf = (text) => (fold(text).match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.replace(/(\p{L}{2})[sx]$/u, "$1"));

  /** A short word must be whole: "dé" does not find "défense". @param {string} word @param {string} asked */
  const fits = (word, asked) => (asked.length < 3 ? word === asked : word.startsWith(asked));

  /** @param {string[]} words @param {string} asked */
  const count = (words, asked) => words.filter((word) => fits(word, asked)).length;

  /**
   * A heading that says what was asked, and little else, beats any amount of text. Naming a part of
   * the book, such as a game, narrows the search to it.
   * @param {Page} page @param {Section} section @param {string[]} asked
   */
  function score(page, section, asked) {
    const [heading, prose, cards] = [section.heading, section.prose, section.cards].map(wordsOf);
    const around = wordsOf(`${page.part} ${page.sections[0].heading}`);
    if (!asked.every((word) => [heading, prose, cards, around].some((words) => count(words, word)))) return 0;
    const own = asked.filter((word) => count(heading, word) || !count(around, word));
    if (!own.length) return 0.1;
    const inText = own.reduce((sum, word) => sum + Math.log2(1 + count(prose, word)) + count(cards, word) / 10, 0);
    if (!own.every((word) => count(heading, word))) return page.weight * Math.min(inText + 0.2, 9);
    const covered = heading.filter((word) => own.includes(word)).length / heading.length;
    // A name in Python has a section of its own, but is seldom what a reader means.
    const isCode = /\w[._]\w/.test(section.heading) && own.length < heading.length;
    const isTitle = section === page.sections[0];
    return page.weight * (isCode ? 1 : 20 + 40 * covered + (covered === 1 ? 60 : 0) + (isTitle ? 25 : 0) + Math.min(inText, 5));
  }

  /** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
  function make(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  /** The prose around the first word found, with those words marked. @param {string} prose @param {string[]} asked */
  function quote(prose, asked) {
    const isAsked = (/** @type {string} */ text) => wordsOf(text).some((word) => asked.some((one) => fits(word, one)));
    const first = [...prose.matchAll(/[\p{L}\p{N}]+/gu)].find(([word]) => isAsked(word))?.index ?? 0;
    const start = first > BEFORE ? prose.lastIndexOf(" ", first - BEFORE) + 1 : 0;
    const end = prose.indexOf(" ", start + QUOTED);
    const text = `${start ? "… " : ""}${end < 0 ? prose.slice(start) : `${prose.slice(start, end)} …`}`;
    return text.split(/([\p{L}\p{N}]+)/u).map((piece) => (isAsked(piece) ? make("mark", {}, piece) : piece));
  }

  /** @param {Page} page @param {Section} section @param {string[]} asked */
  function result(page, section, asked) {
    const isTitle = section === page.sections[0];
    const place = [page.part, isTitle ? "" : page.sections[0].heading].filter(Boolean).join(" › ");
    const href = isTitle ? page.address : `${page.address}#${section.anchor}`;
    const link = make("a", { href }, make("small", {}, place), " ", make("b", {}, section.heading));
    return make("li", {}, link, make("p", {}, ...quote(section.prose, asked)));
  }

  addEventListener("DOMContentLoaded", async () => {
    const out = document.querySelector(".bd-search-container #search-results");
    const query = new URLSearchParams(location.search).get("q");
    if (!out || !query) return;
    for (const box of document.querySelectorAll("input")) if (box.name === "q") box.value = query;
    out.replaceChildren(make("progress", {}));
    /** @type {{words: Record<string, string>, pages: Page[]}} */
    const { words, pages } = await (await fetch("search.json", { cache: "no-cache" })).json();
    const asked = wordsOf(query);
    const found = (asked.length ? pages : [])
      .flatMap((page) => page.sections.map((section) => ({ page, section, score: score(page, section, asked) })))
      .filter((one) => one.score)
      .sort((one, other) => other.score - one.score);
    const said = found.length ? words.found.replace("{count}", String(found.length)) : words.nothing;
    const results = found.slice(0, MOST).map(({ page, section }) => result(page, section, asked));
    out.replaceChildren(make("p", { role: "status" }, said), make("ol", { className: "sections-found" }, ...results));
  });
})();
