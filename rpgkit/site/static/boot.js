// Starts Pyodide with rpgkit in it, in a worker: a table's, or a JupyterLite kernel's.
import { fetchOwn, LIVE, NEWS, readSite } from "./site.js";

const RUNTIME = ["pyodide.asm.wasm", "python_stdlib.zip"];
const NEWLINE = 10;

/**
 * Fetch and inflate some of the site's parts, all at once.
 * @param {string[]} names @param {(news: import("./site.js").News) => void} tell
 */
async function download(names, tell) {
  const { parts } = await readSite();
  const total = names.reduce((sum, name) => sum + parts[name].size, 0);
  let done = 0;
  /** @param {string} name */
  async function one(name) {
    const counted = new TransformStream({
      transform(chunk, out) {
        tell({ done: (done += chunk.length), total });
        out.enqueue(chunk);
      },
    });
    const { body } = await fetchOwn(parts[name].file);
    return new Response(body?.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  }
  return Promise.all(names.map(one));
}

/** Lay out a pack of `runtime.py` as files. @param {any} FS @param {string} root @param {ArrayBuffer} pack */
function unpack(FS, root, pack) {
  const bytes = new Uint8Array(pack);
  let start = bytes.indexOf(NEWLINE) + 1;
  const folders = new Set();
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)))) {
    const path = `${root}/${name}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    FS.writeFile(path, bytes.subarray(start, (start += size)), { canOwn: true });
  }
}

/**
 * @param {string[]} packs @param {(news: import("./site.js").News) => void} tell
 * @param {object} [options]
 */
export async function startPython(packs, tell, options = {}) {
  const indexURL = new URL("./", import.meta.url).href;
  const [parts, loader, { default: createPyodideModule }] = await Promise.all([
    download([...RUNTIME, ...packs], tell),
    import(`${indexURL}pyodide.mjs`),
    import(`${indexURL}pyodide.asm.mjs`),
  ]);
  // Pyodide fetches its own two files, and has no option to be handed them.
  const { fetch } = globalThis;
  globalThis.fetch = async (address, init) => {
    const part = RUNTIME.findIndex((name) => String(address) === indexURL + name);
    if (part < 0) return fetch(address, init);
    return new Response(parts[part], { headers: { "Content-Type": "application/wasm" } });
  };
  const roots = packs.map((name) => `/site/${name}`);
  const env = { PYTHONPATH: roots.join(":"), RPGKIT_STORE: new URL("api/rpgkit/", LIVE).href };
  const pyodide = await loader.loadPyodide({ ...options, indexURL, createPyodideModule, env, packages: [] });
  globalThis.fetch = fetch;
  roots.forEach((root, index) => unpack(pyodide.FS, root, parts[RUNTIME.length + index]));
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  return pyodide;
}

/** What JupyterLite calls, in place of Pyodide's own function. @param {object} options */
export async function loadPyodide(options) {
  const channel = new BroadcastChannel(NEWS);
  try {
    const packs = ["own", "libraries", "kernel", "lite"];
    const pyodide = await startPython(packs, (news) => channel.postMessage(news), options);
    pyodide.pyimport("rpgkit.site.inside").start_kernel();
    return pyodide;
  } catch (error) {
    channel.postMessage({ failure: String(error) });
    throw error;
  }
}
