"""What the lead's Bash call runs to put one task to another vendor: `python __main__.py RUN_FOLDER TICKET`."""

import os
import sys

# A plugin's referee is not installed, so Python must be told where it is.
sys.path.insert(0, os.path.abspath(os.path.join(__file__, "../../..")))

from rebut_referee.vendors.sitting import main

if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
