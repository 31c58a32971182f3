"""Reading users' points."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

from pointerlab.common.errors import InputError
from pointerlab.geometry.data.readers.formats import stream_instances
from pointerlab.geometry.data.readers.tsplib import read_tour
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.tours.exact import best_tour

POINTS = [[0.5, 1.0], [1200.25, -3.0], [7.0, 8.5]]
TSPLIB = (
    "NAME: x\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n4 .5 1\n5 1200.25 -3\n6 7 8.5\n"
)


def read(content, columns=None):
    Path("points").write_bytes(content.encode() if isinstance(content, str) else content)
    return list(stream_instances(Path("points"), PROBLEMS["tsp"], columns))


def npy(array):
    np.save(content := io.BytesIO(), array)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("0.5,1\n1200.25,-3\n7,8.5", None),
        ("\ufeffX,Y\r\n0.5,1\r\n\r\n1200.25,-3\r\n,\r\n7,8.5\r\n", None),
        ("Survey 2024, part 1\n\ny;x\n1;0,5\n-3;1.200,25\n8,5;7\n", None),
        ("```\n0.5,1\n1200.25,-3\n7,8.5\n```\n", None),
        ("0,5 1\n1200,25 -3\n7 8,5\n", None),
        ("0,5 1,0\n1200,25 -3,0\n7,0 8,5\n", None),
        ('x,y\n"0,5",1\n"1200,25",−3\n7,"8,5"\n', None),
        ("a\tb\n0.5\t1\n1,200.25\t-3\n7\t8.5\n", None),
        ("# made by hand\n3\n0.5   1\n1200.25 -3\n  7 8.5e0\n", None),
        ("# y x\n1 0.5\n# 9 9\n-3 1200.25\n8.5 7\n", None),
        ("# y,x\n1,0.5\n-3,1200.25\n8.5,7\n", None),
        ("Survey, run 3 output\n0.5 1\n1200.25 -3\n7 8.5\n", None),
        ("Stops 3 May 2024\nx y\n0.5 1\n1200.25 -3\n7 8.5\n", None),
        ("| x | y |\n|---|--:|\n| 0.5 | 1 |\n| 1200.25 | -3 |\n| 7 | 8.5 |\n", None),
        (json.dumps([{"label": "shop", "x": x, "y": y} for x, y in POINTS]), None),
        ("# x y coordinates\n1 0.5 1\n2 1200.25 -3\n3 7 8.5\n", ["1", "2", "3"]),
        ("#,y,x\n4,1,0.5\n9,-3,1200.25\n6,8.5,7\n", ["4", "9", "6"]),
        ("n,kind,x,y\na,u,0.5,1\n# z,u,9,9\n#b,u,1200.25,-3\nc,u,7,8.5\n", ["a", "#b", "c"]),
        ("POINT_X,POINT_Y,name\n0.5,1,a\n1200.25,-3,b\n7,8.5,c\n", ["a", "b", "c"]),
        ("1,0.5,1\n2,1200.25,-3\n3,7,8.5\n", ["1", "2", "3"]),
        ("10 0.5 1\n30 1200.25 -3\n20 7 8.5\n", ["10", "30", "20"]),
        (",0,1\n0,0.5,1\n1,1200.25,-3\n2,7,8.5\n", ["0", "1", "2"]),
        ('"x" "y"\n"a" 0.5 1\n"b" 1200.25 -3\n"c" 7 8.5\n', ["a", "b", "c"]),
        (
            'City,Size,Lat,Lon\nSão Paulo,9,1,0.5\n#2,9,-3,1200.25\n"A, B",9,8.5,7\n',
            ["São Paulo", "#2", "A, B"],
        ),
        ("Survey, part 1\n0,5;1,0\n1200,25;-3,0\n7,0;8,5\n", None),
        ("Survey, part 1\n\neast,north\n0.5,1\n1200.25,-3\n7,8.5\n", None),
        ("0.5 ,1\n1200.25, -3\n7 , 8.5\n", None),
        ("0.5\t1\n1200.25 -3\n7 8.5\n", None),
        ("x,y\n0.5,1\n1200.25,-3\n7,8.5\n" + ",\n" * 200_000, None),
        ("id,x,y\n007,0.5,1\nNA,1200.25,-3\n−1.0,7,8.5\n", ["007", "NA", "−1.0"]),
        ("name,x,y,phone\na,0.5,1,555 0101\nb,1200.25,-3,555 0102\nc,7,8.5,555 0103\n", ["a", "b", "c"]),
        ("| n | x | y |\n|-|-|-|\n| a | 0.5 | 1 |\n| b | 1200.25 | -3 |\n| c | 7 | 8.5 |", ["a", "b", "c"]),
        (json.dumps(POINTS), None),
        (
            json.dumps({"Points": [{"id": i, "x": x, "y": y} for i, (x, y) in enumerate(POINTS)]}, indent=1),
            ["0", "1", "2"],
        ),
        ("0.5 1 1200.25 -3 7 8.5 output 1 2 3 1\n", None),
        ("0.5 1 1200.25 -3 7 8.5\n", None),
        (TSPLIB, ["4", "5", "6"]),
        (TSPLIB.lower().replace(":", " :").replace("\n", "\r\n\r\n") + "eof", ["4", "5", "6"]),
        (npy(POINTS), None),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_every_form_gives_the_same_points(content, names):
    [instance] = read(content)
    assert (instance.points.tolist(), instance.names) == (POINTS, names)


@pytest.mark.parametrize(
    "content",
    [json.dumps([POINTS] * 2), f"{POINTS}\n\n{POINTS}", npy([POINTS] * 2), "0.5 1 1200.25 -3 7 8.5\n" * 2],
)
def test_a_file_may_hold_several_instances(content):
    assert [instance.points.tolist() for instance in read(content)] == [POINTS] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no points"),
        ("x,y\n1,2\nnan,3\n", ":3: the coordinate nan is not finite"),
        ("1,oops\n1,2\n3,4\n", ":1: 'oops' is not a number"),
        ("# only, a comment\n", "expected rows with an x and a y"),
        ("NA,NA\n1,2\n3,4\n", ":1: 'NA' is not a number"),
        ("x,y\n1,2\n#N/A,#N/A\n3,4\n", ":3: '#N/A' is not a number"),
        ("name,a,b\nfoo,,\nbar,1,2\nbaz,3,4\n", ":2: has 1 values"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", ":2: has 4 values, but 2 headings"),
        ("x,y\n1.5,2,9\n3,4,8\n", ":2: has 3 values, but 2 headings"),
        ("5,2.5,7\n5,3.5,8\n", "has 3 columns of numbers"),
        ("NODE_COORD_SECTION\n1 1 2\nB 3 4\n", ":3: expected a node's number"),
        (",5\n1,2\n3,4\n", ":1: a coordinate is empty"),
        ("x,y\n1,2\n3,4\n5", ":4: has 1 values, but the other rows have 2"),
        ("id,x,y\na,1,2\nb,3,4\nTotal,4,6\n", ":4: 'Total' looks like a row of sums"),
        ("1.5,2.5,3.5\n4.5,5.5,6.5\n", "has 3 columns of numbers"),
        ('x,y\n"1,234",2\n3,4\n', ":2: the comma of 1,234 may mark decimals or thousands"),
        ("x;y\n1,5;2\n3.5;4\n", "is not a number as the other rows write them"),
        ('x,y\n1,2\n"3,4\n', ":3: not valid CSV"),
        ('x,y\n"1,2\n"3",4\n5,6\n', ":2: not valid CSV"),
        ('name,x,y\n"two\nlines",1,2\n\nc,3,far\n', ":5: 'far' is not a number"),
        ("x,y\n1\x002,3\n4,5\n", ":2: .* is not a number"),
        ("stop,e,n\npier,?,?\nbank,1,2\ninn,3,4\n", ":2: '.' is not a number"),
        ("stop;e;n;note\npier;soon;later\nbank;1;2\ninn;3;4\n", ":2: 'soon' is not a number"),
        ("name,e,n\n\npier,soon,later\nbank,1,2\ninn,3,4\n", ":3: 'soon' is not a number"),
        ("stop e n\npier not yet known\nbank 1 2\ninn 3 4\n", ":2: has 4 values"),
        ("pier,open,open\nbank,1,2\ninn,3,4\n", ":1: 'open' is not a number"),
        ("Stops, May\neast,north\n1,2\n3,4\n", ":2: .* if this line is the header, delete the title"),
        ("x;y\n70;40\n3.500;15\n", ":3: the point of 3.500 may mark decimals or thousands"),
        ("x;y\n7.250;4.100\n3.500;1.125\n", ":2: the point of 7.250 may mark"),
        ("x\ty\n70\t40\n3.500\t15\n", ":3: the point of 3.500 may mark"),
        ("x;y\n70;40\n3,500;15\n", ":3: the comma of 3,500 may mark"),
        ("1,2\n" * 9_000 + "3," * 9_000, ":9001: has 9,001 values, far more"),
        ("[[1, 2], [NaN, 3]]", "point 2 has a NaN"),
        ("[[1, 2], [3, true]]", "point 2 is not two numbers"),
        ("[[1, 2],\n[3, ", ":2: not valid JSON.*cut off"),
        ("[" * 100_000, "nested too deeply"),
        ("0 0 1 0 0 1 output 1 2 3 1\n0 0 1 0 0 1", ":2: .*cut off"),
        (TSPLIB.rpartition("6 7")[0], "has coordinates for 2 of 3 nodes; is it cut off"),
        (TSPLIB.replace("EUC_2D", "EUC_3D"), "EDGE_WEIGHT_TYPE EUC_3D"),
        (npy(POINTS)[:-5], "cut off"),
        (npy(np.zeros((4, 3))), r"found \(4, 3\)"),
        (npy(np.array([None, 1])), "not a whole array of numbers"),
        ("1,2\n" * 10_001, "has 10,001 points; the limit"),
        ("1,2\n" * 300_000, "more than the limit of 10,000 points"),
        (b"x,y\n1,2\n\xe9,3\n", ":3: not UTF-8"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_fault_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "point"),
    [
        ("3.500,15", [3.5, 15]),
        ("3.500\t15.250", [3.5, 15.25]),
        ("3,500;15,250", [3.5, 15.25]),
        ("3.500;1.5", [3.5, 1.5]),
        ("3.500;1,5", [3500, 1.5]),
        ("3.500;1.000.000", [3500, 1_000_000]),
    ],
)
def test_the_rest_of_a_table_can_settle_what_a_mark_means(content, point):
    assert read(content)[0].points.tolist() == [point]


def test_columns_can_be_chosen():
    for columns in ("C", "a"), ("3", "1"):
        assert read("a,b,c\n1.5,2.5,3.5\n4.5,5.5,6.5\n", columns)[0].points.tolist() == [
            [3.5, 1.5],
            [6.5, 4.5],
        ]


@pytest.mark.parametrize(
    ("name", "length"), [("berlin52", 7542), ("eil51", 426), ("att48", 10628), ("ulysses16", 6859)]
)
def test_tsplib_lengths_are_the_published_ones(mirror, name, length):
    [instance] = stream_instances(mirror / "tsplib" / f"{name}.tsp", PROBLEMS["tsp"])
    assert instance.tour_length(read_tour(mirror / "tsplib" / f"{name}.opt.tour", instance)) == length
    tour, proven = best_tour(instance.distances(*np.indices([len(instance.points)] * 2)))
    assert proven and instance.tour_length(tour + 1) == length
