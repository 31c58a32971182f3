"""Train each seed of the run that the argument names."""

from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile
from pointerlab.pipeline.stage import run_stage
from pointerlab.pipeline.train import train


def main(profile: Profile, run: str) -> None:
    for job in Job.of_run(profile, run):
        train(job)


if __name__ == "__main__":
    run_stage(main)
