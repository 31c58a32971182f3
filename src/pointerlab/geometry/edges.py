"""A solution as the edges to draw."""


def edges_of(problem: str, solution: list[int]) -> set[tuple[int, int]]:
    size = 3 if problem == "delaunay" else max(len(solution), 1)
    cycles = [solution[start : start + size] for start in range(0, len(solution), size)]
    pairs = (pair for cycle in cycles for pair in zip(cycle, cycle[1:] + cycle[:1], strict=True))
    return {(min(a, b), max(a, b)) for a, b in pairs if a != b}
