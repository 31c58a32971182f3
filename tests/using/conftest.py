import shlex

import pytest
from click.testing import CliRunner

from pointerlab.cli import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


@pytest.fixture
def run():
    def invoke(command, typed=None):
        result = CliRunner().invoke(main, shlex.split(command), input=typed, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return invoke


@pytest.fixture
def refusal():
    def invoke(command, typed=None):
        result = CliRunner().invoke(main, shlex.split(command), input=typed, catch_exceptions=False)
        assert (result.exit_code, result.stdout) == (1, ""), result.output
        [line] = result.stderr.splitlines()
        return line

    return invoke
