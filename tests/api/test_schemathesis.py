"""Generated requests, valid and not, to every endpoint. FUZZ_EXAMPLES=300 goes deeper."""

import os
import subprocess
import sys


def test_no_request_gives_a_server_error_or_an_answer_outside_its_schema(server, tmp_path):
    options = {
        "--checks": "not_a_server_error,response_schema_conformance,content_type_conformance",
        "--phases": "examples,fuzzing",
        "--max-examples": os.environ.get("FUZZ_EXAMPLES", "4"),
        "--seed": "1",
        "--suppress-health-check": "all",
        "--request-timeout": "60",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    arguments = [part for option in options.items() for part in option]
    result = subprocess.run(command + arguments, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-1000:]
    assert " generated" in result.stdout
