"""Scoring a file of predictions."""

from pathlib import Path

from pointerlab.geometry.files import read_labelled, read_predictions
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.problem import Scores


def score_files(name: str, gold: Path, predictions: Path) -> Scores:
    problem = PROBLEMS[name]
    points, truths = read_labelled(gold, problem)
    return problem.score(points, truths, read_predictions(predictions, problem, points))
