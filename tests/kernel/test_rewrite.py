"""A program with no undefined name means the same in a cell as in plain Python."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

# Each form binds NAME to a function in its own way. BODY is more of them, and ends in a call.
BINDINGS = [
    "def NAME(): return 1\nBODY",
    "NAME = lambda: 2\nBODY",
    "for NAME in [int, str]:\n    BODY",
    "from builtins import list as NAME\nBODY",
    "if (NAME := tuple):\n    BODY",
    "[NAME := float for _ in 'x']\nBODY",
    "match [dict]:\n  case [NAME]:\n    BODY",
    "with __import__('contextlib').nullcontext(bool) as NAME:\n    BODY",
    "try:\n    1 / 0\nexcept ZeroDivisionError:\n    NAME = set\n    BODY",
    "def outer(NAME=bytes):\n    BODY\nouter()",
    "def outer(*, NAME):\n    BODY\nouter(NAME=complex)",
    "def outer():\n    def inner(): return NAME()\n    NAME = int\n    seen.append(inner())\n    BODY\nouter()",
    "def outer():\n    global NAME\n    NAME = str\n    BODY\nouter()",
    "NAME = int\nclass Outer:\n    NAME = str\n    seen.append([NAME(), [NAME() for _ in 'x']])\nBODY",
    "class NAME:\n    def __repr__(self): return 'instance'\nBODY",
]
CALLS = [
    "NAME()",
    "(lambda: NAME())()",
    "[NAME() for _ in 'ab']",
    "[NAME() for NAME in [NAME, int]]",
    "f'{NAME()}'",
    "list(map(NAME, []))",
    "sorted([], key=NAME)",
]


@st.composite
def programs(draw):
    names = draw(st.lists(st.sampled_from(["f", "g", "sqrt", "act", "len"]), min_size=1, max_size=4))
    code = f"seen.append({draw(st.sampled_from(CALLS)).replace('NAME', draw(st.sampled_from(names)))})"
    for name in names:
        form = draw(st.sampled_from(BINDINGS)).replace("NAME", name)
        code = form.replace("    BODY", textwrap.indent(code, "    ")).replace("BODY", code)
    return f"seen = []\n{code}"


def assert_same_meaning(run, program):
    plain = {}
    try:
        exec(program, plain)
    except (SyntaxError, NameError) as error:
        assert type(error).__name__ in run(program).errors[0]
    else:
        case = run(f"{program}\nanswer(repr(seen))")
        assert (case.answer, case.children) == (repr(plain["seen"]), [])


@settings(derandomize=True, deadline=None, database=None, max_examples=80)
@given(programs())
def test_generated_programs(run, program):
    assert_same_meaning(run, program)


@pytest.mark.parametrize(
    "program",
    [
        "class A:\n    def copy(self): return __class__()\nseen = type(A().copy()).__name__",
        "class A:\n    def f(self): return __g()\ndef _A__g(): return 1\nseen = A().f()",
        "def f():\n    def g(x=(h := int)): pass\n    return h()\nseen = f()",
        "def f():\n    'doc'\nseen = f.__doc__",
        "import enum\nclass E(enum.Enum):\n    try: A = int('x')\n    except ValueError: A = 1\nseen = list(E)",
        "def even(n): return n == 0 or odd(n - 1)\ndef odd(n): return n != 0 and even(n - 1)\nseen = even(9)",
        "globals = 1\ndef f(): return g()\ndef g(): return 2\nseen = f()",
        "seen = " + " + ".join(["len('a')"] * 600),
    ],
    ids=lambda program: program[:40],
)
def test_corners(run, program):
    assert_same_meaning(run, program)
