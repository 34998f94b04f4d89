version: 2
id: sales-folder
domain: general.full
author: model-written
verified: true
files:
  sales/jan.csv: |
    order,total
    1,"1,200"
    2,80
  sales/feb.csv: |
    order,total
    2,80
    3,45.5
    4,
calls:
- repl: main
  description: What was the total revenue in the files of the sales folder?
  cells:
  - code: |-
      from pathlib import Path
      for path in sorted(Path("sales").iterdir()):
          print(path, path.read_text()[:200], sep="\n")
    output: |+
      sales/feb.csv
      order,total
      2,80
      3,45.5
      4,

      sales/jan.csv
      order,total
      1,"1,200"
      2,80

  - code: |-
      import csv
      rows = {row["order"]: row for path in Path("sales").iterdir() for row in csv.DictReader(path.read_text().splitlines())}
      answer(sum(float(row["total"].replace(",", "")) for row in rows.values() if row["total"]))
    prose: Order 2 is in both files, so I count it once. Order 4 has no total, and is left out.
  answer: 1325.5
---
version: 2
id: table-values
domain: general.full
author: model-written
verified: true
inputs:
  members: "name,country\nA,Spain\nB,ES\nC,Peru\nD,spain \nE,\n"
calls:
- repl: main
  description: How many of the members in the table live in Spain?
  arguments: 'members = ''name,country\nA,Spain\nB,ES\nC,Peru\nD,spain \nE,\n''  # str, 6 lines'
  cells:
  - code: |-
      import csv
      from collections import Counter
      rows = list(csv.DictReader(members.splitlines()))
      Counter(row["country"] for row in rows)
    prose: First I look at how countries are written.
    output: |
      Counter({'Spain': 1, 'ES': 1, 'Peru': 1, 'spain ': 1, '': 1})
  - code: answer(sum(row["country"].strip().lower() in ("spain", "es") for row in rows))
    prose: Spain is written in three ways. One member has no country.
  answer: 3
---
version: 2
id: failing-test
domain: general.full
author: model-written
verified: true
files:
  stats.py: |
    def mean(xs):
        return sum(xs) / (len(xs) - 1)
  test_stats.py: |
    from stats import mean
    assert mean([2, 4]) == 3
calls:
- repl: main
  description: The test in this repository fails. Find the bug and fix the code.
  cells:
  - code: |-
      %%bash
      tail -n +1 *.py
    output: |
      ==> stats.py <==
      def mean(xs):
          return sum(xs) / (len(xs) - 1)

      ==> test_stats.py <==
      from stats import mean
      assert mean([2, 4]) == 3
  - code: |-
      from pathlib import Path
      path = Path("stats.py")
      path.write_text(path.read_text().replace("len(xs) - 1", "len(xs)"))
      !python -B test_stats.py && echo passed
    prose: The mean divides by one too few.
    output: |
      passed
  - code: answer("mean() in stats.py divided by len(xs) - 1. It now divides by len(xs), and the test passes.")
  answer: mean() in stats.py divided by len(xs) - 1. It now divides by len(xs), and the test passes.
