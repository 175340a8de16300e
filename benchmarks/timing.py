"""Timing one piece of work in a fresh process."""

import json
import resource
import subprocess
import sys
import time


def timed(work):
    """Return the seconds that a call takes."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_megabytes():
    """Return the most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def in_fresh_process(*arguments):
    """Run the current script with `--one ARGUMENTS`, and return the JSON that it prints last."""
    command = [sys.executable, "-W", "ignore", *sys.argv[:2], "--one", *map(str, arguments)]
    return json.loads(subprocess.check_output(command).splitlines()[-1])
