// Pyodide in Node as a `python` command, with a wheel installed. It sees the current folder.
//   node python.mjs PYODIDE_FOLDER WHEEL PACKAGES_FOLDER (SCRIPT | -m MODULE) [ARGUMENT...]
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, wheel, packages, ...args] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(resolve(folder, "pyodide.mjs")));

const started = performance.now();
const pyodide = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1" } });
const booted = performance.now();
await pyodide.loadPackage(resolve(wheel), { messageCallback() {} });
pyodide.runPython("import cantstop");
const seconds = (from, to) => ((to - from) / 1000).toFixed(2);
console.error(
  `Pyodide ${pyodide.version} started in ${seconds(started, booted)} s,`,
  `and loaded the wheel in ${seconds(booted, performance.now())} s`,
);

pyodide.mountNodeFS("/project", process.cwd());
pyodide.mountNodeFS("/packages", resolve(packages));
const run = pyodide.runPython(`
import os, runpy, sys, traceback

def run(args):
    os.chdir("/project")
    sys.path.append("/packages")
    try:
        if args[0] == "-m":
            sys.argv = args[1:]
            runpy.run_module(args[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv = args
            sys.path.insert(0, os.path.dirname(args[0]))
            runpy.run_path(args[0], run_name="__main__")
    except SystemExit as ending:
        return 1 if ending.code else 0
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0

run`);
process.exitCode = run(pyodide.toPy(args));
