# The worked examples are model-written, and from no benchmark.
plan:
- |
  Write a short, numbered plan for this problem, in words and with no code.

  def total_owed(bills):
      """Return the sum of the bills that are above zero."""
- |
  1. Start a total at 0.
  2. For each bill, add it to the total if it is above zero.
  3. Return the total.
- |
  Write a short, numbered plan for this problem, in words and with no code.

  {{ problem.statement | clip(limit) }}
  {{ problem.tests[:1] | join | clip(limit) }}
verify:
- |
  Follow the plan on each test, with no code. Give each new value, the result and a verdict: right or wrong. If one is wrong, say why and give a revised plan.

  def total_owed(bills):
      """Return the sum of the bills that are above zero."""

  Plan:
  1. Start a total at 0.
  2. Add each bill to the total.
  3. Return the total.

  Test 1: assert total_owed([2, 5]) == 7
  Test 2: assert total_owed([4, -1]) == 4
- |
  Test 1
  total = 0
  bill = 2, total = 2
  bill = 5, total = 7
  Result: 7. Expected: 7. Verdict: right

  Test 2
  total = 0
  bill = 4, total = 4
  bill = -1, total = 3
  Result: 3. Expected: 4. Verdict: wrong
  Step 2 adds bills that are not above zero.

  Revised plan:
  1. Start a total at 0.
  2. For each bill, add it to the total if it is above zero.
  3. Return the total.
- |
  Follow the plan on each test, in the same way.

  {{ problem.statement | clip(limit) }}

  Plan:
  {{ plan | clip(limit) }}

  {% for test in problem.tests %}
  Test {{ loop.index }}: {{ test | clip(limit) }}
  {% endfor %}
  {% if objection %}

  Your last attempt had a fault. {{ objection | clip(limit) }}
  {% endif %}
review:
- |
  Does each value follow from the plan and from the values before it? Name any fault, and end with a verdict: right or wrong.

  Plan:
  1. Start a total at 0.
  2. Add each bill to the total.

  Test 1
  bill = 2, total = 2
  bill = 5, total = 7
- |
  Each total is the last one plus the bill. Verdict: right
- |
  Does each value follow from the plan and from the values before it? Name any fault, and end with a verdict: right or wrong.

  Plan:
  {{ plan.steps | clip(limit) }}

  {{ plan.verification.walks | join("\n\n") | clip(limit) }}
code:
- |
  {{ problem.statement | clip(limit) }}

  {{ problem.tests | join("\n") | clip(limit) }}

  {% if plan.steps %}
  Plan:
  {{ plan.steps | clip(limit) }}

  {% endif %}
  {% if plan.verification.walks %}
  {{ plan.verification.walks | join("\n\n") | clip(limit) }}

  {% endif %}
  Write the Python function {{ problem.function }}. Reply with one ```python block, with no docstring and no tests.
# These three open alike, so that a prefix cache reads the problem and the code once.
explain:
- |
  {{ problem.statement | clip(limit) }}

  ```python
  {{ tried.code | clip(limit) }}
  ```

  Say what each line of this program does, in a few words a line.
analyse:
- |
  {{ problem.statement | clip(limit) }}

  ```python
  {{ tried.code | clip(limit) }}
  ```

  It fails this test: {{ test | clip(limit) }}
  {{ tried.trace | clip(limit) }}
  {{ tried.error | clip(limit) }}

  {% if walk %}
  The plan gives these values:
  {{ walk | clip(limit) }}

  {% endif %}
  {% if setback %}
  A repair did not help, so look for another cause. {{ setback.error | clip(limit) }}
  {% endif %}
  In three sentences and with no code: where does the run first {{ "differ from the plan's values" if walk else "go wrong" }}, why, and what must change?
repair:
- |
  {{ problem.statement | clip(limit) }}

  ```python
  {{ tried.code | clip(limit) }}
  ```

  It fails this test: {{ test | clip(limit) }}
  {{ tried.error | clip(limit) }}

  What it does:
  {{ explanation | clip(limit) }}

  What is wrong:
  {{ analysis | clip(limit) }}

  Write the corrected function {{ problem.function }}. Reply with one ```python block, with no docstring and no tests.
