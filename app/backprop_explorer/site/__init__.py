"""The whole product as static files: this same package runs in the browser, through Pyodide."""
