"""The cases' data: real sets, downloaded once to the user's cache, and a made-up KB of any size.

Imports are lazy, because a command's peak memory includes that of the process that starts it.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pointerlab.common.datasets import DataSet

KINDS = "gas station", "hospital", "coffee or tea place", "parking garage", "grocery store"
QUESTIONS = "Where's the nearest Gas Station?", "What is the address?", "Is there any traffic?", "Thanks!"


def places(count: int) -> list[dict[str, str]]:
    return [
        {
            "poi": f"Place {number}",
            "distance": f"{number % 8 + 1} miles",
            "traffic_info": ("no", "moderate", "heavy")[number % 3] + " traffic",
            "poi_type": KINDS[number % len(KINDS)],
            "address": f"{number} Elm St",
        }
        for number in range(count)
    ]


def downloaded(data: "DataSet") -> dict[str, Path]:
    import platformdirs

    from pointerlab.pipeline.download import fetch

    cache, names = platformdirs.user_cache_path("pointerlab"), data.downloads()
    fetch(list(names.values()), cache)
    return {part: cache / name for part, name in names.items()}
