// Turns each .py under a folder into a .pyc. Bytecode must come from the Python that will run it.
import { pathToFileURL } from "node:url";

const [runtime, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/files", folder);
pyodide.runPython(`
import py_compile
from pathlib import Path

for path in [*Path("/files").rglob("*.py")]:
    py_compile.compile(
        path,
        path.with_suffix(".pyc"),
        str(path.relative_to("/files")),
        doraise=True,
        optimize=2,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
`);
