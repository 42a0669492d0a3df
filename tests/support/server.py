"""The real command, in its own process, on a free port."""

import re
import socket
import subprocess
import sys
import time

import httpx


class Server:
    def __init__(self, *arguments, **options):
        command = (sys.executable, "-m", "backprop_explorer", *arguments)
        self.command, self.options, self.port = command, options, 0

    def start(self):
        arguments = [*self.command, "--no-browser", "--port", str(self.port)]
        self.process = subprocess.Popen(
            arguments, stdout=subprocess.PIPE, text=True, **self.options
        )
        self.url, self.port = re.search(
            r"(http://\S+:(\d+))/", self.process.stdout.readline()
        ).groups()
        for _ in range(300):
            try:
                httpx.get(f"{self.url}/api/health", trust_env=False).raise_for_status()
                return self
            except httpx.TransportError:
                time.sleep(0.1)
        raise TimeoutError("the server did not start")

    def post(self, path, length):
        """A connection on which the application is waiting for a body of that length."""
        connection = socket.create_connection(("127.0.0.1", int(self.port)), timeout=60)
        head = f"POST {path} HTTP/1.1\r\nHost: test\r\nContent-Length: {length}\r\n"
        connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        return connection

    def stop(self):
        self.process.terminate()
        self.process.wait(20)
        self.process.stdout.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
