"""Test the classical solver that the argument names."""

from pointerlab.pipeline.profile import Profile
from pointerlab.runner.stage import run_stage


def main(profile: Profile, name: str) -> None:
    from pointerlab.pipeline.solve import solve

    solve(profile, name)


if __name__ == "__main__":
    run_stage(main)
