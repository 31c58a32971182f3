"""What every stage script does first and last."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path

from pointerlab.common.errors import PointerlabError
from pointerlab.pipeline.profile import Profile

INTERRUPTED = 130


def run_stage(work: Callable[..., None]) -> None:
    """Call `work` with the profile of the current folder and the script's arguments.

    Scripts import torch and MLflow inside `work`, so a bad parameter is refused at once.
    """
    # Collections during those imports and at exit would take a quarter of a short stage's time.
    gc.set_threshold(200_000)
    try:
        work(Profile.at(Path()), *sys.argv[1:])
    except (PointerlabError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()
