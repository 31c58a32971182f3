"""Reaching a Ray cluster."""

import logging
import os
import socket
import threading
from typing import Any
from urllib.parse import urlsplit

from pointerlab.common.errors import PointerlabError

MOST_WORKERS = 64
"""Each training keeps two small processes waiting on the driver."""
CONNECT_SECONDS = 5

_connecting = threading.Lock()


def connect(address: str) -> Any:
    """Gives the `ray` module. `address` is HOST:PORT on one of its nodes, or ray://HOST:PORT anywhere."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError as error:
        raise PointerlabError("a cluster needs the extra `ray`; `make install-ray` installs it") from error
    with _connecting:
        if not ray.is_initialized():
            try:
                # Ray itself would keep trying for minutes, or for `local` start a cluster of its own.
                place = urlsplit(address if "://" in address else f"//{address}")
                if not place.port:
                    raise ValueError("expected HOST:PORT or ray://HOST:PORT")
                socket.create_connection((place.hostname, place.port), CONNECT_SECONDS).close()
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
                cause = " ".join(str(error).split())
                raise PointerlabError(f"cannot reach the cluster {address}: {cause}") from error
    return ray


def count_workers(address: str) -> int:
    ray = connect(address)
    resources = ray.cluster_resources()
    ray.shutdown()
    if not resources.get("CPU"):
        raise PointerlabError(f"the cluster {address} has no node with a CPU to offer")
    return min(int(resources["CPU"]), MOST_WORKERS)
