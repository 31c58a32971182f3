"""Train and test one further seed of a run, for `pointerlab baseline`. DVC does not run this."""

from pointerlab.common.files import write_atomically
from pointerlab.pipeline.evaluate import evaluate
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile
from pointerlab.pipeline.train import train
from pointerlab.runner.baseline import outputs_folder, result_file
from pointerlab.runner.stage import run_stage


def main(profile: Profile, run: str, seed: str) -> None:
    job = Job(profile, run, int(seed), outputs_folder(profile))
    train(job)
    write_atomically(result_file(profile, run, job.seed), evaluate(job).result.model_dump_json())


if __name__ == "__main__":
    run_stage(main)
