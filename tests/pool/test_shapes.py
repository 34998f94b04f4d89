import pytest

from repl_plan.learning.shapes import shape


def test_comments_prints_and_local_names_do_not_matter():
    plain = shape("n = get_args()\nanswer([k * n for k in range(3)])")
    assert plain
    assert plain == shape(
        '"""Multiples."""\nm = get_args()  # one\nprint(len(str(m)))\nanswer([i*m for i in range(3)])'
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("answer(True)", "answer(1)"),
        ("a, b = get_args()\nanswer(a - b)", "a, b = get_args()\nanswer(b - a)"),
        ("answer(judge(1))", "answer(score(1))"),
        ("print(act('left'))", "print(act('right'))"),
        ("print(stars := 1)\nanswer(stars)", "print(stars := 5)\nanswer(stars)"),
        ("tags = []\nprint(tags.append('spam'))", "tags = []\nprint(tags.append('ham'))"),
        ("print('spam', file=open('f', 'a'))", "print('ham', file=open('f', 'a'))"),
    ],
)
def test_anything_else_does(one, other):
    assert shape(one) != shape(other)


@pytest.mark.parametrize(
    "code",
    [
        "n += 1",
        "n = n + 1",
        "try:\n    n = n + 1\nexcept Exception:\n    n = 0",
        "try:\n    (n := n + 1)\nexcept Exception:\n    n = 0",
        "if get_args():\n    n = 1\nanswer(n)",
        "for n in get_args():\n    pass\nanswer(n)",
        "[n for n in 'ab']\nif get_args():\n    n = 1\nanswer(n)",
        "with suppress(Exception):\n    n = int(get_args())\nanswer(n)",
        "match get_args():\n    case 0:\n        n = 0\n    case _:\n        answer(n)",
        "def bump():\n    global n\n    n += 1",
        "n = globals().get('n', 0)",
        "import sys\nsys.n = getattr(sys, 'n', 0) + 1",
        "import __main__\nanswer(__main__.n)",
        "!ls",
    ],
)
def test_a_cell_that_may_use_an_earlier_call_has_no_shape(code):
    assert shape(code) is None


@pytest.mark.parametrize(
    "code",
    [
        "if get_args():\n    n = 1\nelse:\n    n = 2\nanswer(n)",
        "try:\n    n = int(get_args())\nexcept ValueError:\n    fail('no number')\nanswer(n)",
        "with open(get_args()) as file:\n    text = file.read()\nanswer(len(text))",
        "if (n := get_args()) > 1:\n    answer(n)",
        "id, time = get_args()\nanswer(id + time)",
        "counts = {}\nfor word in get_args():\n    counts[word] = counts.get(word, 0) + 1\nanswer(counts)",
    ],
)
def test_a_cell_that_stands_alone_has_one(code):
    assert shape(code)
