// Runs Python away from the page, so that the page stays quick: a table, the dice lab, or a page's cells.
import { startPython } from "./boot.js";
import { LIVE } from "./site.js";

const DRIVE = "/drive/";

/** @param {string} path */
async function fetchFile(path) {
  const response = await fetch(new URL(`files/${path.split("/").map(encodeURIComponent).join("/")}`, LIVE));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return { path: DRIVE + path, bytes: new Uint8Array(await response.arrayBuffer()) };
}

/**
 * The result takes the page's other messages.
 * @param {{language: string, game?: string, folder?: string, files?: string[]}} asked
 * @returns {Promise<(data: any) => void>}
 */
async function start({ language, game, folder, files = [] }) {
  const [pyodide, fetched] = await Promise.all([
    startPython(["own", "libraries"], (news) => postMessage({ news })),
    Promise.all(files.map(fetchFile)),
  ]);
  if (folder === undefined) {
    const send = (/** @type {string} */ reply) => postMessage({ reply });
    const receive = pyodide.pyimport("rpgkit.site.inside").open_view(game, language, send);
    return ({ message }) => receive(message);
  }
  for (const { path, bytes } of fetched) {
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, bytes);
  }
  const send = (/** @type {number} */ card, /** @type {string} */ reply) => postMessage({ card, reply });
  const cards = pyodide.pyimport("rpgkit.site.inside").open_page(DRIVE + folder, language, send);
  return ({ card, message, source }) =>
    source === undefined ? cards.receive(card, message) : postMessage({ ran: JSON.parse(cards.run(source)) });
}

/** The last line of a traceback says what went wrong. @param {unknown} error */
const reasonOf = (error) => String(error).trim().split("\n").pop();

onmessage = async ({ data: asked }) => {
  try {
    const take = await start(asked);
    onmessage = ({ data }) => {
      try {
        take(data);
      } catch (error) {
        postMessage(data.card === undefined ? { news: { failure: reasonOf(error) } } : { broken: reasonOf(error) });
      }
    };
    postMessage({ ready: true });
  } catch (error) {
    postMessage({ news: { failure: reasonOf(error) } });
  }
};
