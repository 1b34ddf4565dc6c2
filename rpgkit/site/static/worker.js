// Runs a table or the dice lab for play.js, away from the page so that the page stays quick.
import { startPython } from "./boot.js";

const asked = new URL(import.meta.url).searchParams;

try {
  const pyodide = await startPython(["own", "libraries"], (news) => postMessage({ news }));
  const send = (/** @type {string} */ reply) => postMessage({ reply });
  const receive = pyodide.pyimport("rpgkit.site.inside").open_view(asked.get("game"), asked.get("lang"), send);
  onmessage = (event) => receive(event.data);
  postMessage({ ready: true });
} catch (error) {
  postMessage({ news: { failure: String(error).trim().split("\n").pop() } });
}
