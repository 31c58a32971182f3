"""Write the profile's report from its committed runs, and its error browser."""

from pointerlab.pipeline.report import report
from pointerlab.runner.stage import run_stage

if __name__ == "__main__":
    run_stage(report)
