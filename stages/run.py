"""Run one stage with this copy of the source, which in a DVC experiment is not the installed one."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).absolute().parents[1] / "src"))
    from pointerlab.runner.stage import main

    main(*sys.argv[1:])
