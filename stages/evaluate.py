"""Test each seed of the run that the argument names."""

from pointerlab.pipeline.evaluate import evaluate_run
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.stage import run_stage

if __name__ == "__main__":
    run_stage(lambda profile, run: evaluate_run(Job.of_run(profile, run)))
