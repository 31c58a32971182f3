"""Tests of whole workflows with the real tools. `make test-slow` runs them."""

from pipeline.conftest import finished_project, fresh_project, project  # noqa: F401
