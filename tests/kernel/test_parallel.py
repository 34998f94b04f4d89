def test_each_item_has_fresh_children(run):
    fresh = "seen = globals().get('seen', 0) + 1\nanswer([get_args(), seen])"
    case = run("answer(parallel(lambda n: [look(n), look(n)], 'ab'))", look=fresh)
    assert case.answer == [[["a", 1], ["a", 2]], [["b", 1], ["b", 2]]]


def test_any_callable_and_any_iterable(run):
    assert run("answer([parallel(abs, (-n for n in range(3))), parallel(abs, [])])").answer == [[0, 1, 2], []]


def test_output_comes_in_the_order_of_the_items(run):
    case = run("_ = parallel(lambda n: print(echo(n) if n == 0 else n), range(3))", echo="answer(get_args())")
    assert case.outputs[0] == "0\n1\n2\n"


def test_it_nests(run):
    case = run("answer(parallel(lambda row: parallel(negate, row), [[1, 2], [3]]))", negate="answer(-get_args())")
    assert case.answer == [[-1, -2], [-3]]


def test_a_failed_item_raises_after_the_others_finish(run):
    case = run(
        "try:\n    parallel(invert, [1, 0, 2])\nexcept SubtaskError as e:\n    answer([e.results, list(e.errors)])",
        invert="answer(1 / get_args()) if get_args() else fail('zero')",
    )
    assert case.answer == [[1, None, 0.5], [1]]


def test_act_is_refused_inside(run):
    assert "inside parallel" in run("parallel(act, ['go'])").errors[0]


def test_items_may_each_run_an_event_loop(run):
    code = "import asyncio\nasync def f(n): return negate(n)\nanswer(parallel(lambda n: asyncio.run(f(n)), [1, 2]))"
    assert run(code, negate="import asyncio\nawait asyncio.sleep(0)\nanswer(-get_args())").answer == [-1, -2]
