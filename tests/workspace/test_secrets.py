"""Credentials reach no prompt, journal or pool."""

import random
import string
from pathlib import Path

import pytest

import repl_plan
from repl_plan import ScriptModel
from repl_plan._util.credentials import MASK, holds_credentials, masked
from tests.fake_openai import FakeOpenAI
from tests.support import cell, play, replies, solve
from tests.workspace.support import solved, write

SECRET = "made9up7" + "Value3Xy"


def agree(question):
    """To start programs, where the system has no sandbox."""
    return "yes"


def everything_in(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).decode(errors="replace")


def test_a_file_of_credentials_is_not_read_and_what_a_program_prints_of_it_is_masked(home):
    Path(".env").write_text(f"SHOP={SECRET}\nDB_PASSWORD=plain words here\nMODE=production\n")
    Path("notes.txt").symlink_to(".env")
    reads = ["open('.env').read()", "open('notes.txt').read()", "import shutil; shutil.move('.env', 'x')"]
    played = play(*reads, "!cat .env; cut -d= -f2 .env", "answer(1)", pool=home / "pool.sqlite", on_question=agree)
    assert all("holds credentials" in each.error for each in played.cells()[:3])
    assert "--allow-read" in played.result.warnings[0] and "MODE=production" in played.cells()[3].output
    assert SECRET not in everything_in(home) and "plain words" not in everything_in(home)


def test_naming_the_file_opens_it_and_its_content_is_still_masked_and_in_no_diff(home):
    Path(".env").write_text(f"API_KEY={SECRET}\n")
    code = "text = open('.env').read()\nprint(text)\nopen('.env', 'a').write('MODE=test')\nanswer(len(text))"
    played = play(code, allow_read=".env")
    assert played.answer == 25 and played.cells()[0].output.strip() == f"API_KEY={MASK}"
    assert repl_plan.diff(played.result.run) == "changed .env, which holds credentials and is not shown\n"
    assert solved(["answer(len(open('.env').read()))"], "--input", "settings=.env")[0]["answer"] == 34


@pytest.mark.parametrize("given", ["data", "data/*.json"])
def test_a_folder_that_is_an_input_shows_only_the_name_of_such_a_file(home, given):
    write(data__credentials_json=f'{{"id": "{SECRET}"}}', data__orders_json="[]")
    result, _ = solved(["open('data/credentials.json').read()", "answer(1)"], "--input", given)
    assert "credentials.json" in everything_in(home) and SECRET not in everything_in(home) and result["warnings"]


def test_a_cell_reads_what_it_wrote_itself_and_arguments_and_answers_are_not_masked():
    played = play(f"open('.env', 'w').write('TOKEN={SECRET}')\nanswer(open('.env').read())")
    assert played.answer == f"TOKEN={SECRET}"


def test_in_general_a_run_is_shown_only_to_the_provider_that_saw_it(home):
    def prompt(server, **options):
        options |= {"base_url": server.url, "context": 32_000, "pool": home / "pool.sqlite"}
        return solve("Count the ships.", model="openai:large", **options).prompts()[0]

    with FakeOpenAI(lambda _: cell("answer('first')")) as first, FakeOpenAI(lambda _: cell("answer(2)")) as second:
        prompt(first)
        assert "'first'" not in prompt(second) and "'first'" in prompt(first)
        prompt(first, domain="port")
        assert "'first'" in prompt(second, domain="port")


FORMS = [
    "API_KEY={}",
    "export AWS_SECRET_ACCESS_KEY='{}'",
    "SECRET_KEY_BASE={}",
    "password: {}",
    "db.password = {}",
    '{{"accessToken": "{}", "n": 1}}',
    "{{'client_secret': '{}'}}",
    r"'A=1\nTOKEN={}\n'",
    r"'a=1\npassword={}\n'",
    r'"{{\"api_key\": \"{}\"}}"',
    "https://example.org/a?page=1&token={}&b=2",
    "postgres://ada:{}@db.example.org/shop",
    "Authorization: Bearer {}",
    "os.environ['SHOP_TOKEN'] = '{}'",
    "keys: password={}",
    'API_KEY: str = "{}"',
    'SECRET = """{}"""',
    "db_pass = b'{}'",
    "secret_key_base: {}",
    "password: a&b;{}",
    "[('api_key', 'x1x1x1x1{}')]",
    """'{{"api_key": "{}'...  # str, 1 line""",
    "https://ghp_{}x1x1x1x1x1x1@example.org/a",
    "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
    "-----BEGIN PRIVATE KEY-----\n{}",
]


@pytest.mark.parametrize("form", FORMS)
def test_a_secret_is_masked_wherever_it_stands_and_masking_twice_changes_nothing(form):
    dice = random.Random(form)
    for _ in range(50):
        secret = "".join(dice.choices(string.ascii_letters + string.digits + "-+", k=dice.randint(7, 40))) + "7"
        once = masked(f"before\n{form.format(secret)}")
        assert secret not in once and once.startswith("before\n") and masked(once) == once


@pytest.mark.parametrize(
    "text",
    [
        "token = next(tokens)",
        "rows.sort(key=operator.itemgetter(1))",
        "sorted(rows, key=length_of_row)",
        "def login(password: Optional[str] = None):",
        "connect(password=password, user=user)",
        "self.api_key = settings.api_key",
        "API_KEY = os.environ['API_KEY']",
        "API_KEY=${SHOP_API_KEY}",
        "KeyError: 'customer_name'",
        "keyword: strawberries",
        "monkey = 'capuchins'",
        "max_tokens=100000000",
        "token_count: 123456789",
        "password: short",
        "key = filename",
        "const token = response;",
        "password = password",
        "self.api_key = api_key2",
        "cache_key = prefix+name",
        "if not token: continue",
        "sorted(iterable, key=key)[:n]",
        "KEY_FILE=os.path.join(a,b)",
        'TOKEN_URL = "https://example.org"',
        "MAX_TOKEN_COUNT = 10000000",
        'FIRST_PASS = "completed"',
        'foreign_key="users.id"',
        "PWD=/home/ada/project",
        "Invalid token: unexpected end",
        "http://localhost:8080?email=a@example.org",
        "['key', 'description']",
        "cat: /home/ada/.git-credentials: Permission denied",
        "if token == 'something':",
        "passengers: 123456789",
        "https://example.org:8080/a@b",
    ],
)
def test_code_and_ordinary_data_stay_as_they_are(text):
    assert masked(text) == text


def test_the_names_of_files_of_credentials():
    closed = [".env", "a/.env.local", "prod.env", ".netrc", "id_ed25519", "tls.key", "credentials.json", "secrets.yaml"]
    ordinary = [".env.example", "id_rsa.pub", "secrets.py", "environment.yml", "keys.csv", "credentials/list.csv"]
    assert list(filter(holds_credentials, closed + ordinary)) == closed


def test_known_secrets_stay_masked_in_a_follow_up_and_ordinary_values_do_not(home, tmp_path):
    Path(".env").write_text(f"SHOP={SECRET}\nDB_PASSWORD=postgres # ours\nBUCKET=sales-data-2024\n")
    (outside := tmp_path / "data").mkdir()
    (outside / "prod.env").write_text(f"SHOP={SECRET[::-1]}\n")
    code = f"import subprocess\ntext = subprocess.getoutput('cut -d= -f2 .env')\n!grep -r . {outside}\nanswer(1)"
    first = play(code, inputs={"data": outside}, on_question=agree)
    seen, model = [], ScriptModel(replies(["print(text, 'import postgres', sep='\\n')\nanswer(1)"]))
    with repl_plan.Session(after=first.result.run, model=model, on_event=seen.append) as session:
        session.solve("Show it.")
    [shown] = [event for event in seen if isinstance(event, repl_plan.events.CellFinished)]
    assert shown.output == f"{MASK}\n{MASK} # ours\nsales-data-2024\nimport postgres\n"
    assert SECRET[::-1] not in everything_in(home)


def test_an_input_with_a_secret_is_not_kept_in_the_pool_or_the_journal(home):
    write(conf_yaml=f"password: {SECRET}\n")
    run = solved(["answer(len(conf))"], "--input", "conf.yaml")[0]["run"]
    for path in (*home.glob("pool.sqlite*"), home / "runs" / run / "journal.jsonl"):
        assert SECRET.encode() not in path.read_bytes()


def test_a_mask_that_is_written_back_is_warned_of_and_shows_in_the_diff():
    write(conf_yaml=f"password: {SECRET}\n")
    result = play(f"open('conf.yaml', 'w').write('password: {MASK}\\n')\nanswer(1)").result
    assert "in place of a real value" in result.warnings[0]
    assert repl_plan.diff(result.run) == "changed conf.yaml, but only where a secret is masked\n"
