"""A small model's query is checked by a reading of its rows."""

import json

import pytest

import repl_plan
from repl_plan.kernel.guest.sql.queries import run_query
from repl_plan.kernel.guest.sql.touched import rows_touched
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


def asked(queries, read, **options):
    with small_model(queries, read) as server:
        settings = {"model": "openai:small", "base_url": server.url, "context": 4_096, **options}
        played = solve("Which city spent most?", inputs={"orders": ORDERS}, **settings)
    return played.result, [request["messages"][-1]["content"] for request in server.requests if "messages" in request]


def test_the_reading_sees_the_rows_and_not_the_query():
    result, [_, reading] = asked([LARGEST], ["Oulu"])
    assert (result.status, result.answer) == ("finished", "Oulu")
    assert "4 | Oulu | 30\n" in reading and "SELECT" not in reading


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


def test_an_answer_that_a_limit_leaves_unchecked_is_kept_and_unsure():
    result, _ = asked([LARGEST], ["Oulu"], max_calls=1)
    assert (result.status, result.answer) == ("unsure", "Oulu")


@pytest.mark.parametrize(
    ("query", "shown", "are_enough"),
    [
        ("SELECT name FROM stock ORDER BY amount DESC LIMIT 1", {"n100", "n99"}, True),
        ("SELECT name FROM stock WHERE row = (SELECT row FROM stock WHERE name = 'n40') + 1", {"n40", "n41"}, True),
        ("SELECT COUNT(*) FROM stock WHERE amount > 50", {"n51", "n100"}, False),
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
