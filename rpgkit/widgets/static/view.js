// Shows the HTML that Python writes, and tells Python what the user does. It holds no rule.

/**
 * @typedef {object} Reply
 * @property {string} [ack] The id of the message that this answers.
 * @property {string} [html]
 * @property {string} [players] The players' screen, while it is open.
 * @property {string} [offline] What to say when no answer comes.
 * @property {string} [focus] The `data-mark` of an element to bring into view.
 * @property {string} [glance] A selector of what to scroll to, with the keyboard left alone.
 * @property {boolean} [busy] Whether work goes on, which must be asked after.
 * @property {boolean} [watched] Whether the game has a file, which others may write to.
 * @property {boolean} [stored] Whether the browser's storage holds moves of this game.
 * @property {{of: string, holds: object}} [desk] What is open or half written, to keep for a reload.
 * @property {{name: string, data: string}} [download]
 * @property {Record<string, string>} [pictures] The address of each new `data-picture`.
 */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

const SILENCE = 6000;
const HEARTBEAT = 900;
const POLL = 120;
const TYPING = 120;
const FIELDS = "input, textarea, select";
const PLAYERS = "rpgkit-players";

/** Fields that hold typing which Python has not heard of. @type {WeakSet<Element>} */
const unsent = new WeakSet();

/** @type {Record<string, string>} */
const pictures = {};

/**
 * Make `old` like `fresh` in place, so that focus, scrolling and open folds stay.
 * @param {Element} old @param {Element | DocumentFragment} fresh @param {boolean} settled
 */
function morph(old, fresh, settled) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, index) => {
    let present = old.childNodes[index];
    // An element that comes or goes, such as an error, must not displace those after it.
    const kept = [...old.childNodes].slice(index).find((other) => isLike(other, node));
    while (kept && present !== kept && !wanted.slice(index).some((later) => isLike(present, later))) {
      present.remove();
      present = old.childNodes[index];
    }
    if (!present || !isLike(present, node)) old.insertBefore(node, present ?? null);
    else if (node.nodeType === Node.ELEMENT_NODE) update(element(present), element(node), settled);
    else if (present.nodeValue !== node.nodeValue) present.nodeValue = node.nodeValue;
  });
  while (old.childNodes.length > wanted.length) old.lastChild?.remove();
}

/** @param {Node} node */
const element = (node) => /** @type {HTMLElement} */ (node);

/** @param {Node} old @param {Node} fresh */
function isLike(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return false;
  if (old.nodeType !== Node.ELEMENT_NODE) return true;
  const [was, is] = [element(old), element(fresh)];
  return was.classList[0] === is.classList[0] || was.nodeName === "BUTTON" || was.nodeName === "I";
}

/** @param {HTMLElement} old @param {HTMLElement} fresh @param {boolean} settled */
function update(old, fresh, settled) {
  if (old.dataset.top !== fresh.dataset.top) old.scrollTop = 0;
  if (!old.isEqualNode(fresh) || (settled && old.querySelector(FIELDS))) {
    const own = (/** @type {string} */ name) =>
      name === "name" || name === "open" || (name === "src" && "picture" in fresh.dataset);
    for (const { name } of [...old.attributes]) {
      if (!fresh.hasAttribute(name) && !own(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value && !own(name)) old.setAttribute(name, value);
    }
    morph(old, fresh, settled);
  }
  if (settled && old.matches(FIELDS) && !unsent.has(old)) restore(/** @type {Field} */ (old));
}

/** Show the value that Python holds. @param {Field} field */
function restore(field) {
  if (field instanceof HTMLSelectElement) {
    field.selectedIndex = [...field.options].findIndex((option) => option.defaultSelected);
  } else if (field instanceof HTMLInputElement && ["radio", "checkbox"].includes(field.type)) {
    field.checked = field.defaultChecked;
  } else if (field.value !== field.defaultValue) {
    field.value = field.defaultValue;
  }
}

/** @param {Element} holder @param {string} html @param {boolean} settled */
function show(holder, html, settled) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morph(holder, template.content, settled);
  for (const image of holder.querySelectorAll("img")) {
    const address = pictures[image.dataset.picture ?? ""];
    if (address && image.getAttribute("src") !== address) image.src = address;
  }
}

/** @param {Field} field */
function valueOf(field) {
  if (field instanceof HTMLInputElement && field.type === "checkbox") return field.checked;
  return "json" in field.dataset ? JSON.parse(field.value) : field.value;
}

/** @param {{name: string, data: string}} file */
function save({ name, data }) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {File} file @returns {Promise<string>} */
function inBase64(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

/** @param {HTMLElement} source */
const addressOf = ({ dataset }) => dataset.do ?? dataset.once ?? dataset.live ?? dataset.upload ?? "";

/** What this tab has kept under a name. Storage may be refused, or full. @param {string} name */
function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`rpgkit ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value */
function remember(name, value) {
  try {
    sessionStorage.setItem(`rpgkit ${name}`, JSON.stringify(value));
  } catch {
    // The table works all the same.
  }
}

/** The players' window, dressed in this page's own rules for the table. */
function openPlayers() {
  const opened = window.open("", PLAYERS, "popup,width=1280,height=720");
  if (!opened) return null;
  const rules = [...document.styleSheets].flatMap((sheet) => {
    try {
      return [...sheet.cssRules].map((rule) => rule.cssText);
    } catch {
      return []; // Another site's sheet cannot be read, and is not ours.
    }
  });
  const style = opened.document.createElement("style");
  style.textContent = rules.filter((rule) => rule.includes(".rpg")).join("\n");
  opened.document.head.replaceChildren(style);
  opened.document.body.className = "rpg-page";
  opened.document.body.innerHTML = '<main class="rpg-host"></main>';
  return opened;
}

/**
 * @param {HTMLElement} host
 * @param {(message: object) => void} post
 * @param {() => void} [onSilence] What to do when no answer comes.
 */
export function mount(host, post, onSilence) {
  const view = Math.random().toString(36).slice(2);
  const alert = Object.assign(document.createElement("div"), { className: "rpg-offline", hidden: true });
  const holder = document.createElement("div");
  alert.setAttribute("role", "alert");
  host.classList.add("rpg-host");
  host.append(alert, holder);

  let [sent, acted, heard, waitingSince] = [0, 0, 0, 0];
  let [offline, watched, polling, typing] = ["", false, 0, 0];
  /** @type {Window | null} */
  let players = null;
  let [mayResume, askedToKeep, resumedAt] = [true, false, 0];
  /** @type {Reply["desk"]} */
  let desk;
  /** @type {[string, string][]} */
  let halfTyped = [];
  /** A list that is being given an entry, which will take the keyboard. @type {Element | null} */
  let growing = null;

  /** The number of the message that carried each field's text. @type {WeakMap<Element, number>} */
  const carried = new WeakMap();

  const fields = () => /** @type {Field[]} */ ([...holder.querySelectorAll(FIELDS)]);

  /** A panel starts afresh on a reload, so its boxes would no longer mean the same. */
  function keepDesk() {
    const isUnheard = (/** @type {Field} */ field) => unsent.has(field) || (carried.get(field) ?? 0) > heard;
    const typed = fields().filter((field) => isUnheard(field) && !field.closest(".panel"));
    const texts = typed.map((field) => [addressOf(field), field.value]);
    if (desk && !resumedAt) remember(desk.of, { holds: desk.holds, texts });
  }

  /** Hand back what was kept, and then type again what Python had not heard of. @param {Reply} reply */
  function followDesk(reply) {
    desk = reply.desk;
    const kept = desk && mayResume && recall(desk.of);
    mayResume = false;
    if (kept) {
      halfTyped = kept.texts;
      send({ do: ["root", "resume", kept.holds] });
      resumedAt = sent;
    } else if (resumedAt && heard >= resumedAt) {
      resumedAt = 0;
      for (const [address, text] of halfTyped) {
        const field = fields().find((found) => addressOf(found) === address);
        if (field) unsent.add(Object.assign(field, { value: text }));
      }
    }
    keepDesk();
  }

  async function askToKeepStorage() {
    askedToKeep = true;
    send({ do: ["safety", "durable", Boolean(await navigator.storage?.persist?.())], aside: true });
  }

  /** @param {object} message */
  function send(message) {
    sent += 1;
    if ("do" in message) acted = sent;
    waitingSince ||= Date.now();
    post({ ...message, id: `${view} ${sent}` });
  }

  /** @param {HTMLElement} source @param {object} [more] */
  function act(source, more = {}) {
    const saw = source.closest("[data-saw]")?.getAttribute("data-saw");
    send({ do: JSON.parse(addressOf(source)), saw, ...more });
  }

  /** @param {Field} field */
  function commit(field) {
    clearTimeout(typing);
    const wasTyped = unsent.delete(field);
    act(field, { value: valueOf(field) });
    if (wasTyped) carried.set(field, sent);
  }

  function lost() {
    alert.textContent = offline;
    alert.hidden = !offline;
  }

  /** @param {Reply} reply */
  function receive(reply) {
    const [from, number] = (reply.ack ?? "").split(" ");
    const mine = from === view;
    if (mine) heard = Number(number);
    waitingSince = heard < sent ? Date.now() : 0;
    alert.hidden = true;
    if (reply.html === undefined) return;
    Object.assign(pictures, reply.pictures);
    const had = holder.contains(document.activeElement);
    show(holder, reply.html, heard >= acted);
    holder.querySelectorAll("[role=radiogroup]").forEach((group, index) => {
      for (const radio of group.querySelectorAll("input")) radio.name = `${view}-${index}`;
    });
    // Radios uncheck one another as their groups are renamed, so they are set last.
    if (heard >= acted) holder.querySelectorAll("input").forEach((i) => i.type === "radio" && restore(i));
    offline = reply.offline ?? offline;
    watched = Boolean(reply.watched);
    if (reply.players && players && !players.closed) showPlayers(players, reply.players);
    if (mine && reply.download) save(reply.download);
    if (mine && reply.focus) bringIntoView(reply.focus);
    // What was pressed may be gone, and the keyboard must not fall back to the top of the page.
    else if (had && !holder.contains(document.activeElement)) marked("roll")?.focus({ preventScroll: true });
    if (mine && reply.glance) holder.querySelector(reply.glance)?.scrollIntoView({ block: "nearest" });
    if (growing && heard >= acted) {
      /** @type {HTMLElement | null} */ (growing.querySelector(":scope > .row:last-of-type input"))?.focus();
      growing = null;
    }
    followDesk(reply);
    if (reply.stored && !askedToKeep) askToKeepStorage();
    host.dataset.answered = String(heard);
    host.setAttribute("aria-busy", String(Boolean(reply.busy) || heard < acted));
    clearTimeout(polling);
    if (reply.busy) polling = window.setTimeout(() => send({ work: true }), POLL);
  }

  /** @param {Window} screen @param {string} html */
  function showPlayers(screen, html) {
    const main = screen.document.querySelector("main");
    if (main) show(main, html, true);
    screen.document.title = main?.querySelector("h1")?.textContent ?? "";
  }

  /** @param {string} mark @returns {HTMLElement | null} */
  const marked = (mark) => holder.querySelector(`[data-mark="${mark}"]`);

  /** @param {string} mark */
  function bringIntoView(mark) {
    const target = marked(mark);
    // A move that cannot be made yet may only be waiting for a name.
    const boxes = target?.matches(".roll:not(.primary)") ? holder.querySelectorAll(".panel .grows input") : [];
    const empty = /** @type {HTMLInputElement[]} */ ([...boxes]).find((box) => !box.value);
    (empty ?? target)?.focus({ preventScroll: true });
    (mark === "roll" ? target?.closest("section") : target)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
  const around = (event, selector) => /** @type {Element} */ (event.target).closest(selector);

  holder.addEventListener("click", (event) => {
    const source = around(event, "[data-do], [data-once]");
    if (!source || source.matches(FIELDS)) return;
    // The second click of a double one is no second move, whatever has come under it since.
    if (event.detail > 1 && "once" in source.dataset) return;
    if ("players" in source.dataset) {
      players = openPlayers();
      sessionStorage.setItem(PLAYERS, "open");
    }
    host.setAttribute("aria-busy", "true");
    growing = source.matches(".rows > .add") ? source.parentElement : null;
    // What was typed again after a reload has had no change event.
    for (const field of fields()) if (unsent.has(field)) commit(field);
    act(source);
  });

  holder.addEventListener("input", (event) => {
    const field = /** @type {Field} */ (event.target);
    if (!field.matches("input:not([type=radio], [type=checkbox], [type=file]), textarea")) return;
    unsent.add(field);
    keepDesk();
    host.setAttribute("aria-busy", String("live" in field.dataset));
    clearTimeout(typing);
    if ("live" in field.dataset || field.type === "range") typing = window.setTimeout(() => commit(field), TYPING);
  });

  holder.addEventListener("change", async (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    const file = field.files?.[0];
    if (file) {
      act(field, { file: { name: file.name, data: await inBase64(file) } });
      field.value = ""; // The same file can then be sent again, once it is mended.
    } else if (unsent.has(field) || field.matches("select, [type=radio], [type=checkbox]")) {
      host.setAttribute("aria-busy", "true");
      commit(field);
    }
  });

  holder.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    // A notebook would take the arrows and the letters for its own shortcuts.
    if (!(event.ctrlKey || event.metaKey || event.shiftKey)) event.stopPropagation();
    if (event.key === "Enter" && event.repeat && !target.matches("textarea")) {
      event.preventDefault();
    } else if (event.key === "Enter" && target.matches("input:not([type=file]), select")) {
      event.preventDefault();
      if (unsent.has(target)) commit(/** @type {Field} */ (target));
      const usual = around(event, "[data-enter]")?.querySelector("[data-default]");
      if (usual) {
        host.setAttribute("aria-busy", "true");
        act(element(usual));
      }
    } else if (["Enter", " "].includes(event.key) && target.matches("g[data-do]")) {
      event.preventDefault();
      act(target);
    } else if (event.key === "Escape" && around(event, "[data-escape]")) {
      unsent.delete(target);
      send({ do: ["root", "escape"] });
    } else if (event.key === "/" && !target.matches(FIELDS) && marked("search")) {
      event.preventDefault();
      bringIntoView("search");
    }
  });

  /** A notebook's shortcuts are off in here, but for the one that saves. @param {KeyboardEvent} event */
  function letSaveThrough(event) {
    const saves = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
    host.toggleAttribute("data-lm-suppress-shortcuts", !saves);
  }
  window.addEventListener("keydown", letSaveThrough, true);

  /** A button with a `data-key` answers to it, anywhere on a page of its own. @param {KeyboardEvent} event */
  function pressByKey(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const isOurs = holder.contains(target) || target.matches(".rpg-page");
    if (!isOurs || target.matches(FIELDS) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const buttons = /** @type {HTMLElement[]} */ ([...holder.querySelectorAll("[data-key]")]);
    buttons.find((button) => button.dataset.key === event.key.toLowerCase())?.click();
  }
  window.addEventListener("keydown", pressByKey, true);

  holder.addEventListener("dragstart", (event) => {
    event.dataTransfer?.setData("text/x-token", around(event, "[data-drag]")?.dataset.drag ?? "");
  });
  holder.addEventListener("dragover", (event) => around(event, "[data-drop]") && event.preventDefault());
  holder.addEventListener("drop", (event) => {
    const [place, token] = [around(event, "[data-drop]"), event.dataTransfer?.getData("text/x-token")];
    if (place && token) send({ do: JSON.parse(place.dataset.drop ?? ""), value: token });
  });

  const heartbeat = setInterval(() => {
    if (waitingSince && Date.now() - waitingSince > SILENCE) {
      lost();
      waitingSince = Date.now();
      onSilence?.();
    }
    if (watched && !waitingSince) send({ ping: true });
    if (players?.closed) {
      players = null;
      sessionStorage.removeItem(PLAYERS);
      send({ do: ["root", "players", false] });
    }
  }, HEARTBEAT);

  return {
    holder,
    receive,
    lost,
    greet() {
      mayResume = true;
      send({ hello: true });
      // After a reload, the players' window is still there under its name.
      if (document.body.matches(".rpg-page") && sessionStorage.getItem(PLAYERS)) {
        players = openPlayers();
        if (players) send({ do: ["root", "players"] });
      }
    },
    close() {
      window.removeEventListener("keydown", letSaveThrough, true);
      window.removeEventListener("keydown", pressByKey, true);
      clearInterval(heartbeat);
      clearTimeout(polling);
      post({ bye: true });
    },
  };
}

/**
 * @typedef {object} Model What anywidget gives a view.
 * @property {(name: string) => string} get
 * @property {(message: object) => void} send
 * @property {(event: string, take: (reply: Reply) => void) => void} on
 * @property {(event: string, take: (reply: Reply) => void) => void} off
 */
export default {
  /** @param {{model: Model, el: HTMLElement}} widget */
  render({ model, el }) {
    const view = mount(el, (message) => model.send(message));
    view.holder.innerHTML = model.get("still");
    model.on("msg:custom", view.receive);
    view.greet();
    return () => {
      model.off("msg:custom", view.receive);
      view.close();
    };
  },
};
