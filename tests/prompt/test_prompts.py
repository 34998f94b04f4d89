from pathlib import Path

import pytest

from repl_plan import events
from repl_plan.prompt.tokens import estimate_tokens
from tests.support import Costly, play, replies, solve


@pytest.mark.parametrize("context", [1024, 4096])
def test_every_prompt_fits_and_keeps_the_task(context):
    floods = [f"print({text!r} * 9_000)" for text in ("word ", "雪", "1,")] + ["raise ValueError('🙂' * 9_000)"]
    main = [*floods, f"# {'long ' * 9_000}\nanswer(echo('雪' * 9_000, list(range(9_000))))"]
    model = Costly(replies(main, echo=[*floods, "answer(1)"]), context=context)
    played = solve("Find Rosebud.", model=model, inputs={"text": "雪" * 9_000}, max_reply_tokens=128)
    assert played.answer == 1
    assert all("Find Rosebud." in prompt for prompt in played.prompts())
    for reply in played.of(events.Replied):
        assert sum(estimate_tokens(message.content) for message in reply.prompt) <= context - 128
        roles = [message.role for message in reply.prompt]
        assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]


def test_a_task_that_cannot_fit_fails_before_any_request():
    result = play("answer()", task="word " * 50_000).result
    assert (result.status, result.model_calls) == ("failed", 0)
    assert "--input" in result.error


def test_a_prompt_holds_no_other_repls_history():
    children = {"left": ["print('LEFT')", "answer()"], "right": ["print('RIGHT')", "answer()"]}
    played = play("print('MAIN')", "left('ARGUMENT'); right()", "answer()", children=children)
    marks = ("MAIN", "LEFT", "RIGHT", "ARGUMENT")
    seen = {name: [mark for mark in marks if mark in played.prompts(name)[-1]] for name in ("main", *children)}
    assert seen == {"main": ["MAIN", "ARGUMENT"], "left": ["LEFT", "ARGUMENT"], "right": ["RIGHT"]}


def test_prompts_stay_bounded_over_many_calls():
    played = play("answer([echo(n) for n in range(1000, 1100)])", children={"echo": "answer(get_args())"})
    prompts = played.prompts("echo")
    assert max(map(len, prompts[50:])) <= max(map(len, prompts[:50]))
    assert "1099" in prompts[-1]


def test_a_tool_takes_the_name_read_file_and_the_prompt_then_says_how_to_import_ours():
    def read_file(path: str) -> str:
        return "the tool"

    Path("note.txt").write_text("ours")
    plain, hidden = [play("answer(read_file('note.txt'))", prompt="full", tools=tools) for tools in ([], [read_file])]
    assert (plain.answer, hidden.answer) == ("ours", "the tool")
    assert ["import read_file" in each.prompts()[0] for each in (plain, hidden)] == [False, True]
