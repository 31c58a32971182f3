"""The three problems of the paper. Each owns its labels, its valid outputs and its metrics."""

from pointerlab.geometry.problems.delaunay import Delaunay
from pointerlab.geometry.problems.hull import Hull
from pointerlab.geometry.problems.problem import Problem
from pointerlab.geometry.problems.tsp import Tsp

PROBLEMS: dict[str, Problem] = {"hull": Hull(), "delaunay": Delaunay(), "tsp": Tsp()}
