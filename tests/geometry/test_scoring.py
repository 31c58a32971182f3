import pytest

from pointerlab.common.errors import InputError
from pointerlab.common.tally import totals
from pointerlab.experiments.scoring import score_file
from pointerlab.geometry.problems import PROBLEMS

SQUARE = "0 0 1 0 1 1 0 1 0.5 0.25"
HULL, TOUR = f"{SQUARE} output 1 2 3 4 1\n", f"{SQUARE} output 1 5 2 3 4 1\n"
TRIANGLES = f"{SQUARE} output 1 4 5 <ENDT> 1 2 5 <ENDT> 3 4 5 <ENDT> 2 3 5\n"


def score_files(task, gold, predictions):
    return PROBLEMS[task].summarise(totals(score_file(task, gold, predictions).tally))


@pytest.fixture
def score(tmp_path):
    def score(name, gold, predictions):
        (tmp_path / "gold").write_text(gold, newline="")
        (tmp_path / "found").write_text(predictions, newline="")
        return score_files(name, tmp_path / "gold", tmp_path / "found")

    return score


@pytest.mark.parametrize(
    ("prediction", "accuracy", "area"),
    [
        ("1 2 3 4 1", 100, 100),
        ("3 4 1 2", 100, 100),
        ("[4, 3, 2, 1]", 100, 100),
        ("1 2 3 1", 0, 50),
        ("1 5 2 3 4 1", 0, 87.5),
        ("1 3 2 4 1", 0, "FAIL"),
        ("1 2 1", 0, "FAIL"),
        ("", 0, "FAIL"),
    ],
)
def test_hull(score, prediction, accuracy, area):
    scores = score("hull", HULL, prediction + "\n")
    assert (scores["accuracy"], scores["area"]) == (accuracy, area)


def test_area_fails_only_above_one_percent_of_crossed_polygons(score):
    assert score("hull", HULL * 100, "1 3 2 4\n" + "1 2 3\n" * 99) == {
        "accuracy": 0,
        "area": 50,
        "simple_polygons": 99,
    }
    assert score("hull", HULL * 100, "1 3 2 4\n" * 2 + "1 2 3\n" * 98)["area"] == "FAIL"


@pytest.mark.parametrize(
    ("prediction", "expected"),
    [
        ("5 3 2 <ENDT> 1 2 5 3 4 5 1 4 5", (100, 100, 100)),
        ("1 2 5 1 2 3", (0, 25, 50)),
        ("1 2 5 3", (0, 25, 50)),
    ],
)
def test_delaunay(score, prediction, expected):
    assert tuple(score("delaunay", TRIANGLES, prediction).values()) == expected


def test_tsp(score):
    best, found = 3 + 2 * (0.5**2 + 0.25**2) ** 0.5, 3 + 2 * (0.5**2 + 0.75**2) ** 0.5
    assert score("tsp", TOUR, "1 2 3 5 4") == pytest.approx(
        {"tour_length": found, "gap": 100 * (found / best - 1)}
    )


def test_files_as_windows_saves_them(score):
    gold = "\ufeff\r\n" + (HULL.upper().replace(" ", "\t") + "\n").replace("\n", "\r\n") * 2
    assert score("hull", gold, "1;2;3;4\r\n\r\n1,2,3\r\n\r\n")["accuracy"] == 50


@pytest.mark.parametrize(
    ("name", "gold", "predictions", "message"),
    [
        ("hull", HULL * 2, "1 2 3\n", "found: has 1 predictions for 2 instances"),
        ("hull", HULL, "0 1 2", "found:1: expected a point's number from 1 to 5, found '0'"),
        ("hull", HULL + SQUARE, "", "gold:2: expected coordinates, the word 'output'"),
        ("hull", HULL.replace("0.25", "nan"), "", "gold:1: a coordinate is NaN"),
        ("hull", HULL.replace("0.25", "0,25"), "", "gold:1: coordinates are numbers with a decimal point"),
        ("hull", HULL.replace(" 0.25", ""), "", "gold:1: expected x and y"),
        ("hull", "0 0 1 1 2 2 output 1 2 3 1", "", "gold:1: the hull has no area"),
        ("hull", "\n", "", "gold: holds no instance"),
        ("delaunay", HULL, "", "gold:1: a triangulation is"),
        ("tsp", HULL, "", "gold:1: a tour visits each of the 5 cities once"),
        ("tsp", TOUR, "1 2 3 4 1", "found:1: a tour visits each"),
    ],
)
def test_bad_input_is_named(score, name, gold, predictions, message):
    with pytest.raises(InputError, match=message):
        score(name, gold, predictions)
