"""Test each seed of the run that the argument names."""

from pointerlab.pipeline.profile import Profile
from pointerlab.runner.stage import run_stage


def main(profile: Profile, run: str) -> None:
    from pointerlab.pipeline.evaluate import evaluate_run
    from pointerlab.pipeline.job import Job

    evaluate_run(Job.of_run(profile, run))


if __name__ == "__main__":
    run_stage(main)
