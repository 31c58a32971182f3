"""Fetch the files that the profile's data sets need."""

from pointerlab.pipeline.sources import download
from pointerlab.runner.stage import run_stage

if __name__ == "__main__":
    run_stage(download)
