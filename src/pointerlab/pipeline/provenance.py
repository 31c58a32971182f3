"""The commit that a result comes from."""

import subprocess

from pointerlab.pipeline.profile import Profile


def commit_of(profile: Profile) -> str:
    """With `-dirty` when the source or the parameters differ from it."""

    def git(*arguments: str) -> str:
        return subprocess.run(
            ["git", *arguments], cwd=profile.root, capture_output=True, text=True
        ).stdout.strip()

    commit = git("rev-parse", "--verify", "--quiet", "HEAD")
    changes = git("status", "--porcelain", "src", "stages", str(profile.folder / "params.yaml"))
    return f"{commit}{'-dirty' if changes else ''}" if commit else "unknown"
