"""Write the profile's tables from its metric files."""

from pointerlab.pipeline.stage import run_stage
from pointerlab.reporting.report import write_report

if __name__ == "__main__":
    run_stage(lambda profile: write_report(profile.plan()))
