import json
from pathlib import Path

import pytest

from repl_plan import UsageError
from repl_plan._util.files import read_text
from tests.support import cli, script_file

WESTERN = [
    "",
    "§ b",
    "“",
    "a",
    "é",
    "Zoë",
    "€5",
    "£1,½",
    "“a”",
    "ñ\n",
    "name;city\nRené;Köln\n",
    "±§¶°©®",
    "ÀÉÎÕÜàéîõü",
    "1\t2\n",
]


def written(data):
    Path("file").write_bytes(data)
    return "file"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_western_text_however_short(encoding):
    assert [read_text(written(text.encode(encoding))) for text in WESTERN] == WESTERN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_other_scripts_and_noisy_text(encoding):
    texts = ["雪", "λ → 雪", "🙂", "да", "\x1b[1m→\x1b[0m", "a\x00b", "é" + "!?#$%" * 50, "│─┼─│"]
    mark = "" if encoding == "utf-8" else "\ufeff"
    assert [read_text(written((mark + text).encode(encoding))) for text in texts] == texts


def test_line_ends_become_newlines():
    assert read_text(written(b"a\r\nb\rc\n")) == "a\nb\nc\n"


def test_a_named_encoding_wins():
    assert read_text(written("да".encode("cp1251")), "cp1251") == "да"


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (bytes(range(256)), None),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None),
        (b"\xff", "utf-8"),
        (b"a", "klingon"),
        ("Это русский текст. ".encode("cp1251") * 20, None),
    ],
)
def test_what_is_not_text_is_refused(data, encoding):
    with pytest.raises(UsageError, match="file"):
        read_text(written(data), encoding)


def test_inputs_are_variables_and_arguments_of_main():
    Path("a.csv").write_bytes("é,1\r\n".encode("utf-16"))
    Path("b=.csv").write_bytes("é,2\r\n".encode("cp1252"))
    model = script_file("answer([a, get_args('b'), get_args()])")
    done = cli("solve", "Read.", "--model", model, "--input", "a=a.csv", "--input", "b=b=.csv")
    assert json.loads(done.stdout) == ["é,1\n", "é,2\n", ["é,1\n", "é,2\n"]]
