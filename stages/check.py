"""Check the three claims, and fail if one of the first two does not hold."""

import os

from pointerlab.common.errors import PointerlabError
from pointerlab.pipeline.profile import DVC_EXPERIMENT, Profile
from pointerlab.reporting.check import check
from pointerlab.runner.stage import run_stage


def main(profile: Profile) -> None:
    # An experiment is there to leave the baseline.
    findings = check(profile.plan(), [1] if os.environ.get(DVC_EXPERIMENT) else profile.params.claims)
    if findings.failures:
        raise PointerlabError(f"the check failed\n{findings.as_text()}")
    print(findings.as_text())


if __name__ == "__main__":
    run_stage(main)
