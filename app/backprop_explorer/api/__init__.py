"""The REST API, as a plain ASGI application: no threads, processes or files."""
