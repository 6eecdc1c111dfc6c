"""However a table was saved, it reads as the clean one does, or is refused with the cause."""

import contextlib
import io
import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterlab.engine.data.source import PointsData
from shatterlab.engine.scene import Refusal
from shatterlab.engine.tables import points
from shatterlab.engine.tables.options import FileData
from shatterlab.engine.tables.table import load
from shatterlab.engine.work import finish
from tests.tables import LABELS, NAMES, POINTS, ROWS, imported, read, save, text, tuples, workbook

CLEAN, BARE = text(), text(ROWS)
GERMAN = text(separator=";", mark=",")
ARFF = """% About
@RELATION a sample
@attribute Größe\tREAL
@attribute 'année' integer
@attribute kind {no, yes}
@data
"""

WITH_NAMES = {
    "commas": CLEAN,
    "tabs": text(separator="\t"),
    "semicolons": text(separator=";"),
    "decimal commas": GERMAN,
    "decimal commas between tabs": text(separator="\t", mark=","),
    "decimal commas between spaces": text(separator=" ", mark=","),
    "decimal commas in quotes": text(mark=",", quote='"'),
    "aligned columns": "".join("".join(f"{cell!s:>10}" for cell in row) + " \n" for row in (NAMES, *ROWS)),
    "tabs and spaces": text(separator=" \t\t").replace(" \t\t", " ", 3),
    "spaces after commas": text(separator=", "),
    "spaces around quotes": text(separator=" , ", quote='"'),
    "single quotes": text(quote="'"),
    "markdown": "| Größe | année | kind |\n|---|---:|---|\n" + "".join(f"| {a} | {b} | {c} |\n" for a, b, c in ROWS),
    "code fence": f"```csv\n{CLEAN}```\n",
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": text(separator="\t", end="\r\n").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "UTF-16, big-endian without a mark": CLEAN.encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Windows-1252": GERMAN.encode("cp1252"),
    "accents apart": CLEAN.replace("é", "e\u0301"),
    "CRLF": text(end="\r\n"),
    "CR": text(end="\r"),
    "CR CR LF": text(end="\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "empty rows": "\n\n" + CLEAN.replace("no\n", "no\n\n , ,\n   \n"),
    "title": "Measurements of spring\n\n" + CLEAN,
    "title with commas": "Birds, ringed, and weighed\n" + CLEAN,
    "title from a spreadsheet": "Messungen 2024;;\n;;\n" + GERMAN,
    "title over spaces": "Three word title\n" + text(separator=" "),
    "export details": "Exported,2024-01-02\nRows,6\n\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN,
    "group names": "Body,Body,\n" + CLEAN,
    "units": text([NAMES, ("cm", "(count)", "-"), *ROWS]),
    "totals": CLEAN + "Total,1282.75,\n",
    "footnote": CLEAN + "\nSource: a notebook,,\n",
    "footnote with a year": CLEAN + "Source: a notebook, 2024\n",
    "header twice": text([NAMES, *ROWS[:3], NAMES, *ROWS[3:]]),
    "numpy's header": "# " + text(separator=" "),
    "comments": "# made by hand\n" + CLEAN.replace("no\n", "no\n# checked\n", 1),
    "separator at the end": text(end=",\n"),
    "separator at the end of data only": text([NAMES]) + text(ROWS, end=",\n"),
    "pandas index": text([("", *NAMES), *((n, *row) for n, row in enumerate(ROWS))]),
    "R row names": text([NAMES, *((f'"{n}"', *row) for n, row in enumerate(ROWS, 1))], separator=" "),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "thousands points": GERMAN.replace("1200,25", "1.200,25"),
    "thousands spaces": GERMAN.replace("1200,25", "1\u202f200,25"),
    "exponents and minus signs": CLEAN.replace("0.125", "1.25E-1").replace("-3", "−3"),
    "a column called #": text([("#", *NAMES), *((n, *row) for n, row in enumerate(ROWS, 1))], separator=" "),
    "comments over spaces": "# Source: notebook\n# by hand\n" + text(separator=" "),
    "units in cells": text([NAMES, *((f"{a} cm", f"{b}%", c) for a, b, c in ROWS)]),
    "labels in any case": CLEAN.replace("yes", " YES ", 1).replace("no", "No", 1),
    "xlsx": workbook({"Data": [NAMES, *ROWS]}),
    "xlsx with a title, further in": workbook({"Data": [["Spring"], [], NAMES, *ROWS]}, top=3, left=2),
    "xlsx behind notes": workbook({"Empty": [], "Notes": [["a", "b"], ["c", "d"]], "Data": [NAMES, *ROWS]}),
    "xlsx of text": workbook({"Data": [line.split(";") for line in GERMAN.splitlines()]}),
    "ARFF": (ARFF + text(ROWS, separator=", ")).replace("\n", "\r\n"),
    "sparse ARFF": ARFF + "".join(f"{{0 {a}{f', 1 {b}' * bool(b)}{', 2 yes' * (c == 'yes')}}}\n" for a, b, c in ROWS),
}
WITHOUT_NAMES = {
    "commas": BARE,
    "decimal commas": text(ROWS, separator=";", mark=","),
    "decimal commas between spaces": text(ROWS, separator=" ", mark=","),
    "title": "Measurements\n" + BARE,
    "title over spaces": "A title of five words\n" + text(ROWS, separator=" "),
    "a comment of as many words": "# spring birds\n" + text(ROWS, separator=" "),
    "export details as comments": "# Exported: 2024-01-02\n# Source: notebook\n" + text(ROWS, separator="\t"),
    "a comment of as many commas": "# Source: notebook, spring, page\n" + BARE,
    "labels in brackets": text([(a, b, "1" if c == "yes" else "(1)") for a, b, c in ROWS]),
    "byte order mark": BARE.encode("utf-8-sig"),
    "spellings of one": "1.5 1200.25 1\n2.25 -3 -1\n.125 15 +1\n7 8.5 -1.0\n3.5 0 -1\n-4.75 62 1.0\n",
    "xlsx": workbook({"Data": ROWS}),
    "LIBSVM": "# a sample\n"
    + "".join(f"{y:+} 1:{a}{f' 2:{b}' * bool(b)} \n" for (a, b), y in zip(POINTS, LABELS, strict=True)),
}


@pytest.mark.parametrize("form", WITH_NAMES)
def test_a_form_with_names_reads_as_the_clean_table(tmp_path, form):
    data = read(tmp_path, WITH_NAMES[form]).data
    assert (tuples(data.points), tuples(data.labels), data.features, data.classes) == (
        POINTS,
        LABELS,
        NAMES[:2],
        ("no", "yes"),
    )


@pytest.mark.parametrize("form", WITHOUT_NAMES)
def test_a_form_without_names_reads_as_the_clean_table(tmp_path, form):
    data = read(tmp_path, WITHOUT_NAMES[form]).data
    assert (tuples(data.points), tuples(data.labels), data.features) == (POINTS, LABELS, ("x1", "x2"))


@pytest.mark.parametrize("form", [form for form in WITHOUT_NAMES if "comment" in form])
def test_comments_are_no_data_when_the_table_is_said_to_have_no_header(tmp_path, form):
    assert tuples(read(tmp_path, WITHOUT_NAMES[form], header=0).data.points) == POINTS


def test_a_colon_within_a_name_does_not_make_numpys_header_a_comment(tmp_path):
    assert read(tmp_path, "# size (unit: cm),year,kind\n" + BARE).data.features == ("size (unit: cm)", "year")


@pytest.mark.parametrize(("form", "row"), [("totals", 8), ("units", 2), ("header twice", 5), ("footnote", 9)])
def test_a_row_that_is_not_data_is_named(tmp_path, form, row):
    note = read(tmp_path, WITH_NAMES[form]).data.notes[0]
    assert f"row {row} " in note


@pytest.mark.parametrize("start", [CLEAN, BARE, BARE.replace("yes", "maybe", 2)], ids=["names", "bare", "rare class"])
def test_a_last_row_with_only_its_label_has_missing_cells(tmp_path, start):
    assert (
        read(tmp_path, start + ",,yes\n", positive="no").data.notes[0].startswith("Left out 1 of 7 rows, for a missing")
    )


@pytest.mark.parametrize(
    "content",
    [
        CLEAN + "yes\n",
        CLEAN + "abc,yes\n",
        text([(label, a, b) for a, b, label in ROWS]) + "yes,3.5\n",
        text([("name", *NAMES), *((f"p{n}", *row) for n, row in enumerate(ROWS))]) + "p6,3.5\n",
    ],
    ids=["only a class", "a word and a class", "class first", "name first"],
)
def test_a_last_row_that_is_cut_short_is_no_footnote(tmp_path, content):
    with pytest.raises(Refusal, match=r"row [78] has \d cells?, but the others have"):
        read(tmp_path, content)


def test_the_first_accent_may_come_late_in_a_long_file(tmp_path):
    content = "x,y\n" + f"1.{'5' * 100},a\n" * 2500 + "2,é\n"
    for encoding in ("utf-8", "cp1252"):
        assert read(tmp_path, content.encode(encoding)).data.classes == ("a", "é")


@pytest.mark.parametrize("name", ["Größe", "é", "año", "ø", "µm²", "Länge €", "O’Neil", "<b>", "$x$", "=1+1"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_a_name_survives_in_a_very_short_file(tmp_path, name, encoding):
    assert read(tmp_path, f"{name};y\n1,5;a\n2,5;b\n".encode(encoding)).data.features == (name,)


@pytest.mark.parametrize(("name", "encoding"), [("рост", "cp1251"), ("šťáva", "cp1250"), ("身長", "cp932")])
def test_another_code_page_gives_the_right_numbers_and_can_be_named(tmp_path, name, encoding):
    content = CLEAN.replace("Größe,année", f"{name},b").encode(encoding)
    assert tuples(read(tmp_path, content).data.points) == POINTS
    assert read(tmp_path, content, encoding=encoding).data.features == (name, "b")


@pytest.mark.parametrize("name", ["✓", "Δt µs", "±σ", "ÄÖÜ", "рост", "身長"])
def test_utf_8_is_never_taken_for_another_encoding(tmp_path, name):
    assert read(tmp_path, f"{name};y\n1,5;a\n2,5;b\n".encode()).data.features == (name,)


@pytest.mark.parametrize("encoding", ["utf_16_le", "utf_16_be"])
def test_utf_16_without_a_mark_can_be_named(tmp_path, encoding):
    assert tuples(read(tmp_path, BARE.encode(encoding), encoding=encoding).data.points) == POINTS


def test_random_tables_in_random_forms_are_never_misread(tmp_path):
    chance, asked = random.Random(1), 0
    for _ in range(400):
        width, rows = chance.randint(1, 4), chance.choice([2, 3, 5, 12, 40])
        scales = [(chance.choice([1, 10, 5000]), chance.randint(0, 4)) for _ in range(width)]
        values = [tuple(round(chance.uniform(-top, top), digits) for top, digits in scales) for _ in range(rows)]
        labels = [1, -1, *chance.choices([1, -1], k=rows - 2)]
        classes = chance.choice([("0", "1"), ("-1", "+1"), ("no", "yes"), ("B", "M"), ("2", "4")])
        separator = chance.choice([",", ";", "\t", " ", ", ", "|"])
        mark = "." if "," in separator else chance.choice(".,")
        table = [
            [*(repr(v).removesuffix(".0").replace(".", mark) for v in row), classes[y > 0]]
            for row, y in zip(values, labels, strict=True)
        ]
        if chance.random() < 0.6:
            table.insert(0, [*"abcd"[:width], "label"])
            table[:0] = chance.choice([[], [["Title"]], [["Title", *[""] * width], []]])
        content = text(table, separator, end=chance.choice(["\n", "\r\n", "\r"]))
        options = FileData.parse({"file": "-"})
        try:
            path = save(tmp_path, content.encode(chance.choice(["utf-8", "utf-16"])))
            found = points.training(finish(load(path, options)), options, 9)
        except Refusal as refusal:
            assert "thousands" in str(refusal), content
            asked += 1
        else:
            assert list(map(tuple, found.values.tolist())) == values, content
            assert found.positive.tolist() == [y > 0 for y in labels], content
    assert asked < 20


@pytest.mark.parametrize(
    ("content", "point", "comma"),
    [
        ("x;y\n1.234;a\n12;b\n", 1.234, 1234),
        ("x\ty\n1,234\ta\n12\tb\n", 1234, 1.234),
        ('x,y\n"1,234",a\n12,b\n', 1234, 1.234),
    ],
)
def test_a_number_that_reads_in_two_ways_is_asked_about(tmp_path, content, point, comma):
    with pytest.raises(Refusal, match=r"row 2, column 'x': '1[.,]234' .*thousands.*data\.decimal"):
        read(tmp_path, content)
    assert tuples(read(tmp_path, content, decimal=".").data.points) == ((point,), (12,))
    assert tuples(read(tmp_path, content, decimal=",").data.points) == ((comma,), (12,))


def test_other_numbers_settle_the_mark_and_thousands_are_pointed_out(tmp_path):
    assert tuples(read(tmp_path, "x;y\n1,234;a\n0,5;b\n").data.points) == ((1.234,), (0.5,))
    assert tuples(read(tmp_path, "x,y\n1.234,a\n12,b\n").data.points) == ((1.234,), (12,))
    data = read(tmp_path, "pay;rate;y\n35.000;0,5;a\n900;1,5;b\n").data
    assert tuples(data.points) == ((35_000, 0.5), (900, 1.5))
    assert any("'35.000'" in note and "35000" in note for note in data.notes)


def test_a_comma_typed_for_a_point_is_not_a_thousand(tmp_path):
    with pytest.raises(Refusal, match="row 3, column 'x': '1,234'"):
        read(tmp_path, "x;y\n0.5;a\n1,234;b\n2.25;a\n")


def test_a_workbooks_own_numbers_never_have_thousands_marks(tmp_path):
    content = workbook({"Data": [("a", "b", "y"), (1.234, "0,5", True), (7, "1,5", False)]})
    assert tuples(read(tmp_path, content).data.points) == ((1.234, 0.5), (7, 1.5))
    assert tuples(read(tmp_path, content, decimal=",").data.points) == ((1.234, 0.5), (7, 1.5))


def test_a_number_that_a_workbook_holds_as_text_can_be_in_doubt(tmp_path):
    content = workbook({"Data": [("pay", "y"), ("35.125", "a"), ("900", "b")]})
    with pytest.raises(Refusal, match="thousands"):
        read(tmp_path, content)
    assert tuples(read(tmp_path, content, decimal=",").data.points) == ((35_125,), (900,))


def test_a_sheet_can_be_chosen(tmp_path):
    content = workbook({"First": [NAMES, *ROWS[:4]], "2024": [NAMES, *ROWS]})
    assert "'First'" in read(tmp_path, content).data.notes[-1]
    assert tuples(read(tmp_path, content, sheet=2024).data.points) == POINTS
    with pytest.raises(Refusal, match="no sheet 'Third'; it has 'First' and '2024'"):
        read(tmp_path, content, sheet="Third")


@pytest.mark.parametrize("first", ["2019,2020,label", "1,2,3", "0.5,4.5,label"])
def test_a_doubtful_header_is_asked_about(tmp_path, first):
    content = f"{first}\n" + text([*point, int(label > 0)] for point, label in zip(POINTS, LABELS, strict=True))
    with pytest.raises(Refusal, match=r"row 1 could be the columns' names or data.*data\.header to 1"):
        read(tmp_path, content)
    assert tuples(read(tmp_path, content, header=1).data.points) == POINTS


def test_a_first_row_of_data_is_kept(tmp_path):
    assert len(read(tmp_path, "1,2,0\n4,7,1\n2,2,0\n9,1,1\n").data.points) == 4
    assert imported("NA,NA,yes\n" + BARE).kept.tolist() == [False] + [True] * 6
    assert tuples(read(tmp_path, "1,2,3\n0.5,1.5,3\n1.5,2.5,4\n2.5,0.5,4\n", header=0).data.points)[0] == (1, 2)


def test_the_numbers_that_pandas_writes_over_columns_are_a_header(tmp_path):
    data = read(tmp_path, "0,1,2\n" + "0.5,1.5,0\n2.5,3.5,1\n" * 3).data
    assert (len(data.points), data.features) == (6, ("0", "1"))


def test_text_with_separators_and_line_breaks_stays_in_its_cell(tmp_path):
    remarks = ["Room 12", "a;b;c", '"one,\ntwo"', '"say ""12"""', "x|y", "O'Neil"]
    for separator in (",", "\t"):
        content = text([("note", *NAMES), *((note, *row) for note, row in zip(remarks, ROWS, strict=True))], separator)
        assert tuples(read(tmp_path, content).data.points) == POINTS
    assert read(tmp_path, "room\tx\ty\nRoom 12\t1.5\ta\nRoom 7\t2.5\tb\n").data.features == ("x",)


def test_a_comma_before_a_space_is_a_separator(tmp_path):
    assert tuples(read(tmp_path, "7.606, 1\n7.761, 0\n").data.points) == ((7.606,), (7.761,))


def test_a_short_first_row_of_counts_and_names_is_a_title(tmp_path):
    data = read(tmp_path, "6,no,yes\n" + text([*row[:2] * 3, row[2]] for row in ROWS)).data
    assert tuples(data.labels) == LABELS
    assert "row 1 ('6 no yes')" in data.notes[0]


def test_libsvm_may_count_from_zero(tmp_path):
    data = read(tmp_path, "1 0:5 2:1\n0 1:2\n0\n").data
    assert (tuples(data.points), data.features) == (((5, 0, 1), (0, 2, 0), (0, 0, 0)), ("x0", "x1", "x2"))


def zipped(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


REFUSED = {
    "is empty": b"",
    "is empty$": "\ufeff\n , \n".encode("utf-16"),
    "is a picture": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "is a picture,": b"\xff\xd8\xff\xe0\0\x10JFIF",
    "is a PDF": b"%PDF-1.7\n",
    "is a web page": "<!DOCTYPE html>\n<html>",
    "neither text nor": bytes(range(256)) * 4,
    "not a workbook": zipped("table.csv", CLEAN),
    "damaged": WITH_NAMES["xlsx"][:-40],
    "no rows of data": "a,b,c\n",
    "at least two columns": "1\n2\n3\n",
    "row 4 has 4 cells, but the others have 3": CLEAN.replace("0.125", "0,125"),
    "row 4, column 'x': '12..5'": "x y\n1,5 ill\nNA well\n12..5 ill\n2,5 well\n4,1 ill\n",
    "row 7 has 2 cells": CLEAN[:-5],
    "row 1 has 3 names, but the rows below it have 5": "a,b,y\n1,5,2,5,no\n3,5,4,5,yes\n",
    "row 3 has a quotation mark": CLEAN.replace(",no", ',"no', 1),
    "row 3, column 'b': '#DIV/0!'": workbook({"Data": [("a", "b", "y"), (1, 2, 0), (3, "#DIV/0!", 1), (2, 5, 1)]}),
    "row 8, column 'Größe': '12..5'": ARFF + BARE.replace("2.25,", "12..5,"),
    "row 7, column 'kind' holds a value that its @attribute": ARFF + "1,2,maybe\n",
    "row 5 cannot be read as ARFF": ARFF.replace("{no, yes}", "{no, yes"),
    "row 7 has 2 cells, but the others have 3": ARFF + "1,yes\n",
    "row 2, column 'x1': '12..5'": "1 1:2\n-1 1:12..5\n1 1:3\n",
    "row 2 is not a label and then index:number pairs": "1 1:2\n-1 2:1 2:5\n1 1:3\n",
    "limit of 1,000 columns": text([range(1001)] * 3),
    "the limit of 1,000 columns": "1 1:1 2000000000:1\n-1 1:2\n",
    "limit of 200,000 rows": workbook({"Far": ROWS}, extra='<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, cause):
    with pytest.raises(Refusal, match=f"^table.csv: .*{cause}"):
        read(tmp_path, REFUSED[cause])


def test_the_limit_on_rows_is_exact(tmp_path):
    full = "x,y\n" + "1.5,0\n2,1\n" * 100_000
    assert len(read(tmp_path, full).data.points) == 200_000
    with pytest.raises(Refusal, match="limit of 200,000 rows"):
        read(tmp_path, full + "3,1\n")


def test_the_limit_on_columns_is_exact(tmp_path):
    assert len(read(tmp_path, text([[0.5] * 999 + [n % 2] for n in range(4)])).data.features) == 999


def test_the_limit_on_bytes_holds_packed_or_not(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(Refusal, match="limit of 100 MB"):
        finish(load(tmp_path / "big.csv", FileData.parse({"file": "-"})))
    with pytest.raises(Refusal, match="limit of 100 MB when unpacked"):
        read(tmp_path, zipped("xl/workbook.xml", bytes(100_000_001)))


PIECES = [
    *",,,;\t  \n\n\n\"'|#",
    "1",
    "0",
    "2.5",
    "1,234",
    "-",
    "NA",
    "a",
    "b",
    "Total",
    "1:2",
    "1e999",
    "é",
    "\0",
    "5%",
]


@given(
    st.sampled_from(["", "", ARFF, "1 1:2\n", CLEAN]),
    st.lists(st.sampled_from(PIECES), max_size=40),
    st.sampled_from([None, 0, 1, 2]),
)
def test_any_text_is_read_or_refused(start, pieces, header):
    options = FileData.parse({"file": "-", "header": header})
    with contextlib.suppress(Refusal):
        found = points.training(finish(load(start + "".join(pieces), options)), options, 1000)
        data = PointsData.parse(found.fields)
        assert type(data).parse(data.model_dump()) == data


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_long_numbers_may_repeat_only_if_they_are_written_alike(tmp_path, separator, mark):
    def table(last):
        rows = [("a", "kind"), (repr(1 / 7), "yes"), (repr(2 / 7), "no"), ("NA", "no"), (last, "no")]
        return text(rows, separator).replace(".", mark)

    assert tuples(read(tmp_path, table(repr(1 / 7))).data.points) == ((1 / 7,), (2 / 7,), (1 / 7,))
    with pytest.raises(Refusal, match="row 5"):
        read(tmp_path, table(f"{1 / 7!r}01"))
