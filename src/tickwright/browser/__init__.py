"""A game in a browser. Its Python runs on Pyodide inside `worker/`, and `page/` is its window."""
