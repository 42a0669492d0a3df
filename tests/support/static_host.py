"""A plain file server, which compresses nothing and notes what it sends."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class StaticHost:
    def __init__(self, folder, held=None):
        """A file with `held` in its path waits for `release`."""
        sent, released = [], threading.Event()
        self.sent, self.release = sent, released.set

        class Handler(SimpleHTTPRequestHandler):
            def copyfile(self, source, output):
                if held and held in self.path:
                    released.wait(60)
                sent.append((self.path, len(content := source.read())))
                output.write(content)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self.server.shutdown()
        self.server.server_close()
