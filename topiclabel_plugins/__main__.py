"""``python -m topiclabel_plugins`` is the ``topiclabel`` command."""

import sys

from topiclabel_plugins.cli import main

if __name__ == "__main__":
    sys.exit(main())
