"""The ``topiclabel`` command."""

import io
import os
import re
import sys
import warnings
from collections.abc import Sequence

from topiclabel_plugins.cli.arguments import parser

# The library's advice, as the command spells it.
_SPELLINGS = {
    r"keep=load_labels\((.+?)\)(?= to)": r"--keep \1",
    r"They are kept in \.unplaced\..*": "They are kept in any .json, .xlsx or .csv output.",
    r"\boverwrite=True": "--overwrite",
    r"\b(alternatives|candidates|context|keep|language|method|only)=(?=\S*\w)": r"--\1 ",
    r"\b(alternatives|candidates|context|keep|language|method|only)=": r"--\1",
    r"Save it as UTF-8\.": "Save it as UTF-8, or name its encoding with --encoding.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code: 0, 1 for a failure, 130 if interrupted.

    Wrong usage exits with 2.
    """
    options = parser().parse_intermixed_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every console has every letter.
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain("warning", message)
            # Imported late, so that --help is instant.
            from topiclabel_plugins.cli.run import run

            run(options)
            sys.stdout.flush()
    except KeyboardInterrupt:
        _complain("error", "Interrupted.")
        return 130
    except BrokenPipeError:
        # The reader has had enough. Python would try to flush once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if options.traceback:
            raise
        is_foreseen = isinstance(error, ValueError | TypeError | OSError | ImportError)
        _complain("error", error if is_foreseen else f"{error!r}. --traceback shows where.")
        return 1
    return 0


def _complain(kind: str, message: object) -> None:
    text = str(message)
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    print(f"topiclabel: {kind}: {text}", file=sys.stderr)
