"""`solve --plan` and `repl-plan plans`."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest

from repl_plan import ScriptModel
from repl_plan.methods.plans.annotate import Annotate
from tests.support import cell, cli, play, replies, solve

PLAN = "def outline():\n    act('never')"


def rows(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_the_plan_is_not_run_and_stays_in_the_prompt_of_main():
    script = replies(["x = twice(2)", "answer(x)"], twice="answer(4)") | {"plan": [cell(f"{PLAN}\noutline()")]}
    played = solve(model=ScriptModel(script), plan=True)
    assert (played.answer, played.result.model_calls, len(played.cells())) == (4, 5, 2)
    assert all(PLAN in prompt for prompt in played.prompts())
    assert PLAN not in played.prompts("twice")[0]


def test_a_resumed_run_keeps_its_plan():
    Path("script.json").write_text(json.dumps({"plan": cell(PLAN), "main": cell("answer(1)")}))
    stopped = json.loads(
        cli("solve", "Go.", "--plan", "--model", "script:script.json", "--max-calls", 1, "--json").stdout
    )
    resumed = json.loads(cli("resume", stopped["run"], "--json").stdout)
    assert (resumed["answer"], resumed["model_calls"]) == (1, 1)


def test_pairs_may_be_one_json_array_with_numbers_as_answers():
    Path("a.json").write_text(
        json.dumps([{"question": "2 + 6?", "answer": 8}, {"Prompt": "a", "Response": "b"}], indent=2)
    )
    assert list(Annotate(source="a.json", target="", limit=None).pairs.values()) == [("2 + 6?", "8"), ("a", "b")]


def test_annotate_filters_and_continues_and_export_writes_chats():
    Path("pairs.jsonl").write_text("\n".join(json.dumps({"question": f"q{n}", "answer": f"a{n}"}) for n in range(4)))

    def annotate(*plans):
        Path("script.json").write_text(json.dumps({"annotate": plans}))
        return cli(
            "plans", "annotate", "pairs.jsonl", "-o", "out.jsonl", "--model", "script:script.json", "--concurrency", 1
        )

    assert annotate(cell(PLAN), "```python\ndef unfinished(").returncode == 1
    assert annotate(cell("step()\n" * 201), cell("last()")).stdout == "kept 2, dropped 2\n"
    assert [(row["prompt"], row["plan"]) for row in rows("out.jsonl")] == [("q0", PLAN), ("q3", "last()")]
    assert [row["reason"] for row in rows("out.dropped.jsonl")] == ["it does not end", "it is over 200 words"]

    cli("plans", "export", "out.jsonl", "-o", "chats.jsonl")
    expected = [{"role": "user", "content": "q3"}, {"role": "assistant", "content": f"{cell('last()')}\na3"}]
    assert rows("chats.jsonl")[1:] == [{"messages": expected}]


def test_annotate_takes_its_pairs_from_a_pipe():
    Path("script.json").write_text(json.dumps({"annotate": cell(PLAN)}))
    pair = json.dumps({"prompt": "q", "response": "a"})
    done = cli("plans", "annotate", "/dev/stdin", "-o", "out.jsonl", "--model", "script:script.json", input=pair)
    assert (done.stdout, [row["plan"] for row in rows("out.jsonl")]) == ("kept 1, dropped 0\n", [PLAN])


@pytest.mark.parametrize(
    ("flags", "cause"), [(["-o", "./rows.jsonl"], "it is an input"), (["--domain", "typo"], "typo has no verified run")]
)
def test_a_mistaken_export_is_refused(flags, cause):
    row = {"version": 1, "id": "a", "prompt": "Add.", "plan": PLAN, "response": "3"}
    Path("rows.jsonl").write_text(json.dumps(row))
    done = cli("plans", "export", "rows.jsonl", *flags)
    assert (done.returncode, cause in done.stderr, rows("rows.jsonl")) == (2, True, [row])


def test_only_verified_histories_are_exported():
    play("answer('unchecked')", pool="p", domain="d")
    play("1 / 0", "print(2)", "answer('checked')", pool="p", domain="d", check=lambda answer: True)
    [chat] = map(json.loads, cli("plans", "export", "--pool", "p", "--domain", "d").stdout.splitlines())
    assert [message["content"] for message in chat["messages"][1:]] == [
        *("Task: A test.", cell("print(2)")),
        *("Output:\n2", cell("answer('checked')")),
    ]


@pytest.mark.parametrize(
    ("domain", "expected"),
    [
        ("alfworld", "get_obs() heat(item) child"),
        ("general", "child"),
        ("alfworld.no-children", "get_obs()"),
        ("webshop.react", "get_obs()"),
    ],
)
def test_a_pooled_chat_opens_with_the_rules_of_its_domain(domain, expected):
    lines = cli("plans", "export", "--domain", domain).stdout.splitlines()
    openings = [json.loads(line)["messages"][0] for line in lines]
    marks = "get_obs()", "heat(item)", "child"
    found = {(each["role"], " ".join(mark for mark in marks if mark in each["content"])) for each in openings}
    assert found == {("system", expected)}


@pytest.mark.parametrize("command", ["annotate", "export", "train"])
def test_a_malformed_file_names_its_line(command):
    Path("bad.jsonl").write_text('\n{"prompt": 1}')
    done = cli("plans", command, "bad.jsonl", "-o", "out")
    assert done.returncode == 2 and "bad.jsonl, line 2" in done.stderr
    assert not Path("out").exists()


@pytest.mark.skipif(not find_spec("transformers"), reason="the train extra is not installed")
def test_training_lowers_the_loss_of_the_replies_alone():
    import tokenizers
    import transformers

    from repl_plan.methods.plans.train import IGNORED, Schedule, labelled, train

    words = ["?", "user", "assistant", "end", "ping", "pong"]
    core = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "?"))
    core.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core)
    tokenizer.chat_template = (
        "{% for m in messages %}{{ m.role }} {{ m.content }} end {% endfor %}{{ 'assistant' if add_generation_prompt }}"
    )
    tokenizer.save_pretrained("base")
    size = {
        "vocab_size": 6,
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    transformers.LlamaForCausalLM(transformers.LlamaConfig(**size)).save_pretrained("base")

    chat = [{"role": "user", "content": "ping"}, {"role": "assistant", "content": "pong"}]
    assert labelled(chat, tokenizer) == ([1, 4, 3, 2, 5, 3], [IGNORED] * 4 + [5, 3])
    schedule = Schedule(epochs=30, rate=0.03, batch=1, seed=0)
    losses = train([chat], Path("base"), Path("tuned"), schedule, print)
    assert losses[-1] < losses[0] / 5
    assert train([chat], Path("tuned"), Path("again"), schedule, print)[0] < losses[0] / 5
