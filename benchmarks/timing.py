"""Timing one piece of work in a fresh process."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path


def timed(work):
    """Return the seconds that a call takes."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_megabytes():
    """Return the most memory that this process has held, on Linux."""
    # getrusage would count the peak of the parent process too.
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def in_fresh_process(*arguments):
    """Run the current script with `--one ARGUMENTS`, and return the JSON that it prints last."""
    command = [sys.executable, "-W", "ignore", *sys.argv[:2], "--one", *map(str, arguments)]
    return json.loads(subprocess.check_output(command).splitlines()[-1])
