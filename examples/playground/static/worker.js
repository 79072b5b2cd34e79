// Runs Python off the page's thread, so that the page can end it.
import { loadPyodide } from "./pyodide/pyodide.mjs";

async function read(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file}: ${response.statusText}`);
  return response.text();
}

try {
  const [pyodide, site, table] = await Promise.all([
    loadPyodide({ stdin: () => null }),
    read("site.json").then(JSON.parse),
    read("table.py"),
  ]);
  await pyodide.loadPackage(new URL(site.wheel, import.meta.url).href, { messageCallback() {} });
  const answer = pyodide.runPython(`${table}\nHost().answer`);
  onmessage = ({ data }) => postMessage(JSON.parse(answer(JSON.stringify(data))));
  postMessage({});
} catch (error) {
  reportError(error);
}
