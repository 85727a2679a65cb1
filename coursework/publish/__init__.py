"""The browser edition: a static JupyterLite site that runs the course on Pyodide."""
