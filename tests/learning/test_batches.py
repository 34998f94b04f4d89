"""Functions answered directly, many calls to a request."""

import json
from pathlib import Path

import repl_plan
from repl_plan import ScriptModel, events
from repl_plan.chat import Reply
from repl_plan.prompt.direct import NEEDS_CODE
from repl_plan.prompt.direct_replies import read_values
from tests.fake_openai import completion, error
from tests.learning.labelling import JOB, TOPIC, Labeller, items_in, labels, right, tickets
from tests.support import cell, cli, solve, wait_until


def test_items_share_requests_and_equal_ones_are_asked_once():
    items = [*tickets(58), 'a "refund"\n2. "parcel"', "refund 1"]
    with Labeller() as server:
        played = server.solve(items, task="Label them. A refund is billing.")
    assert played.answer == list(map(right, items))
    assert sorted(map(len, server.batches)) == [9, 25, 25] and server.asked == sorted(set(items))
    assert played.result.served_by == {"memory": 1, "skill": 0, "classifier": 0, "model": 59}
    assert played.of(events.Progressed)[-1].served_by == played.result.served_by
    request = server.requests[1]
    assert "A refund is billing" in request["messages"][0]["content"]
    schema = request["response_format"]["json_schema"]["schema"]
    assert len(schema["required"]) == 25 and schema["$defs"]["_answer"]["enum"] == ["billing", "other", "NEEDS_CODE"]


def test_an_item_that_is_missing_misfits_or_is_refused_is_asked_alone():
    def direct(items):
        if "refund 7" in items:
            return error(400, "filtered", code="content_filter")
        if len(items) == 1:
            return json.dumps({"answer": right(items[0])})
        said = {n: "Refunds" if item == "refund 2" else right(item) for n, item in enumerate(items, 1)}
        return json.dumps({n: label for n, label in said.items() if items[n - 1] != "refund 1"})

    main = TOPIC + "try: parallel(topic, tickets)\nexcept SubtaskError as e: answer(e.results)"
    with Labeller(direct, main) as server:
        played = server.solve(items := tickets(8))
    assert played.answer == [*map(right, items[:7]), None]
    assert ["refund 1"] in server.batches and ["refund 2"] in server.batches and ["parcel 3"] not in server.batches


def test_a_reply_that_is_cut_off_is_not_used_and_a_refused_schema_is_left_out():
    def direct(items):
        if "response_format" in server.requests[-1]:
            return error(400, "response_format is not supported")
        return completion(labels(items, lambda _: "other"), finish_reason="length") if len(items) > 3 else labels(items)

    with Labeller(direct) as server:
        assert server.solve(items := tickets(12), concurrency=1).answer == list(map(right, items))


def test_an_item_that_spoils_its_batches_does_not_shrink_the_others():
    def direct(items):
        return "I cannot help with that." if "parcel 0" in items and len(items) > 1 else labels(items)

    with Labeller(direct) as server:
        assert server.solve(items := tickets(24), batch=8, concurrency=1).answer == list(map(right, items))
    assert len(server.batches) <= 13


def test_asking_for_code_within_a_value_is_no_answer():
    reply = Reply('{"1": {"total": "NEEDS_CODE"}, "2": "NEEDS_CODE, to count", "3": "7"}')
    assert read_values(reply, 3, None) == {0: NEEDS_CODE, 1: NEEDS_CODE, 2: "7"}


def test_items_that_waited_when_the_kernel_was_lost_are_asked_again():
    main = f"""{TOPIC}
import os
def work(ticket):
    if ticket == "refund 2" and not os.path.exists("lost"):
        open("lost", "w").close()
        os._exit(1)
    return topic(ticket)
answer(parallel(work, tickets))"""

    def direct(items):
        wait_until(Path("lost").exists)
        return labels(items)

    with Labeller(direct, main) as server:
        assert server.solve(items := tickets(3), batch=1, concurrency=1, timeout=60).answer == list(map(right, items))


def test_calls_that_need_code_get_a_repl_and_the_rest_are_not_asked_directly():
    main = 'def size(text) -> int:\n    """Its length."""\n    ...\nanswer([size(each) for each in tickets])'
    with Labeller(lambda items: '"NEEDS_CODE"', main, "answer(len(text))") as server:
        assert server.solve(items := tickets(5, 8), paper=True, prompt="full").answer == list(map(len, items))
    assert len(server.batches) == 3


def test_two_functions_in_one_item_are_both_batched_and_replay_in_their_order():
    main = f'''{TOPIC}
def urgent(ticket, topic) -> bool:
    """Whether it is."""
    ...
import random
order = []
def work(ticket):
    before = random.random()
    kind = topic(ticket)
    order.append((before, random.random(), kind == "billing" and urgent(ticket, kind)))
parallel(work, tickets)
answer(order)'''
    with Labeller(lambda items: labels(items, lambda i: right(i) if isinstance(i, str) else True), main) as server:
        played = server.solve([*tickets(5) * 6, *tickets(45)])
    assert len(server.batches) <= 6 and sum(map(len, server.batches)) == 45 + 30
    replayed = cli("replay", played.result.run, "--json")
    assert json.loads(replayed.stdout)["answer"] == played.answer, replayed.stderr


def test_a_run_that_stops_right_after_a_reply_pays_for_no_item_twice(home):
    with Labeller() as server:
        run = server.solve(items := tickets(30), batch=10, concurrency=1).result.run
        first, _, last = server.batches
        journal = home / "runs" / run / "journal.jsonl"
        lines = journal.read_text().splitlines(keepends=True)
        cut = [n for n, line in enumerate(lines) if '"purpose": "answer"' in line][1]
        journal.write_text("".join(lines[: cut + 1]))
        server.requests.clear()
        assert repl_plan.resume(run).answer == list(map(right, items))
    assert server.asked == sorted(last) and len(first) == 10


def test_a_script_maps_arguments_to_answers():
    script = {"main": cell(JOB), "topic": {each: right(each) for each in tickets(30)}}
    played = solve(model=ScriptModel(script), inputs={"tickets": tickets(30)})
    assert played.answer == list(map(right, tickets(30))) and played.result.model_calls == 3
    Path("script.json").write_text(json.dumps(script | {"main": cell(TOPIC + "topic('hello')")}))
    assert "no answer of 'topic' for 'hello'" in solve(model="script:script.json").result.error


def test_rows_dates_and_records_are_shown_with_their_names():
    main = f"""{TOPIC}
import collections, dataclasses, datetime, pandas
Point = dataclasses.make_dataclass("Point", ["x"])
table = pandas.DataFrame({{"day": [datetime.date(2025, 1, 2)], "n": [3]}})
answer(parallel(topic, [table.iloc[0], next(table.itertuples()), Point(1.5)]))"""
    with Labeller(main=main) as server:
        server.solve([])
    row = {"day": "2025-01-02", "n": 3}
    assert items_in(server.requests[1]) == [row, {"Index": 0} | row, {"Point": {"x": 1.5}}]
