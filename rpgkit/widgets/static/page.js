// The table or a seat as a page of its own, linked to rpgkit by a web socket.
import { mount } from "./view.js";

const RETRY = 2000;
const [REVOKED, REPLACED] = [4403, 4409];

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const isSeat = main.dataset.socket === "seat";
const inFrench = document.documentElement.lang === "fr";

/** @type {WebSocket} */
let socket;
let [retry, asks, isOver] = [0, "", false];

const view = mount(
  main,
  (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  },
  // A phone that slept may hold a line that is dead, and never be told so.
  () => isSeat && !isOver && connect(),
);

/** @param {string} text */
function end(text) {
  isOver = true;
  view.close();
  main.innerHTML = '<div class="rpg seat"><div class="body"><p class="note" role="alert"></p></div></div>';
  /** @type {HTMLElement} */ (main.querySelector("p")).textContent = text;
}

function connect() {
  clearTimeout(retry);
  if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  const address = new URL(`${main.dataset.socket}${location.search}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  socket = new WebSocket(address, isSeat ? ["seat", location.hash.replace(/\W/g, "") || "none"] : []);
  socket.onopen = view.greet;
  socket.onmessage = (event) => {
    const reply = JSON.parse(event.data);
    view.receive(reply);
    if (reply.revoked) end(main.querySelector(".note")?.textContent ?? "");
    if (reply.asks && reply.asks !== asks && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
    asks = reply.asks ?? asks;
  };
  socket.onclose = ({ code }) => {
    if (isOver) return;
    if (code === REVOKED) {
      end(inFrench ? "Ce lien n'est plus valable. Demandez-en un autre au MJ." : "This link is no longer good. Ask the game master for a new one.");
    } else if (code === REPLACED) {
      end(inFrench ? "Cette place est ouverte ailleurs. Rechargez la page pour la reprendre." : "This seat is open elsewhere. Reload the page to take it again.");
    } else {
      view.lost();
      retry = window.setTimeout(connect, RETRY);
    }
  };
}

window.addEventListener("hashchange", () => location.reload());
connect();
