"""Files with categories and gaps, read with ``as_frame=True``."""

import numpy as np
import pandas as pd
import pytest

from msvm_edu.datasets import read_csv

HEADER = "size,colour,kind\n"
ROWS = "1.5,red,a\n,blue,b\n4,,a\n7.25,None,b\n2,red,a\n3,blue,b\n"
SIZES = [1.5, np.nan, 4, 7.25, 2, 3]


@pytest.fixture
def read(tmp_path):
    def read(text, target=None, as_frame=True):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return read_csv(tmp_path / "data.csv", target, as_frame=as_frame)

    return read


def with_column(values):
    return "x,extra,kind\n" + "".join(f'{i % 7},"{v}",{i % 2}\n' for i, v in enumerate(values))


@pytest.mark.parametrize("gap", ["", " ", "NA", "n/a", "#N/A", "?", "NaN", "null", "-"])
@pytest.mark.parametrize("header", [HEADER, "", "My table\n\n" + HEADER])
@pytest.mark.parametrize("is_european", [False, True])
def test_gaps_and_categories(read, gap, header, is_european):
    text = header + ROWS.replace("\n,", f"\n{gap},")
    table = read(text.replace(",", ";").replace(".", ",") if is_european else text)
    sizes, colours = (column for _, column in table.X.items())
    np.testing.assert_array_equal(sizes, SIZES)
    assert list(colours.cat.categories) == ["None", "blue", "red"]
    assert list(colours.cat.codes) == [2, 1, -1, 0, 2, 1]
    assert "".join(table.y) == "ababab" and table.target_name == ("kind" if header else "x3")


def test_the_default_still_refuses_both(read):
    with pytest.raises(ValueError, match="Row 2, column 'colour', holds 'red'"):
        read(HEADER + ROWS, as_frame=False)
    with pytest.raises(ValueError, match="Row 3, column 'size', is empty"):
        read("size,kind\n1,a\n,b\n3,a\n", as_frame=False)


@pytest.mark.parametrize("header", ["", "cap,smell,kind\n"])
def test_a_table_without_numbers(read, header):
    assert read(header + "x,p,bad\nb,a,good\nx,a,good\nb,p,bad\n").X.shape == (4, 2)


@pytest.mark.parametrize("header", ["", "kind,u,v\n"])
def test_gaps_in_the_first_row_and_at_the_ends_of_rows(read, header):
    table = read(header + "a,?,1\nb,2,\na,3,\nb,4,\na,5,6\n", "kind" if header else "x1")
    assert list(table.X.isna().sum()) == [1, 3] and len(table.y) == 5


@pytest.mark.parametrize("odd", ["4 cm", "1,234.5", "12O", "<5", "inf"])
def test_a_slip_among_numbers_is_never_a_category(read, odd):
    with pytest.raises(ValueError, match="Row 32, column 'extra'"):
        read(with_column([*np.arange(30) / 4, odd]))


@pytest.mark.parametrize("form", ["${}", "{} kg", "{}%", "{},000.50"])
def test_numbers_with_units_are_refused(read, form):
    with pytest.raises(ValueError, match="no units or thousands separators"):
        read(with_column([form.format(1 + i // 3) for i in range(60)]))


def test_a_few_codes_are_categories(read):
    column = read(with_column(["2", "3", "4+"] * 5)).X["extra"]
    assert list(column.cat.categories) == ["2", "3", "4+"]


@pytest.mark.parametrize("form", ["patient {}", "2024-03-{}", "{}.03.2024", "", "NA"])
def test_names_dates_and_empty_columns_are_left_out_aloud(read, form):
    with pytest.warns(UserWarning, match="'extra' is left out"):
        table = read(with_column([form.format(i) for i in range(1, 29)]))
    assert table.feature_names == list(table.X) == ["x"]


def test_rows_with_no_label_are_left_out_aloud(read):
    with pytest.warns(UserWarning, match="2 row.* starting with row 4"):
        table = read(HEADER + ROWS.replace("4,,a", "4,,").replace("3,blue,b", "3,blue"))
    np.testing.assert_array_equal(table.X["size"], [1.5, np.nan, 7.25, 2])


def test_categories_that_look_alike_draw_a_warning(read):
    with pytest.warns(UserWarning, match="'colour'.*'Red', 'red'"):
        read(HEADER + ROWS.replace("2,red", "2,Red"))


def test_an_unclosed_quote_among_words(read):
    with pytest.raises(ValueError, match="Row 22 has a quote"):
        read("cap,kind\n" + "x,a\n" * 20 + 'x,"a\n' + 'y,"b"\n' * 5)


RNG = np.random.default_rng(0)
RISING = RNG.integers(1, 9, 40).cumsum()


def labelled_in_order_of(values, name):
    rows = (f"{i % 7},{v},{v > np.median(values)}\n" for i, v in enumerate(values))
    return f"x,{name},kind\n" + "".join(rows)


@pytest.mark.parametrize("as_frame", [True, False])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sample_id", RISING),
        ("extra", RISING),
        ("extra", RISING[::-1]),
        ("extra", 500 + RNG.permutation(40)),
        ("PatientID", RNG.permutation(RISING)),
        ("Case no.", np.sort(np.r_[RISING[:25], RISING[:15]])),
    ],
)
def test_an_identifier_is_left_out_wherever_it_stands(read, name, values, as_frame):
    with pytest.warns(UserWarning, match=f"'{name}' counts the rows, so it is left out"):
        table = read(labelled_in_order_of(values, name), as_frame=as_frame)
    assert table.feature_names == ["x"] and table.X.shape == (40, 1)


def test_an_identifier_with_empty_cells_is_left_out(read):
    with pytest.warns(UserWarning, match="'id' counts the rows"):
        table = read(with_column(["", *RISING, "NA"]).replace("extra", "id"))
    assert table.feature_names == ["x"]


@pytest.mark.parametrize("values", [RISING, 1980 + np.arange(40)])
def test_a_sorted_column_stays_if_it_gives_nothing_away(read, values):
    assert read(with_column(values)).feature_names == ["x", "extra"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, RNG.permutation(RISING)) for name in ("acid", "NO", "NO2", "price_index")),
        ("age", np.sort(RNG.integers(20, 70, 40))),
        ("length", RISING / 7),
        ("refractive index", 1 + RNG.random(40)),
        ("shop_id", np.arange(40) // 10),
    ],
)
def test_a_measurement_is_no_identifier(read, name, values):
    assert read(labelled_in_order_of(values, name)).feature_names == ["x", name]


def test_an_only_feature_stays_even_if_it_counts_the_rows(read):
    with pytest.warns(UserWarning, match="may give the labels away"):
        assert read("x,y\n" + "".join(f"{i},{i // 15}\n" for i in range(30))).X.shape == (30, 1)


@pytest.mark.parametrize("separator", ";\t")
def test_points_that_may_separate_thousands_are_refused(read, separator):
    text = "price;kind\n950;a\n1.200;b\n12.500;a\n"
    with pytest.raises(ValueError, match=r"Row 3.*'1\.200'.*thousands or decimals"):
        read(text.replace(";", separator))
    for clear in text.replace(";", ","), text.replace(";", separator).replace("950", "950.0"):
        assert list(read(clear).X["price"]) == [950, 1.2, 12.5]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("note", ["two\nlines", 'a "b",\n\nc, d\n', "1,2\n3,4"])
@pytest.mark.parametrize("row", [0, 3, 5])
def test_a_quoted_line_break_is_read_as_pandas_writes_it(tmp_path, note, end, row):
    frame = pd.DataFrame({"x": np.arange(6) / 2, "note": "plain", "kind": [*"ababab"]})
    frame.loc[row, "note"] = note
    frame.to_csv(tmp_path / "data.csv", index=False, lineterminator=end)
    table = read_csv(tmp_path / "data.csv", as_frame=True)
    assert list(table.X["note"]) == [cell.strip() for cell in frame["note"]]
    assert list(table.X["x"]) == list(frame["x"]) and "".join(table.y) == "ababab"


def test_tabs_with_three_decimals_throughout_are_read(read):
    assert list(read("x\tkind\n1.200\ta\n12.500\tb\n3.125\ta\n").X["x"]) == [1.2, 12.5, 3.125]


@pytest.mark.parametrize(
    "rows",
    [
        '3,4,"b\n5,6,a\n7,8,b"\n',
        '3,",b\n5,",a\n',
        '3,"big,b\n\nNA,ok,a\n,ok,b\n7,12",b\n',
        '3,"big,b\n' + "5,ok,a\n" * 9 + '6,ok\n7,12",b\n',
    ],
)
def test_two_stray_quotes_do_not_swallow_the_rows_between_them(read, rows):
    with pytest.raises(ValueError, match="Row 3 has a quote"):
        read(f"u,v,kind\n1,2,a\n{rows}9,1,a\n")


@pytest.mark.parametrize("as_frame", [True, False])
@pytest.mark.parametrize("last", [2, "kind"])
def test_the_numbered_columns_of_pandas_are_a_header(read, last, as_frame):
    frame = pd.DataFrame(RNG.random((30, 2)))
    frame[last] = np.arange(30) % 2
    assert read(frame.to_csv(), as_frame=as_frame).X.shape == (30, 2)


@pytest.mark.parametrize("first", ["cat,4.5,,,", "cat,4.5", "cat,,,,", "emu,4.5,NA,,"])
@pytest.mark.parametrize("title", ["", "My pets,,,,\n"])
def test_a_first_row_of_data_that_ends_in_gaps_is_no_title(read, first, title):
    rest = "dog,30,1,2,3\ncat,3.5,2,2,1\ndog,22,1,0,3\ncat,4,2,5,1\n"
    assert list(read(f"{title}{first}\n{rest}", "x1").y) == [first[:3], *["dog", "cat"] * 2]
