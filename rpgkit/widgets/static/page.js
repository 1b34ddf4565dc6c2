// The table as a page of its own, linked to `rpgkit play` by a web socket.
import { mount } from "./view.js";

const RETRY = 2000;

/** @type {WebSocket} */
let socket;

const view = mount(/** @type {HTMLElement} */ (document.querySelector("main")), (message) => {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
});

function connect() {
  socket = new WebSocket(`ws://${location.host}/table${location.search}`);
  socket.onopen = view.greet;
  socket.onmessage = (event) => view.receive(JSON.parse(event.data));
  socket.onclose = () => {
    view.lost();
    setTimeout(connect, RETRY);
  };
}

connect();
