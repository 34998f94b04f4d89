"""`sql` over a REPL's tables."""

import csv
import io
import random

import pandas as pd
import pytest

from repl_plan.kernel.guest.sql.previews import preview_for_sql
from repl_plan.kernel.guest.sql.queries import run_query
from repl_plan.prompt.rendering import data
from tests.support import play

RACES = """Place,Runner (club),Country,Prize,Distance,Bib,Order
1st,Zoë Lund,Norway (NOR),"$1,200",10 km,007,3
2nd,Ada Brun,France (FRA),$800,9 km,012,DNF
15th,Cy O'Neil,France (FRA),n/a,21.5 km,120,12
"""


def query(text, table=RACES, doubted=None):
    return run_query(text, {"races": table}, set() if doubted is None else doubted)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SELECT SUM(prize) FROM races", [2000]),
        ("SELECT runner_club FROM races ORDER BY distance DESC LIMIT 1", ["Cy O'Neil"]),
        ("SELECT place FROM races ORDER BY place", ["1st", "2nd", "15th"]),
        ("SELECT row, bib FROM races WHERE runner_club = 'zoe lund'", [(1, "007")]),
        ("SELECT order_ / 2, '1/2' FROM races WHERE row = 1", [(1.5, "1/2")]),
        ("SELECT COUNT(*) FROM races WHERE country = 'Peru'", [0]),
        ("SELECT MAX(order_) FROM races WHERE row != 2", [12]),
        ("SELECT runner_club FROM races WHERE runner_club < 'C'", ["Ada Brun"]),
        ("SELECT runner_club FROM races WHERE prize > 900 AND runner_club = 'Ada Brun'", []),
        ("SELECT place FROM races WHERE row > 2 AND runner_club = 'Ada Brun'", []),
    ],
)
def test_a_query_reads_the_table_as_a_person_does(text, expected):
    assert query(text) == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("SELECT name FROM races", "no such column: name. races has the columns row, place, runner_club, country"),
        ("SELECT * FROM results", "no such table: results. races has the columns"),
        ("DELETE FROM races", "readonly"),
    ],
)
def test_an_error_names_what_there_is(text, said):
    with pytest.raises(ValueError, match=said):
        query(text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("SELECT COUNT(*) FROM races WHERE country = 'France'", "The nearest is 'France (FRA)'"),
        ("SELECT prize FROM races WHERE runner_club IN ('Ada Brunn')", "The nearest is 'Ada Brun'"),
        ("SELECT prize FROM races WHERE country = 'Ada Brun'", "in the column runner_club"),
        ("SELECT COUNT(country = 'France (FRA)') FROM races", "Use SUM in place of COUNT"),
        (
            "SELECT runner_club FROM races WHERE runner_club < 'Cy O''Neil'",
            "row = (SELECT row FROM races WHERE runner_club = 'Cy O''Neil') - 1",
        ),
        (
            "SELECT runner_club FROM races WHERE row > 2 AND runner_club = 'Ada Brun'",
            "row = (SELECT row FROM races WHERE runner_club = 'Ada Brun') + 1",
        ),
        ("SELECT prize FROM races WHERE place = 1", "The nearest is '1st'"),
        ("SELECT COUNT(*) FROM races WHERE order_ > 5", "also holds text such as 'DNF'"),
        ("SELECT SUM(place) FROM races", "cannot add up"),
    ],
)
def test_a_query_that_would_be_wrong_in_silence_fails_once(text, said):
    with pytest.raises(ValueError) as error:
        query(text, doubted=(doubted := set()))
    assert said in str(error.value)
    assert isinstance(query(text, doubted=doubted), list)


@pytest.mark.parametrize(
    "table",
    [
        'city,total\nLyon,"1,200.5"\nGraz,3\nTurku,4\n',
        "Sales in May;\r\n\r\ncity;total\r\nLyon;1.200,5\r\nGraz;3\r\nTurku;4\r\nTotal;1.207,5\r\n",
        "CITY\tTOTAL\nLyon\t1200.5\n\nGraz\t 3\nTurku\t4",
        '"city","total"\n"Ly\\"on","1200.5"\n"Graz","3"\n"Turku","4"\n',
        pd.DataFrame({"total": [1200.5, 3, 4]}, pd.Index(["Lyon", "Graz", "Turku"], name="City")),
    ],
)
def test_a_table_as_people_save_it(table):
    assert query("SELECT SUM(total), COUNT(city) FROM races", table) == [(1207.5, 3)]


@pytest.mark.parametrize(
    "text", ["Good, but late.\nBad, and dear.\n", "one\ntwo\n", '[{"a":1,"b":2},\n{"a":3,"b":4}]', ""]
)
def test_other_text_is_no_table(text):
    assert preview_for_sql({"text": text}, "Count them.") == {}


def column(cells):
    """Rows a, b, c and so on, with those cells in the column `Unit Price`."""
    rows = zip("abcdefgh", cells.split("|"), strict=False)
    return "n\tUnit Price\n" + "".join(f"{name}\t{cell}\n" for name, cell in rows)


@pytest.mark.parametrize(
    ("cells", "text", "expected"),
    [
        ("33.333333333333336|-120.66666666666667|5", "SELECT n FROM races ORDER BY unit_price", ["b", "c", "a"]),
        (".125|.5|1e-05", "SELECT n FROM races ORDER BY unit_price DESC", ["b", "a", "c"]),
        ("5|20|7", 'SELECT SUM("Unit Price") FROM races WHERE n != "c"', [25]),
        ("$100|-$50|($20)|$5", "SELECT SUM(unit_price) FROM races", [35]),
        ("3||5", "SELECT n FROM races ORDER BY unit_price LIMIT 1", ["a"]),
        ("3||5", "SELECT n FROM (SELECT n FROM races ORDER BY abs(unit_price - 9) ASC, n) LIMIT 1; -- near", ["c"]),
        ("3||5", "SELECT n FROM races ORDER BY unit_price NULLS FIRST LIMIT 1", ["b"]),
        ("3|4", "SELECT SUM(unit_price) OVER (ORDER BY row ROWS 1 PRECEDING) FROM races", [3, 7]),
        ("3.1|3.10|2.0", "SELECT COUNT(DISTINCT unit_price) FROM races", [3]),
        ("12A|14A|15A", "SELECT n FROM races WHERE unit_price = '12A'", ["a"]),
        ("Émile|Anna|", "SELECT n FROM races WHERE unit_price LIKE '%emile%'", ["a"]),
        ("12/15/2023 10:00|1/20/2024 9:30", "SELECT n FROM races ORDER BY unit_price DESC", ["b", "a"]),
        ("1|2|Total", "SELECT COUNT(*) FROM races WHERE unit_price = 'Total'", [1]),
    ],
)
def test_values_as_people_write_them(cells, text, expected):
    assert query(text, column(cells)) == expected


@pytest.mark.parametrize(
    ("table", "text", "said"),
    [
        (column("100|(50)|20|5"), "SELECT MIN(unit_price) FROM races", "below 0"),
        (column("12/15/23|1/20/24|3/4/24"), "SELECT MAX(unit_price) FROM races", "do not sort by time"),
        (column("2 kg|450 g|900 g"), "SELECT n FROM races ORDER BY unit_price", "several units"),
        (column("12K|45K|900"), "SELECT MAX(unit_price) FROM races", "several units"),
        (column("12%|5%|30%"), "SELECT n FROM races WHERE unit_price > '10%'", "plain numbers"),
        (column("12/15/2023|1/20/2024"), "SELECT n FROM races WHERE unit_price > '1/1/2024'", "'2023-12-15'"),
        (column("TRUE|FALSE|TRUE"), "SELECT n FROM races WHERE unit_price = TRUE", "in quotes"),
        ("n,x\na,1\nb,2\nSubtotal,3\nc,4\nTotal,7\n", "SELECT SUM(x) FROM races", "row NOT IN (3, 5)"),
        ("n,x\na,10\nb,20\n,30\n", "SELECT MAX(x) FROM races", "row NOT IN (3)"),
    ],
)
def test_values_that_sql_would_misread_fail_once(table, text, said):
    with pytest.raises(ValueError) as error:
        query(text, table, doubted := set())
    assert said in str(error.value)
    assert isinstance(query(text, table, doubted), list)


def test_a_file_has_one_separator_and_one_decimal_mark():
    assert query("SELECT SUM(preis) FROM races", "Name;Preis\n" + "Meier,A;1,50\n" * 5) == [7.5]
    assert query("SELECT SUM(x) FROM races", "x\ty\n1.200\t3,5\n950\t2,5\n") == [2150]


@pytest.mark.parametrize("seed", range(30))
def test_rewriting_changes_no_text_in_a_query(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(["order by x", " limit", "/", "--", "/*", "(", ")", ",", '"Prize"', "'", ";"], k=8))
    literal = "'" + text.replace("'", "''") + "'"
    assert query(f"SELECT {literal} FROM races ORDER BY {literal}, row LIMIT 1") == [text]


@pytest.mark.parametrize("seed", range(30))
def test_any_written_table_comes_back_whole(seed):
    chance = random.Random(seed)

    def word():
        return "x" + "".join(chance.choices("ab é\"\\,;\t|\n'", k=chance.randrange(6))) + "y"

    rows = [(word(), chance.randrange(-(10**6), 10**6), word()) for _ in range(chance.randint(2, 9))]
    csv.writer(text := io.StringIO(), delimiter=chance.choice(",;\t|")).writerows([("name", "n", "note"), *rows])
    assert query("SELECT name, n, note FROM races", text.getvalue()) == rows


def test_a_preview_has_the_rows_and_the_values_that_the_task_names():
    table = "name,age\n" + "".join(f"Person {n},{n}\n" for n in range(50)) + "Zoë Lund (captain),71\n"
    lines = preview_for_sql({"team": table}, "How old is zoe lund?")["team"].splitlines()
    assert lines[-2:] == ["51 | Zoë Lund (captain) | 71", "The task names: name = 'Zoë Lund (captain)'"]
    assert len(lines) == 6


def test_each_sheet_is_a_table():
    book = {"May 2024": pd.DataFrame({"n": [1, 2]}), "June": pd.DataFrame({"n": [5]})}
    text = "SELECT SUM(n) FROM (SELECT n FROM book_may_2024 UNION ALL SELECT n FROM book_june)"
    assert run_query(text, {"book": book}, set()) == [8]


@pytest.mark.parametrize("table", data("table_examples")["tables"], ids=lambda table: table["name"])
def test_the_examples_in_the_prompt_are_true(table):
    inputs, tasks = {table["name"]: table["text"]}, table["tasks"]
    assert preview_for_sql(inputs, tasks[0]["task"]) == {table["name"]: table["preview"]}
    children = {"is_rude": "answer(get_args() == 'Trash')"}
    code = f"answer([{', '.join(each['code'].removeprefix('answer') for each in tasks)}])"
    given = play(code, children=children, inputs=inputs).answer
    assert [each[0] if isinstance(each, list) else each for each in given] == [each["answer"] for each in tasks]


def test_only_a_result_of_one_value_is_answered_bare():
    assert play("answer(sql('SELECT COUNT(*) FROM races'))", inputs={"races": RACES}).answer == 3
    assert play("answer(sql('SELECT row FROM races'))", inputs={"races": RACES}).answer == [1, 2, 3]


def test_an_endless_query_meets_the_time_limit():
    endless = "sql('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT COUNT(*) FROM n')"
    played = play("kept = 7\n" + endless, "answer(kept)", cell_timeout=1)
    assert played.answer == 7 and "time limit" in played.cells()[0].error
