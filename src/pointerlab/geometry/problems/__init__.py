"""The problems, a file each. A problem owns its labels, its valid outputs and its metrics."""

from typing import TYPE_CHECKING

from pointerlab.common.registry import Registry

if TYPE_CHECKING:
    from pointerlab.geometry.problems.base import Problem

PROBLEMS: "Registry[Problem]" = Registry("PROBLEM", __name__)
