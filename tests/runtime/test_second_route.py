"""A small model's query is checked by a reading of its rows."""

import json

import pytest
from jsonschema import Draft202012Validator

import repl_plan
from repl_plan.kernel.guest.sql.queries import run_query
from repl_plan.kernel.guest.sql.touched import rows_touched
from repl_plan.runtime.second_route import reading_schema
from tests.fake_openai import FakeOpenAI
from tests.support import cell, cli, solve

ORDERS = "City,Total\nLyon,12\nGraz,7\nTurku,1\nOulu,30\n"
LARGEST, SMALLEST = (f"SELECT city FROM orders ORDER BY total {way} LIMIT 1" for way in ("DESC", "ASC"))
NO_ROW = "SELECT city FROM orders WHERE total > 99"


def small_model(queries, read):
    left = iter(queries)

    def reply(request):
        if "Question: " in request["messages"][-1]["content"]:
            return json.dumps(read)
        code = next(left, queries[-1])
        return cell(f"answer(sql({code!r}))" if code.startswith("SELECT") else code)

    return FakeOpenAI(reply)


def asked(queries, read, task="Which city spent most?", orders=ORDERS, **options):
    with small_model(queries, read) as server:
        settings = {"model": "openai:small", "base_url": server.url, "context": 4_096, **options}
        played = solve(task, inputs={"orders": orders}, **settings)
    return played.result, [request["messages"][-1]["content"] for request in server.requests if "messages" in request]


def test_the_reading_sees_the_rows_and_not_the_query():
    result, [_, reading] = asked([LARGEST], ["Oulu"])
    assert (result.status, result.answer) == ("finished", "Oulu")
    assert "city | total\nTurku | 1\nOulu | 30\nQuestion" in reading and "SELECT" not in reading


def test_a_run_whose_routes_differ_shows_both_and_stays_unsure(tmp_path):
    (orders := tmp_path / "orders.csv").write_text(ORDERS)
    cells = [f"best = sql({SMALLEST!r})\nanswer(best)", "answer(best)", "answer('Thanks')"]
    with small_model(cells, ["Oulu"]) as server:
        model = ["--model", "openai:small", "--base-url", server.url, "--context", 4_096]
        done = cli("solve", "Which city spent most?", "--input", f"orders={orders}", "-o", tmp_path / "a.txt", *model)
        assert (done.returncode, done.stdout, (tmp_path / "a.txt").exists()) == (1, "", False)
        assert 'unsure: the query gave "Turku", but reading the rows that it touched gave "Oulu"' in done.stderr
        [run] = [each["run"] for each in json.loads(cli("runs", "--json").stdout)]
        assert repl_plan.resume(run).status == "unsure"
        assert "unsure" in cli("replay", run).stderr
        assert "unsure: the query gave" in cli("solve", "Are you sure?", "--continue", run).stderr
        assert cli("solve", "Thank you.", "--continue", run).stdout == "Thanks\n"


def test_an_answer_of_the_wrong_kind_is_sent_back_without_the_value_that_was_read():
    result, [*_, advice] = asked(["SELECT MAX(total) FROM orders", LARGEST], ["Oulu"])
    assert (result.status, result.answer) == ("finished", "Oulu")
    assert "the task asks for one city" in advice and "Oulu" not in advice


def test_a_second_query_of_the_wrong_kind_is_held_to_the_first_reading():
    result, requests = asked(["SELECT MAX(total) FROM orders", "SELECT total FROM orders WHERE row = 2"], ["Oulu"])
    assert (result.status, sum("Question: " in each for each in requests)) == ("unsure", 1)


@pytest.mark.parametrize("guess", ["answer('Graz')", "answer('It is Paris.')", "answer(30)"])
def test_an_answer_that_was_sent_back_is_checked_again_though_it_has_no_query(guess):
    assert asked(["SELECT MAX(total) FROM orders", guess], ["Oulu"])[0].status == "unsure"


@pytest.mark.parametrize(
    ("query", "read", "status"),
    [
        (NO_ROW, [], "finished"),
        (NO_ROW, ["Oulu"], "unsure"),
        (NO_ROW, None, "unsure"),
        ("SELECT SUM(total) FROM orders WHERE total > 99", [30], "unsure"),
        ("SELECT COUNT(*) FROM orders WHERE total > 99", [0], "finished"),
    ],
)
def test_an_empty_result_stands_only_if_the_reading_confirms_it(query, read, status):
    assert asked([query], read)[0].status == status


@pytest.mark.parametrize(
    "code", ["SELECT SUM(total) FROM orders", f"answer('It is ' + sql({LARGEST!r})[0])", "answer(len(orders))"]
)
def test_what_no_reading_can_tell_is_not_doubted(code):
    assert asked([code], [49])[0].status == "finished"


@pytest.mark.parametrize(
    ("query", "read"),
    [
        ("SELECT total FROM orders WHERE city = 'Oulu'", ["30"]),
        ("SELECT year FROM orders WHERE city = 'Oulu'", [2019]),
        ("SELECT year FROM orders WHERE total > 5", ["2019"]),
    ],
)
def test_a_number_is_the_same_in_quotes_or_repeated(query, read):
    orders = "City,Total,Year\nLyon,12,2019\nGraz,1,unknown\nOulu,30,2019\n"
    result, requests = asked([query], read, orders=orders)
    assert (result.status, len(requests)) == ("finished", 2)


@pytest.mark.parametrize(
    ("task", "allowed", "refused"),
    [
        ("What did Oulu spend?", [[30], ["30"], ["Lyon"]], [["Oulu"], ["Paris"]]),
        ("Did Oulu or Lyon spend more?", [["Oulu"], ["Lyon"]], [["Paris"]]),
        ("Did Oulu or the French city spend more?", [["Oulu"], ["Lyon"]], [["Paris"]]),
        ("How much did Lyon and Oulu each spend?", [[12, 30]], [["Paris"]]),
        ("How many cities spent over 9?", [[2], ["2"]], [["Lyon"], [12, 30]]),
    ],
)
def test_a_reading_is_held_to_what_can_be_the_answer(task, allowed, refused):
    rows = rows_touched("SELECT city FROM orders WHERE total > 9", [], {"orders": ORDERS}, task)
    fits = Draft202012Validator(reading_schema(rows, task)).is_valid
    assert all(map(fits, allowed)) and not any(map(fits, refused))


@pytest.mark.parametrize(
    ("query", "read", "status"),
    [
        ("SELECT city FROM orders ORDER BY CAST(total AS INT) LIMIT 1", ["Oulu"], "unsure"),
        ("SELECT total FROM orders ORDER BY total DESC LIMIT 1 OFFSET 1", [12], "finished"),
    ],
)
def test_a_ranking_that_its_ends_cannot_show_is_read_whole(query, read, status):
    result, [_, reading] = asked([query], read)
    assert result.status == status and "Lyon | 12\nGraz | 7" in reading


def test_an_answer_that_a_limit_leaves_unchecked_is_kept_and_unsure():
    result, _ = asked([LARGEST], ["Oulu"], max_calls=1)
    assert (result.status, result.answer) == ("unsure", "Oulu")


@pytest.mark.parametrize(
    ("query", "shown", "are_enough"),
    [
        ("SELECT name FROM stock ORDER BY amount DESC LIMIT 1", {"n100", "n1"}, True),
        ("SELECT name FROM stock WHERE row = (SELECT row FROM stock WHERE name = 'n40') + 1", {"n40", "n41"}, True),
        ("SELECT COUNT(*) FROM stock WHERE amount > 50", {"n51", "n100"}, False),
        ("SELECT COUNT(*) FROM stock WHERE amount > 94", {"n95", "n97", "n100"}, False),
        ("SELECT COUNT(*) FROM stock WHERE amount > 98", {"n99", "n100"}, True),
        ("SELECT AVG(amount) FROM stock WHERE amount > 98", {"n99", "n100"}, False),
        ("SELECT s.name FROM stock s JOIN orders o ON s.amount = o.total WHERE city = 'Oulu'", {"n30", "Oulu"}, True),
    ],
)
def test_a_long_table_is_cut_to_the_rows_that_decide(query, shown, are_enough):
    tables = {"stock": "Name,Amount\n" + "".join(f"n{each},{each}\n" for each in range(1, 101)), "orders": ORDERS}
    rows = rows_touched(query, run_query(query, tables, set()), tables, "Which?")
    assert shown <= set(rows.text.split()) and rows.text.count("\n") < 12
    assert rows.are_enough == are_enough


@pytest.mark.parametrize("query", ["PRAGMA table_info(orders)", "SELECT 1 + 1"])
def test_a_query_of_no_rows_has_none_to_read(query):
    assert rows_touched(query, [], {"orders": ORDERS}, "Which?") is None
