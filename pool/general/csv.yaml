version: 2
id: wages
author: model-written
verified: true
inputs:
  shifts: |
    day,hours,rate
    Mon,8,15
    Tue,6.5,16
calls:
- repl: main
  description: What is the total pay (hours times rate) for all shifts?
  arguments: 'shifts = ''day,hours,rate\nMon,8,15\nTue,6.5,16\n''  # str, 3 lines'
  cells:
  - code: |-
      import csv
      rows = list(csv.DictReader(shifts.splitlines()))
      answer(sum(float(row["hours"]) * float(row["rate"]) for row in rows))
  answer: 224.0
---
version: 2
id: common-genre
author: model-written
verified: true
inputs:
  books: |
    title,genre
    Dust,crime
    Orbit,science
    Alibi,crime
calls:
- repl: main
  description: Which genre has the most books?
  arguments: 'books = ''title,genre\nDust,crime\nOrbit,science\nAlibi,crime\n''  # str, 4 lines'
  cells:
  - code: |-
      import csv
      from collections import Counter
      rows = list(csv.DictReader(books.splitlines()))
      answer(Counter(row["genre"] for row in rows).most_common(1)[0][0])
  answer: crime
---
version: 2
id: mean-rain
author: model-written
verified: true
inputs:
  weather: |
    region,rain
    north,12
    south,3
    north,8
calls:
- repl: main
  description: What is the average rain in the north region?
  arguments: 'weather = ''region,rain\nnorth,12\nsouth,3\nnorth,8\n''  # str, 4 lines'
  cells:
  - code: |-
      import csv
      rows = list(csv.DictReader(weather.splitlines()))
      values = [float(row["rain"]) for row in rows if row["region"] == "north"]
      answer(sum(values) / len(values))
  answer: 10.0
---
version: 2
id: long-films
author: model-written
verified: true
inputs:
  films: |
    title,minutes
    Tide,95
    Ember,141
    North,128
calls:
- repl: main
  description: List the titles of the films that run longer than 120 minutes.
  arguments: 'films = ''title,minutes\nTide,95\nEmber,141\nNorth,128\n''  # str, 4 lines'
  cells:
  - code: |-
      import csv
      rows = list(csv.DictReader(films.splitlines()))
      answer([row["title"] for row in rows if float(row["minutes"]) > 120])
  answer:
  - Ember
  - North
---
version: 2
id: spend-by-category
author: model-written
verified: true
inputs:
  expenses: |
    category,amount
    food,12.5
    bus,3
    food,8
calls:
- repl: main
  description: Give the total amount for each category of the expenses.
  arguments: 'expenses = ''category,amount\nfood,12.5\nbus,3\nfood,8\n''  # str, 4 lines'
  cells:
  - code: |-
      import csv
      rows = list(csv.DictReader(expenses.splitlines()))
      totals = {}
      for row in rows:
          totals[row["category"]] = totals.get(row["category"], 0) + float(row["amount"])
      answer(totals)
  answer:
    food: 20.5
    bus: 3.0
---
version: 2
id: highest-peak
author: model-written
verified: true
inputs:
  peaks: |
    name;height
    Grey Horn;2810
    Old Tooth;3104
calls:
- repl: main
  description: Which of the peaks has the greatest height?
  arguments: 'peaks = ''name;height\nGrey Horn;2810\nOld Tooth;3104\n''  # str, 3 lines'
  cells:
  - code: |-
      import csv
      rows = list(csv.DictReader(peaks.splitlines(), delimiter=";"))
      highest = max(rows, key=lambda row: float(row["height"]))
      answer(highest["name"])
  answer: Old Tooth
