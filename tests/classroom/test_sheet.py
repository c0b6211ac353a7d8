"""The marks sheet, through the ways in which spreadsheets save it."""

import csv
import io

import pytest
from submissions import handout, rows, type_into

from msvm_edu._classroom import pages, sheet
from msvm_edu._classroom.marks import typed_over, update
from msvm_edu._classroom.running import Result

HANDOUT = handout("07.1 07.6")
GUARDED = ["=1+1", "+x", "-x", "@x", "'t Hart", "007", "1e5", "3-4", "May 5", "TRUE", "1" * 16]
PLAIN = ["Zoë", "Łukasz", "李", "王", "4711", "May", "Marta", "s1", "Doe, Jo", "NA", "a;b"]
RESULTS = {
    name: Result(points={"07.1": 2}, cells={"07.1": [{}], "07.6": []})
    for name in GUARDED + PLAIN
}


def regrade(out, results=RESULTS):
    marks = sheet.read(out / "grades.csv", HANDOUT)
    warnings = update(marks, results, HANDOUT)
    sheet.write(marks, out / "grades.csv")
    return warnings


@pytest.fixture
def out(tmp_path):
    regrade(tmp_path)
    type_into(tmp_path, "李", **{"written_07.1": "1.5", "comment": 'Très "bien";\nencore, oui'})
    type_into(tmp_path, "'007", **{"written_07.1": "0", "Group": "B", "comment": "=2+2"})
    regrade(tmp_path)
    return tmp_path


def test_names_stay_text(out):
    assert (
        (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,status,score,max_")
    )
    found = rows(out)
    assert set(found) == {*PLAIN, *(f"'{name}" for name in GUARDED)}
    assert [found[name]["total"] for name in ("李", "王", "'007")] == ["3.5", "", "2"]
    assert (found["'007"]["comment"], found["'007"]["Group"]) == ("'=2+2", "B")


@pytest.mark.parametrize(
    ("encoding", "separator", "above"),
    [
        ("utf-8", ",", ""),
        ("cp1252", ",", ""),
        ("cp1252", ";", "sep=;\r\n"),
        ("utf-8-sig", ";", "Marks for week 7;;\r\n;;\r\n"),
        ("utf-16", "\t", ""),
    ],
)
def test_typed_marks_survive_saving_and_sorting(out, encoding, separator, above):
    before = (out / "grades.csv").read_bytes()
    header, *lines = csv.reader(io.StringIO(before.decode("utf-8-sig"), newline=""))
    if separator == ";":
        lines = [[{"1.5": "1,5", "3.5": "3,5"}.get(c, c) for c in line] for line in lines]
        header = [name.replace("_", " ").title() for name in header]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([header, *lines[::-1], [""] * 20])
    # Windows-1252 turns both Chinese names into "?".
    (out / "grades.csv").write_bytes((above + text.getvalue()).encode(encoding, "replace"))
    assert regrade(out) == []
    note = b"Marks for week 7,,\r\n" * ("week" in above)
    assert (out / "grades.csv").read_bytes() == before[:3] + note + before[3:]


def test_a_student_who_is_gone_keeps_the_row_and_its_marks(out):
    regrade(out, {"Zoë": RESULTS["Zoë"]})
    row = rows(out)["李"]
    assert (row["status"], row["score"], row["written_07.1"]) == ("no submission", "", "1.5")
    regrade(out)
    assert rows(out)["李"]["total"] == "3.5"


def test_a_doubtful_mark_is_kept_with_a_warning(out):
    type_into(out, "Zoë", **{"written_07.1": "02-Jan"})
    type_into(out, "s1", **{"written_07.1": "20"})
    too_high, date = regrade(out)
    assert "not from 0 to 2" in too_high and "Zoë, written_07.1: '02-Jan'" in date
    assert (rows(out)["Zoë"]["written_07.1"], rows(out)["Zoë"]["total"]) == ("02-Jan", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,mark\nada,1\n", "no column called student"),
        ("student,comment\nada,1\nada,2\n", "ada has two rows"),
        ("student,comment\n,lost\n", "'lost' has no student"),
        ("student,comment,Comment\nada,1,2\n", "Two columns"),
        ("student,written_08.1\nada,1\n", "another hand-out"),
    ],
)
def test_a_sheet_that_would_lose_marks_is_refused(tmp_path, text, message):
    (tmp_path / "grades.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        regrade(tmp_path)
    assert (tmp_path / "grades.csv").read_text() == text


def test_each_student_has_a_feedback_file_of_their_own(tmp_path):
    results = dict.fromkeys(
        ["Ada", "ada", "a=b", "a+b", "con", "..", "é" * 300], Result("empty")
    )
    update(marks := sheet.Sheet(), results, HANDOUT)
    pages.feedback(tmp_path, HANDOUT, results, marks)
    names = {path.name.casefold() for path in tmp_path.iterdir()}
    assert len(names) == len(results) and "con.html" not in names


def test_typing_over_a_computed_cell_gets_a_warning(out):
    written = sheet.read(out / "grades.csv", HANDOUT)
    type_into(out, "李", score="2,00", total="4")
    (warning,) = typed_over(sheet.read(out / "grades.csv", HANDOUT), written)
    assert "李, total: '4' was replaced" in warning


def test_work_on_paper_gets_a_total_through_the_adjustment(out):
    type_into(out, "李", adjustment="2")
    regrade(out, dict.fromkeys(["李", "王"], Result("not a notebook")))
    assert [(rows(out)[s]["score"], rows(out)[s]["total"]) for s in "李王"] == [
        ("", "3.5"),
        ("", ""),
    ]
