"""The help that a model with a small context gets, and that no other does."""

import json

import pytest

import repl_plan
from repl_plan.chat import Reply
from repl_plan.profile import Profile
from tests.fake_openai import FakeOpenAI, in_turn
from tests.learning.labelling import items_in
from tests.support import cell, cli, play, solve

ORDERS = {"orders": "City,Total\nLyon,12\nGraz,7\nTurku,1\nOulu,30\n"}
INVENTED = json.dumps({"false": ["Awful.", "Broke at once"], "true": ["Lovely.", "A joy"]})


def served(reply, task="What did Oulu spend?", context=4_096, **options):
    with FakeOpenAI(reply) as server:
        played = solve(task, model="openai:small", base_url=server.url, context=context, **options)
    return played, [request for request in server.requests if "messages" in request]


def last_message(request):
    return request["messages"][-1]["content"]


def test_a_table_is_shown_ready_to_query():
    query = cell("answer(sql('SELECT total FROM orders WHERE row = 4'))")
    played, [request, _] = served(in_turn(query, "[30]"), inputs=ORDERS)
    assert played.answer == 30
    assert "4 | Oulu | 30\nThe task names: city = 'Oulu'\nTask: What did Oulu spend?" in last_message(request)
    assert "DictReader" not in str(request) and "orders = " not in last_message(request)


def test_a_large_model_and_a_script_see_the_text():
    _, [request] = served(in_turn(cell("answer([])")), inputs=ORDERS, context=32_000)
    assert "sql(" not in str(request) and "orders = 'City" in last_message(request)
    assert play("answer([])", inputs=ORDERS).result.model_calls == 1


@pytest.mark.parametrize("code", ["1 / 0", "total = 1"])
def test_a_cell_that_led_nowhere_is_asked_for_again_warmly_before_it_is_repeated(code):
    played, requests = served(in_turn(cell(code), cell(code), cell("answer(2)")))
    assert [each.code for each in played.cells()] == [code, "answer(2)"]
    assert [request["temperature"] for request in requests] == [0, 0, 0.8]
    assert last_message(requests[2]).endswith("Try another way.")


def test_an_empty_answer_gets_one_second_look():
    played, requests = served(in_turn(cell("answer(orders.split()[99:])")), inputs=ORDERS)
    assert played.result.status == "finished" and not played.answer
    assert len(requests) == 2 and "it is empty" in last_message(requests[1])


def judge(invention, description="Return True if the review is positive, else False."):
    def reply(request):
        if items := items_in(request):
            return json.dumps("good" in items[0])
        if "invent" in last_message(request):
            return invention
        if "Describe is_positive" in last_message(request):
            return description
        is_main = "Task: Count" in last_message(request)
        return cell("answer([is_positive(each) for each in ('good', 'bad')])" if is_main else "answer(False)")

    return reply


def test_a_judgement_becomes_a_function_with_balanced_examples():
    played, requests = served(judge(INVENTED), "Count the good reviews.")
    assert played.answer == [True, False] and played.result.served_by["model"] == 2
    assert "is_positive was judged by a small model" in played.result.warnings[0]
    assert len(requests) == 5 and "NEEDS_CODE" not in str(requests[-1])
    shown = [message["content"] for message in requests[-1]["messages"][1:]]
    assert shown[1::2] == ["true", "false", "true", "false"]
    assert shown[:-1:2] == [f'"{text}"\nIs positive?' for text in ("Lovely.", "Awful.", "A joy", "Broke at once")]
    assert shown[-1].endswith('"\nIs positive?')


@pytest.mark.parametrize("invention", ['{"true": ["Lovely."], "false": []}', "I cannot.", '{"true": 1, "false": [2]}'])
def test_examples_that_are_not_balanced_are_not_shown(invention):
    played, requests = served(judge(invention), "Count the good reviews.")
    assert played.answer == [True, False]
    assert len(requests[-1]["messages"]) == 2 and "NEEDS_CODE" in str(requests[-1])


@pytest.mark.parametrize(
    "reply", [judge('"NEEDS_CODE"'), judge(INVENTED, 'Return the mood, such as "glad" or "sad".')], ids=["code", "open"]
)
def test_what_takes_code_or_has_no_list_of_answers_goes_to_a_repl(reply):
    played, requests = served(reply, "Count the good reviews.")
    assert played.answer == [False, False] and not any(map(items_in, requests))
    assert not played.result.warnings


@pytest.mark.parametrize(
    ("code", "is_condition"),
    [
        ("answer([each for each in ['good'] if each and not is_positive(each)])", True),
        ("answer(1 if is_positive('good') else 0)", True),
        ("answer(1 if is_positive('good') == 'yes' else 0)", False),
        ("answer([is_positive(each) for each in ['good'] if is_positive(each)])", False),
    ],
)
def test_a_name_that_is_only_tested_is_described_as_true_or_false(code, is_condition):
    usual = judge(INVENTED)
    _, requests = served(
        lambda request: (
            cell(code) if "Oulu" in (said := last_message(request)) and "Describe" not in said else usual(request)
        )
    )
    assert last_message(requests[1]).endswith('"Return True if ..., else False."') == is_condition


class Leaning:
    """Shown no examples, it says no to a fair review, and has its doubts."""

    name, context = "leaning", 4_096
    profile = Profile(context=context, leans_to_no=True)

    def __init__(self, reviews):
        self.reviews, self.asked = reviews, []

    async def start(self): ...

    async def close(self): ...

    async def complete(self, request):
        if request.purpose == "cell":
            return Reply(cell(f"answer([is_positive(each) for each in {self.reviews}])"))
        if request.purpose == "description":
            return Reply("Return True if the review is positive, else False.")
        if request.purpose == "method":
            self.asked.append("invent")
            return Reply(INVENTED)
        [review], has_examples = request.arguments, len(request.messages) > 2
        self.asked.append(review.upper() if has_examples else review)
        is_positive = review == "good" or (review == "fair" and has_examples)
        return Reply(json.dumps(is_positive), probability=0.999 if review == "bad" else 0.9)


def test_inventing_waits_for_the_first_doubtful_no(home):
    easy = Leaning(["good", "bad"])
    played = solve("Judge them.", model=easy)
    assert (played.answer, easy.asked) == ([True, False], ["good", "bad"])
    assert "judged by a small model" in played.result.warnings[0]

    harder, later = Leaning(["good", "fair", "bad"]), Leaning(["good", "poor"])
    assert solve("Judge them.", model=harder, pool=str(home / "pool.sqlite")).answer == [True, True, False]
    assert harder.asked == ["good", "fair", "invent", "FAIR", "BAD"]
    assert solve("Judge them.", model=later, pool=str(home / "pool.sqlite")).answer == [True, False]
    assert later.asked == ["GOOD", "POOR"]


def test_a_doubtful_no_is_no_answer_for_a_resumed_run():
    stopped = repl_plan.solve("Judge them.", model=Leaning(["fair"]), max_calls=3)
    assert stopped.status == "limit"
    assert repl_plan.resume(stopped.run, model=Leaning(["fair"]), max_calls=20).answer == [True]


def test_examples_are_invented_once_in_a_session():
    with FakeOpenAI(judge(INVENTED)) as server:

        @repl_plan.function(model="openai:small", base_url=server.url, context=4_096)
        def is_positive(review: str) -> bool:
            """Whether the review is positive."""

        with pytest.warns(UserWarning, match="small model"):
            assert [is_positive("good"), is_positive("bad")] == [True, False]
    assert sum("invent" in last_message(request) for request in server.requests) == 1


def test_invented_examples_stay_with_their_function_and_are_no_answers(home):
    pool = str(home / "pool.sqlite")
    with FakeOpenAI(judge(INVENTED)) as server:
        for model in ("small", "small", "other"):
            solve("Count the good reviews.", model=f"openai:{model}", base_url=server.url, context=4_096, pool=pool)
    asked = [request for request in server.requests if "messages" in request]
    assert [each["model"] for each in asked if "invent" in last_message(each)] == ["small", "other"]
    assert all("Broke at once" in str(each) for each in asked if items_in(each))
    listed = cli("pool", "answers", "is_positive").stdout
    assert "good" in listed and "null" not in listed
