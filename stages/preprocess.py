"""Prepare the data set that the argument names."""

from pointerlab.pipeline.preprocess import preprocess
from pointerlab.runner.stage import run_stage

if __name__ == "__main__":
    run_stage(preprocess)
