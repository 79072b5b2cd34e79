// Runs Python off the page's thread, so that the page can end it.

const fetchAsUsual = fetch;
const here = (file) => new URL(file, import.meta.url).href;
const sizes = new Map(); // of the big files, by address
let underWay = 0; // downloads

const tell = (change) => postMessage({ underWay: (underWay += change) });

// Whatever waits for this goes no further, and the page ends the worker.
function fail(what, error) {
  postMessage({ failure: `${what}: ${error.message ?? error}` });
  return new Promise(() => {});
}

// Pyodide waits for ever for some downloads that have failed, and passes over others in silence.
// So all of them go through here, to be checked, and to tell the page that they are moving.
async function download(address) {
  const url = here(address);
  tell(+1);
  try {
    const response = await fetchAsUsual(url, { cache: self.name === "retry" ? "reload" : "no-cache" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const [reader, chunks] = [response.body.getReader(), []];
    for (let read; !(read = await reader.read()).done; chunks.push(read.value)) tell(0);
    const body = new Blob(chunks);
    if (body.size !== (sizes.get(url) ?? body.size)) throw new Error("it arrived damaged");
    tell(-1);
    const type = url.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(await body.arrayBuffer(), { headers: { "Content-Type": type } });
  } catch (error) {
    return fail(`Could not download ${url.split("/").at(-1)}`, error);
  }
}

async function load(script) {
  await download(script);
  return import(here(script)).catch((error) => fail(`Could not download ${script.split("/").at(-1)}`, error));
}

try {
  const site = await (await download("site.json")).json();
  for (const [file, size] of Object.entries(site.sizes)) sizes.set(here(file), size);
  self.fetch = download;
  const [{ loadPyodide }] = await Promise.all(["pyodide/pyodide.mjs", "pyodide/pyodide.asm.js"].map(load));
  const [pyodide, table] = await Promise.all([
    loadPyodide({ stdin: () => null }),
    download("table.py").then((response) => response.text()),
  ]);
  await pyodide.loadPackage(here(site.wheel), { messageCallback() {} });
  self.fetch = fetchAsUsual;
  const answer = pyodide.runPython(`${table}\nHost().answer`);
  onmessage = ({ data }) => postMessage(JSON.parse(answer(JSON.stringify(data))));
  postMessage({ hooks: JSON.parse(pyodide.runPython("json.dumps(hooks())")) });
} catch (error) {
  fail("Python could not start", error);
}
