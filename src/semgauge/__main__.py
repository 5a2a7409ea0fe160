"""`python -m semgauge`."""

import sys

from semgauge.cli import main

if __name__ == "__main__":
    sys.exit(main())
