"""The report stage."""

from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.browser import write_browser
from pointerlab.reporting.report import write_report


def report(profile: Profile) -> None:
    evidence = write_report(profile.plan())
    write_browser(profile.error_browser, profile.artifacts / "predictions", evidence.outcomes)
