"""Telling code that copies the preview of its input from code that works on the input."""

import pytest

from repl_plan.kernel.guest.values import preview_input
from repl_plan.prompt.copying import copies_preview
from repl_plan.prompt.history import Call

REVIEWS = "The kettle boils fast and looks lovely.\nIt stopped working.\nBest purchase all year.\n"
ORDERS = "id,city,unit price,status\n1,Lyon,2.5,open\n2,Graz,4,paid\n3,Oulu,1,late\n"
CONFIG = '{"web": {"host": "alpha", "port": 8080}, "database": {"host": "beta", "port": 5433}}'
FRAME = "data = <pandas table>  # DataFrame, 2 rows\n  column 'city' str: values 'Lyon', 'Graz'\n  column 'total' int64"


def copies(code, data=REVIEWS, task="How many are positive?", *, is_first=True):
    arguments = data if data is FRAME else f"data = {preview_input(data)}"
    return copies_preview(Call(repl="main", description=task, arguments=arguments), code, is_first=is_first)


@pytest.mark.parametrize(
    "code",
    [
        "def good(line):\n    return any(word in line for word in ['lovely', 'best'])",
        "words = {'great', 'superb', 'Lovely'}",
        "answer(sum('lovely' in line or 'fast' in line for line in data.splitlines()))",
        r"import re; answer(len(re.findall(r'\blovely\b|\bbest\b', data)))",
        "answer(len(data[data.text.str.contains('lovely|best')]))",
        "verdicts = {'It stopped working.': False, 'Best purchase all year.': True}",
        "data = '''It stopped working.\nBest purchase all year.'''",
        "answer(['good', 'bad', 'good'])",
        "labels = [True, False, True]\nanswer(sum(each for each in labels))",
        "answer(sum(word in data for word in 'lovely best good'.split()))",
        "answer(2)",
    ],
)
def test_words_and_verdicts_from_the_preview_are_seen(code):
    assert copies(code)


@pytest.mark.parametrize(
    ("code", "data", "task"),
    [
        ("answer(sum(map(is_positive, data.splitlines())))", REVIEWS, "How many are positive?"),
        ("data = data.splitlines()\nanswer(len(data))", REVIEWS, "How many are there?"),
        ("answer(data.count('kettle') + data.count('purchase'))", REVIEWS, "Count kettle and purchase."),
        ("answer(open('more.txt').read())", REVIEWS, "What else is there?"),
        ("answer(f'The best {data[:3]} of the year')", REVIEWS, "Make a title."),
        ("answer(table.groupby(['city', 'status']).agg({'unit price': 'sum'}))", ORDERS, "Add them up."),
        ("answer([row for row in rows if row['status'] == 'late'])", ORDERS, "Which are overdue?"),
        ("answer(sql(\"SELECT id FROM data WHERE city IN ('Lyon', 'Graz')\"))", ORDERS, "Which are in the west?"),
        ("answer([parsed.get(key).get('port') for key in ('web', 'database')])", CONFIG, "List the numbers."),
        ("answer(data.pivot_table('total', 'city'))", FRAME, "Sum up."),
        ("answer([each for each in data.split() if each in ('ERROR', 'WARN')])", "ERROR a\nWARN b", "What failed?"),
        ("answer(", REVIEWS, "How many are positive?"),
    ],
)
def test_names_of_columns_and_words_of_the_task_are_not_copies(code, data, task):
    assert not copies(code, data, task)


def test_a_result_may_be_stated_after_the_work_or_where_there_is_no_input():
    assert not copies("answer(2)", is_first=False)
    assert not copies_preview(Call(repl="main", description="What is 1 + 1?"), "answer(2)", is_first=True)
