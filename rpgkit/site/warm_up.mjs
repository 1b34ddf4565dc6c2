// Runs `warm_up.py` in Pyodide, with the folders where a browser will have them.
import process from "node:process";
import { pathToFileURL } from "node:url";

const [folder, mounts] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
// Bytecode is a tenth smaller with no columns. A traceback still has its lines.
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
for (const [name, path] of Object.entries(JSON.parse(mounts))) {
  pyodide.mountNodeFS(`/site/${name}`, path);
}
try {
  pyodide.runPython(`
import sys
sys.path += ["/site/own", "/site/libraries", "/site/kernel", "/site/lite"]
sys.dont_write_bytecode = False
from rpgkit.site.warm_up import warm_up
warm_up("/site/own", "/site/report")
`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
