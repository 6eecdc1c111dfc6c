"""The label, the features, what is left out, and test files."""

import json
from typing import ClassVar

import pytest

from shatterlab.engine.data import typed
from shatterlab.engine.data.source import TableScene
from shatterlab.engine.scene import Refusal
from shatterlab.engine.tables import preview
from shatterlab.engine.work import finish
from tests.tables import LABELS, NAMES, POINTS, ROWS, imported, read, save, text, tuples

BIRDS = """species,island,bill,mass,sex
Tern,North,39.1,3750,male
Gull,South,39.5,NA,female
Skua,East,40.3,3250,female
Tern,South,36.7,3450,
Gull,?,39.3,3650,male
"""


class OneFeature(TableScene):
    MOST_FEATURES: ClassVar[int] = 1


def test_the_label_is_the_last_column_if_it_has_two_values(tmp_path):
    data = read(tmp_path, "a,b,c\n0,1.5,g\n1,2.5,b\n1,3.5,g\n").data
    assert (data.features, data.classes, tuples(data.labels)) == (("a", "b"), ("b", "g"), (1, -1, 1))


def test_otherwise_it_is_the_only_column_that_has(tmp_path):
    data = read(tmp_path, text(row[::-1] for row in (NAMES, *ROWS))).data
    assert (data.features, tuples(data.labels)) == (("année", "Größe"), LABELS)
    assert (data.label, data.classes) == ("kind", ("no", "yes"))


def test_an_open_label_lists_the_candidates_with_their_values(tmp_path):
    with pytest.raises(Refusal, match=r"data\.label.*'sex', with 'f' and 'm'.*'ill', with '0' and '1'"):
        read(tmp_path, "sex,ill,age\nm,0,31\nf,1,45\nf,0,27\n")


def test_more_classes_need_a_positive_one(tmp_path):
    content = "x,kind\n1.5,a\n2.5,b\n3.5,c\n4.5,a\n"
    with pytest.raises(Refusal, match="'kind', with 'a', 'b' and 'c'"):
        read(tmp_path, content)
    with pytest.raises(Refusal, match=r"3 values.*data\.positive.*'a', 'b' and 'c'"):
        read(tmp_path, content, label=2)
    assert tuples(read(tmp_path, content, positive="A").data.labels) == (1, -1, -1, 1)
    for several in (["b", "c"], "b,c"):
        data = read(tmp_path, content, positive=several).data
        assert (tuples(data.labels), data.classes) == ((-1, 1, 1, -1), ("a", "b or c"))


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        ("0", "1"),
        ("-1", "1"),
        ("9", "10"),
        ("no", "yes"),
        ("nein", "ja"),
        ("нет", "да"),
        ("not spam", "spam"),
        ("unripe", "ripe"),
        ("-", "+"),
    ],
)
def test_the_positive_class_does_not_depend_on_the_order_of_rows(tmp_path, negative, positive):
    for first, second in ((negative, positive), (positive, negative)):
        assert read(tmp_path, f"x,y\n1.5,{first}\n2.5,{second}\n").data.classes == (negative, positive)


def test_a_positive_value_may_be_spelled_in_any_way(tmp_path):
    for positive in (1, 1.0, "+1", ["1.0"]):
        assert tuples(read(tmp_path, "x;y\n1,5;1,0\n2,5;2\n3,5;+1\n", positive=positive).data.labels) == (1, -1, 1)
    assert tuples(read(tmp_path, "x,y\n1.5,TRUE\n2.5,false\n", positive=False).data.labels) == (-1, 1)


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"label": "weight"}, "no column 'weight'.*'species', 'island'"),
        ({"label": 6}, "no column 6.*from 1 to 5"),
        ({"positive": ["cat"]}, "no value 'cat'.*'female' and 'male'"),
        ({"positive": ["male", "female"]}, "no row is negative"),
        ({"features": ["bill", "sex"]}, "'sex' is the label"),
        ({"features": []}, "no feature is chosen"),
        ({"label": ["a"]}, "data.label: should be a name or a number"),
        ({"decimal": ";"}, "data.decimal: should be one of"),
        ({"header": 40}, "nothing in row 40"),
    ],
)
def test_a_wrong_choice_is_refused(tmp_path, choices, cause):
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, BIRDS, **choices)


def test_rows_and_columns_that_are_left_out_are_told(tmp_path):
    data = read(tmp_path, BIRDS).data
    assert tuples(data.points) == ((39.1, 3750), (40.3, 3250), (39.3, 3650))
    assert data.notes == (
        "Left out 2 of 5 rows, for a missing cell in 'mass' and 'sex'.",
        "Left out 2 columns: 'species' and 'island' (text).",
        "The label is 'sex'.",
    )
    assert read(tmp_path, text()).data.notes[:2] == ("All 6 rows are used.", "No column is left out.")


@pytest.mark.parametrize("missing", ["", "NA", "NaN", "?", "n/a", "#N/A"])
def test_only_a_missing_cell_that_is_used_costs_its_row(tmp_path, missing):
    content = text().replace("1200.25", missing)
    assert tuples(read(tmp_path, content).data.points) == POINTS[1:]
    assert len(read(tmp_path, content, features=[1]).data.points) == 6


def test_a_last_row_with_only_a_label_counts_as_left_out(tmp_path):
    assert imported(text() + ",,yes\n").kept.tolist() == [True] * 6 + [False]


def test_text_is_one_hot_encoded_when_chosen(tmp_path):
    data = read(tmp_path, BIRDS, features=["island", "bill"]).data
    assert data.features == ("island = East", "island = North", "island = South", "bill")
    assert tuples(data.points) == ((0, 1, 0, 39.1), (0, 0, 1, 39.5), (1, 0, 0, 40.3))


@pytest.mark.parametrize("stray", ["12..5", "1O", "inf", "1e999", "1_000", "(3)", "5%", "10²"])
@pytest.mark.parametrize("row", [2, 4, 7])
def test_a_stray_among_numbers_is_refused_with_its_place(tmp_path, stray, row):
    rows = [list(cells) for cells in (NAMES, *ROWS)]
    rows[row - 1][0] = stray
    with pytest.raises(Refusal) as refusal:
        read(tmp_path, text(rows))
    assert f"row {row}, column 'Größe': '{stray}'" in str(refusal.value)
    assert tuples(read(tmp_path, text(rows), features="année").data.labels) == LABELS


def test_strays_that_outnumber_the_numbers_do_not_make_a_column_text(tmp_path):
    with pytest.raises(Refusal, match=r"row 2, column 'a': '12\.\.5'"):
        read(tmp_path, "a,b,y\n12..5,1,no\n13..5,5,yes\n4,3,no\n")


def test_a_stray_in_the_first_row_does_not_make_it_a_header(tmp_path):
    with pytest.raises(Refusal, match=r"row 1, column 'x1': '12\.\.5'"):
        read(tmp_path, text(ROWS).replace("1.5,", "12..5,"))


@pytest.mark.parametrize(
    ("header", "width", "features"),
    [
        (",a,y", 1, ("a",)),
        ("n,a,y", 1, ("n", "a")),
        ("n,a,b,y", 2, ("a", "b")),
        ("", 1, ("x1", "x2")),
        ("", 2, ("x2", "x3")),
    ],
)
def test_a_column_that_counts_the_rows(tmp_path, header, width, features):
    rows = [(number, *row[:width], row[-1]) for number, row in enumerate(ROWS, 1)]
    data = read(tmp_path, f"{header}\n{text(rows)}").data
    assert data.features == features
    assert imported(f"{header}\n{text(rows)}").plan.table.counts_rows(0)
    assert tuples(read(tmp_path, f"{header}\n{text(rows)}", features=[1]).data.points)[-1] == (6,)


@pytest.mark.parametrize(
    ("name", "numbers", "left_out"),
    [
        ("", (40, 7, 913, 2, 85, 16), True),
        ("id", (4, 1, 7, 2, 9, 5), True),
        ("id", (842302, 842517, 84300903, 843786, 844359, 844981), True),
        ("passenger", (892, 893, 894, 895, 896, 897), True),
        ("dose", (4, 1, 7, 2, 9, 5), False),
    ],
)
def test_a_first_column_is_left_out_only_if_it_holds_row_numbers(tmp_path, name, numbers, left_out):
    rows = [(name, *NAMES), *((number, *row) for number, row in zip(numbers, ROWS, strict=True))]
    assert read(tmp_path, text(rows)).data.features == (NAMES[:2] if left_out else (name, *NAMES[:2]))


def with_column(name, numbers, place):
    cells = zip((name, *numbers), (NAMES, *ROWS), strict=True)
    return text((*row[:place], cell, *row[place:]) for cell, row in cells)


SCATTERED = (1010, 1016, 52, 90417, 1087, 3)
IDENTIFIERS = "patient_id,ID_Number,PassengerId,row.names,PATIENTID,Sample code number,Serial No.,userID,Unnamed: 0.1"


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize("name", IDENTIFIERS.split(","))
def test_an_identifier_is_left_out_with_a_note_unless_it_is_chosen(tmp_path, name, place):
    data = read(tmp_path, with_column(name, SCATTERED, place)).data
    assert tuples(data.points) == POINTS
    assert name in data.notes[1]
    chosen = read(tmp_path, with_column(name, SCATTERED, place), features=[place + 1]).data
    assert tuples(chosen.points[:, 0]) == SCATTERED


@pytest.mark.parametrize(
    "name", ["acid", "lipid", "humidity", "number_of_children", "atomic number", "Paid", "GRID", "heat index", "NO"]
)
def test_a_measurement_with_a_similar_name_stays(tmp_path, name):
    assert read(tmp_path, with_column(name, SCATTERED, 0)).data.features == (name, *NAMES[:2])


@pytest.mark.parametrize(
    ("numbers", "left_out"),
    [
        ((7, "", 90, 12, "NA", 5), True),
        ([10**18 + n for n in SCATTERED], True),
        ((1, 2, 1, 3, 2, 3), False),
        ((1.5, 2, 7, 3, 9, 4), False),
    ],
)
def test_an_identifier_holds_distinct_whole_numbers(tmp_path, numbers, left_out):
    data = read(tmp_path, with_column("site_id", numbers, 1)).data
    assert data.points.shape == (6, 2 if left_out else 3)


def test_a_typed_table_leaves_out_its_identifier_too():
    cells = [["id", "size", "sky", "label"], ["4", "1.5", "a", "no"], ["9", "2", "b", "yes"], ["20", "3", "a", "no"]]
    source = typed.with_cells(typed.of_points(None, 10)[0], cells)
    assert finish(preview.make(preview.PreviewRequest(source, 10))).examples.plan.names == (
        "size",
        "sky = a",
        "sky = b",
    )


def test_an_identifier_is_not_the_feature_for_want_of_another(tmp_path):
    with pytest.raises(Refusal, match=r"'id'.*data\.features"):
        read(tmp_path, "id,y\n4,a\n9,a\n20,b\n")
    assert read(tmp_path, "id,x,y\n4,1.5,a\n9,2,a\n20,3,b\n", scene=OneFeature).data.features == ("x",)


@pytest.mark.parametrize("classes", [2, 4])
def test_a_label_before_many_two_valued_features_is_offered(tmp_path, classes):
    rows = [[3 + row % classes, *((row + 1) >> (bit % 4) & 1 for bit in range(30))] for row in range(16)]
    with pytest.raises(Refusal, match=r"data\.label.*column 1, 'x1'"):
        read(tmp_path, text(rows))
    assert tuples(read(tmp_path, text(rows), label=1, positive=3).data.points) == tuple(tuple(row[1:]) for row in rows)


@pytest.mark.parametrize("end", ["\r\n\x1a", "\x1a", "\r\n\x1a\r\n", "\n" + "\x1a" * 100])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_closing_ctrl_z_is_no_data(tmp_path, end, encoding):
    data = read(tmp_path, (text().rstrip() + end).encode(encoding)).data
    assert (tuples(data.points), tuples(data.labels), data.features) == (POINTS, LABELS, NAMES[:2])


def test_a_column_whose_gaps_leave_one_class_is_named(tmp_path):
    with pytest.raises(Refusal, match=r"only one class is left .* missing cell, in 'aside'$"):
        read(tmp_path, "a,aside,y\n1.5,42,no\n2.5,,yes\n3.5,,no\n")


@pytest.mark.parametrize("form", ["({})", "{}-"])
@pytest.mark.parametrize("header", ["", "size,loss,kind\n"])
def test_a_column_of_bookkeepers_negatives_is_not_dropped_as_text(tmp_path, header, form):
    content = header + text([(a, form.format(abs(b) + 1), c) for a, b, c in ROWS])
    with pytest.raises(Refusal, match=r"column '(loss|x2)': .*1201\.25.* needs its minus sign in front"):
        read(tmp_path, content)


def test_names_that_repeat_are_told_apart(tmp_path):
    assert read(tmp_path, "a,a,,y\n1.5,2,3,0\n4,5,6,1\n").data.features == ("a", "a (2)", "x3")


def test_a_lab_with_one_feature_asks_which(tmp_path):
    with pytest.raises(Refusal, match=r"takes 1 feature, not 2.*'bill' and 'mass'"):
        read(tmp_path, BIRDS, scene=OneFeature)
    with pytest.raises(Refusal, match="one-hot encoding makes 3 features"):
        read(tmp_path, BIRDS, scene=OneFeature, features="species")
    assert read(tmp_path, BIRDS, scene=OneFeature, features="mass").data.features == ("mass",)


def test_a_test_file_is_read_with_the_choices_for_the_data(tmp_path):
    test = "SEX;bill;island;mass\nMale;41,5;South;\nmale;42;West;1\n"
    scene = read(tmp_path, BIRDS, test, features=["island", "bill"], positive="female")
    assert (tuples(scene.test.points), tuples(scene.test.labels)) == (((0, 0, 1, 41.5), (0, 0, 0, 42)), (-1, -1))
    assert (scene.test.features, scene.test.classes) == (scene.data.features, scene.data.classes)
    assert any("'West'" in note and "'island'" in note for note in scene.test.notes)


def test_a_test_file_may_lack_the_header_or_have_one_row(tmp_path):
    assert tuples(read(tmp_path, text(), text(ROWS)).test.points) == POINTS
    assert tuples(read(tmp_path, text(), text([NAMES, ROWS[0]])).test.points) == POINTS[:1]
    assert tuples(read(tmp_path, text(), text(ROWS[:1])).test.points) == POINTS[:1]


def test_a_libsvm_test_file_may_be_narrower(tmp_path):
    assert tuples(read(tmp_path, "1 1:1 3:2\n-1 2:5\n", "-1 1:7\n").test.points) == ((7, 0, 0),)


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        (text([("Größe", "age", "kind"), *ROWS]), "other columns than table.csv: it lacks 'année'; it also has 'age'"),
        (text(row[1:] for row in ROWS), "other columns than table.csv: 2 columns, not 3"),
        (text().replace("yes", "yes!"), "has the label 'yes!', but the labels of table.csv are 'no' and 'yes'"),
        (text([NAMES, ("red", 1, "no"), ("blue", 2, "yes")]), "row 2, column 'Größe': 'red'"),
        ("", "is empty"),
    ],
)
def test_a_test_file_that_does_not_belong_is_refused(tmp_path, test, cause):
    with pytest.raises(Refusal, match=f"^other.csv: .*{cause}"):
        read(tmp_path, text(), test)


def test_a_test_file_can_join_a_saved_table(tmp_path):
    saved = read(tmp_path, text(), positive="no")
    name = save(tmp_path, text(row[::-1] for row in (NAMES, *ROWS)), "later.csv").name
    scene = saved.edit(test={"file": name}).with_tables(tmp_path)
    assert (tuples(scene.test.points), tuples(scene.test.labels)) == (
        tuples(saved.data.points),
        tuples(saved.data.labels),
    )


def test_a_scene_holds_the_values_and_needs_no_file(tmp_path):
    scene = read(tmp_path, BIRDS, BIRDS)
    for path in tmp_path.glob("*.csv"):
        path.unlink()
    assert TableScene.parse(json.loads(scene.model_dump_json())).with_tables(None) == scene


def test_a_scene_that_may_not_read_files_is_refused(tmp_path):
    scene = TableScene.parse({"lab": "any", "test": {"file": str(save(tmp_path, BIRDS))}})
    with pytest.raises(Refusal, match=r"test\.file"):
        scene.with_tables(None)
    with pytest.raises(Refusal, match=r"gone\.csv: cannot be read"):
        scene.edit(test={"file": "gone.csv"}).with_tables(tmp_path)


@pytest.mark.parametrize(
    ("training", "test"),
    [
        ("a_train.dat", "a_test.dat"),
        ("Training.csv", "Test.csv"),
        ("adult.data", "adult.test"),
        ("a1a", "a1a.t"),
        ("strain_train.csv", "strain_test.csv"),
    ],
)
def test_the_test_file_beside_a_table_is_found(tmp_path, training, test):
    assert preview.sibling(save(tmp_path, "", training)) is None
    assert save(tmp_path, "", test) == preview.sibling(tmp_path / training)


def test_an_empty_label_is_named_as_the_cause(tmp_path):
    with pytest.raises(Refusal, match="'class' is empty"):
        read(tmp_path, "a,b,class\n1.5,7,\n2.5,8,\n4,3,\n")
