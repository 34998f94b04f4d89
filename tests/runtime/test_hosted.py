"""Children's models, money, replies that are not complete, images and the user's defaults."""

import base64
import io
import json
from pathlib import Path

import pytest
from PIL import Image

from repl_plan import ScriptModel, UsageError, events
from repl_plan._util import folders
from repl_plan.chat import Reply
from repl_plan.config import with_defaults
from repl_plan.journal.runs import list_runs
from tests.fake_openai import FakeOpenAI, completion, error, in_turn
from tests.replay.support import assert_replays, replay, resume
from tests.support import Costly, cell, cli, play, replies, solve


def test_children_use_their_own_model_and_what_it_cannot_finish_goes_to_the_main_one(home):
    main = 'def judge(n) -> int:\n    "Judge."\n    ...\nanswer([judge(1), judge(2), judge(3)])'
    small = in_turn(cell("answer(1)"), cell("fail('too hard')"), cell("answer('three')"))
    with FakeOpenAI(in_turn(cell(main), cell("answer(2)"), cell("answer(3)"))) as big, FakeOpenAI(small) as child:
        models = {
            "model": "openai:big",
            "base_url": big.url,
            "child_model": "openai:small",
            "child_base_url": child.url,
        }
        played = solve(**models, api_key="main-secret", price=(2, 10), child_price="0.2,1")
    result = played.result
    assert played.answer == [1, 2, 3]
    assert {name: (each["model_calls"], each["cost"]) for name, each in result.models.items()} == {
        "openai:big": (3, pytest.approx(3 * 70e-6)),
        "openai:small": (5, pytest.approx(5 * 7e-6)),
    }
    assert result.cost == pytest.approx(245e-6) == list_runs()[0].cost
    assert {each["authorization"] for each in big.headers} == {"Bearer main-secret"}
    assert "main-secret" not in str(child.headers) + next(home.glob("runs/*/journal.jsonl")).read_text()
    assert "(cell from openai:small: 15 tokens, under $0.0001)" in cli("show", result.run).stdout
    assert_replays(played)


def test_a_cost_limit_needs_a_price_and_stops_like_the_others():
    model = Costly(replies("pass"))
    with pytest.raises(UsageError, match="--max-cost needs the price of script"):
        solve(model=model, max_cost=1)
    with pytest.raises(UsageError, match="a price is IN,OUT"):
        solve(model=model, price="cheap")
    assert list_runs() == []
    stopped = solve(model=model, max_cost=0.25, price="1000,1000")
    assert (stopped.result.cost, stopped.result.error) == (0.3, "reached the limit of $0.2500 (--max-cost)")
    assert resume(stopped, Costly(replies("answer(1)"))).result.cost is None
    assert "cost unknown" in cli("runs").stdout


def test_a_model_that_reasons_gets_a_larger_cap_up_to_a_ceiling():
    def thinker(needs):
        return lambda request: (
            completion("<think>Hm", finish_reason="length") if request["max_tokens"] < needs else cell("answer(1)")
        )

    with FakeOpenAI(thinker(900)) as server:
        assert solve(model="openai:fake", base_url=server.url, max_turns=1).answer == 1
        server.handler = thinker(9_000)
        problem = solve(model="openai:fake", base_url=server.url).result.error
    assert [request["max_tokens"] for request in server.requests] == [512, 2_048] * 2
    assert all(part in problem for part in ("on reasoning", "--reasoning", "--context"))


def test_an_incomplete_reply_costs_a_turn_and_the_third_refusal_ends_the_call():
    class Unwilling(ScriptModel):
        given = iter([Reply(cell("answer(1)"), True, stop_reason="RECITATION"), *[Reply("", refusal="Not that.")] * 9])

        async def complete(self, request):
            return next(self.given)

    played = solve(model=Unwilling({}))
    assert (played.result.error, played.result.model_calls) == ("script refused: Not that.", 4)
    assert "ended your reply early (RECITATION)" in played.prompts()[1]


class Seeing(ScriptModel):
    """Notes the colour of each image that each request has."""

    sees_images = True

    def __init__(self, script):
        super().__init__(script, context=32_000)
        self.seen = []

    async def complete(self, request):
        images = [image for index in sorted(request.images) for image in request.images[index]]
        assert all(request.messages[index].role == "user" for index in request.images)
        pictures = (Image.open(io.BytesIO(base64.b64decode(image.data))).convert("RGB") for image in images)
        if request.purpose == "cell":
            self.seen.append([picture.getpixel((0, 0)) for picture in pictures])
        return await super().complete(request)


def test_inputs_figures_and_tools_images_reach_a_model_that_can_see():
    red, green, blue, white = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)

    def screenshot():
        return Image.new("RGB", (4, 4), green)

    Image.new("RGB", (4, 4), blue).save("blue.png")
    cells = "import matplotlib.pyplot as plt, pathlib\nplt.plot([1])", "shot = screenshot()"
    model = Seeing(
        replies([*cells, "answer(look(shot, [pathlib.Path('blue.png')]))"], look="answer(get_args()[0].size)")
    )
    played = solve(model=model, inputs={"photo": Image.new("RGB", (3_000, 9), red)}, tools=[screenshot])
    assert model.seen == [[red], [red, white], [red, green], [green, blue]]
    assert (played.answer, played.result.warnings) == ([4, 4], [])
    assert replay(played).answer == [4, 4]


def test_a_deep_image_keeps_its_shades_and_one_that_is_left_out_is_warned_of():
    scan = Image.new("I;16", (2, 1))
    scan.putdata([30_000, 60_000])
    model = Seeing(replies("answer()"))
    played = solve(model=model, inputs={"scan": scan, "broken": b"\x89PNG\r\n and no more"})
    assert (model.seen, "did not see all its images" in played.result.warnings[0]) == ([[(0, 0, 0)]], True)


def test_what_is_wrong_with_the_childrens_model_names_its_own_flags():
    main = in_turn(cell('def judge() -> int: "Judge."; ...\nanswer(judge())'), cell("answer(2)"))
    thinking = error(400, "Could not finish the message because max_tokens or model output limit was reached.")
    with FakeOpenAI(main) as big, FakeOpenAI(in_turn(thinking)) as small:
        models = {
            "model": "openai:big",
            "base_url": big.url,
            "child_model": "openai:small",
            "child_base_url": small.url,
        }
        played = solve(**models)
        directly, in_a_repl = 512 + 2_048, 2_048
        assert (played.answer, played.result.models["openai:small"]["completion_tokens"]) == (2, directly + in_a_repl)
        big.handler, small.handler = in_turn(played.of(events.Replied)[0].text), in_turn(error(404))
        assert "--child-model, and --child-base-url" in solve(**models).result.error


def test_a_model_that_cannot_see_is_told_so():
    Image.new("RGB", (5, 4)).save("photo.png")
    Path("script.json").write_text(json.dumps(replies("answer(photo.size)")))
    done = cli("solve", "Go.", "--input", "photo=photo.png", "--model", "script:script.json", "--json")
    assert json.loads(done.stdout)["answer"] == [5, 4]
    assert done.stderr.endswith("which script:" + str(Path("script.json").resolve()) + " cannot see\n")
    assert "you cannot see images" in next(folders.home().glob("runs/*/journal.jsonl")).read_text()


def test_defaults_come_from_the_users_config_file():
    (path := folders.config_file()).parent.mkdir(parents=True)
    path.write_text('model = "openai:mine"\nbase-url = "http://127.0.0.1:1/v1"\nmax_calls = 0\npool = "p.sqlite"\n')
    Path("config.toml").write_text("max_calls = 7")
    expected = {"base_url": "http://127.0.0.1:1/v1", "max_calls": 0, "pool": str(path.with_name("p.sqlite"))}
    assert with_defaults(None, {}) == ("openai:mine", expected)
    assert with_defaults("local", {"max_calls": 3})[1] == {"max_calls": 3, "pool": expected["pool"]}
    assert "--max-calls" in play("answer(1)").result.error

    path.write_text('model = "openai:big"\nbase_url = "http://127.0.0.1:1"\nchild_model = "openai:small"\nmax_cost = 2')
    assert with_defaults("local", {})[1]["child_base_url"] == "http://127.0.0.1:1"
    assert with_defaults(ScriptModel({}), {})[1] == {}

    for text, problem in [
        ("max_calls = [", "Invalid"),
        ("max_cals = 1", "unknown setting"),
        ("max_calls = 'x'", "integer"),
    ]:
        path.write_text(text)
        with pytest.raises(UsageError, match=f"config.toml: .*{problem}"):
            with_defaults(None, {})
