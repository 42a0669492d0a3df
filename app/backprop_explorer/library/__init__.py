"""The Python API. It needs no server, and refuses bad input with the REST API's messages."""
