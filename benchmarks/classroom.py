"""100 students, who arrive over 5 s and stay a minute, with the workers that a room gets."""

import os
import subprocess
import sys
from pathlib import Path

from support.server import Server


def main():
    locust = [
        sys.executable,
        "-m",
        "locust",
        "-f",
        Path(__file__).with_name("students.py"),
        "--headless",
    ]
    quiet = ["--only-summary", "--loglevel", "ERROR", "--run-time", "65s", "--spawn-rate", "20"]
    for hog, together in (("", ""), ("1", ""), ("", "1"), ("1", "1")):
        with Server("--workers", str(min(4, os.cpu_count()))) as server:
            command = [*locust, *quiet, "--host", server.url, "--users", "101" if hog else "100"]
            done = subprocess.run(
                command,
                env=os.environ | {"HOG": hog, "TOGETHER": together},
                capture_output=True,
                text=True,
                timeout=120,
            )
            print(
                f"A class{', with a hog' * bool(hog)}{', together' * bool(together)}:",
                done.stdout.strip() or done.stderr,
            )


if __name__ == "__main__":
    main()
