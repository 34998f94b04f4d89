version: 2
id: discount
author: model-written
verified: true
calls:
- repl: main
  description: A coat costs 140 dollars. What do two coats cost after a 15% discount?
  cells:
  - code: |-
      total = 2 * 140
      discount = total * 15 / 100
      answer(total - discount)
  answer: 238.0
---
version: 2
id: fuel
author: model-written
verified: true
calls:
- repl: main
  description: A van uses 9 litres per 100 km and fuel costs 1.80 a litre. Four people split the cost of a 350 km trip. How much is that for each?
  cells:
  - code: |-
      litres = 350 / 100 * 9
      cost = litres * 1.80
      answer(round(cost / 4, 2))
  answer: 14.18
---
version: 2
id: squares
author: model-written
verified: true
calls:
- repl: main
  description: What is the sum of the squares of all odd numbers below 50?
  cells:
  - code: answer(sum(n * n for n in range(50) if n % 2 == 1))
  answer: 20825
---
version: 2
id: primes
author: model-written
verified: true
calls:
- repl: main
  description: How many prime numbers are there from 100 to 200?
  cells:
  - code: |-
      primes = [n for n in range(100, 201) if all(n % d for d in range(2, n))]
      answer(len(primes))
  answer: 21
---
version: 2
id: growth
author: model-written
verified: true
calls:
- repl: main
  description: A town of 8000 people grows by 3% a year. How many people live there after 10 years, rounded?
  cells:
  - code: answer(round(8000 * (1 + 3 / 100) ** 10))
  answer: 10751
---
version: 2
id: circle
author: model-written
verified: true
calls:
- repl: main
  description: What is the area of a circle with a radius of 3.5, rounded to 3 decimals?
  cells:
  - code: |-
      import math
      answer(round(math.pi * 3.5 ** 2, 3))
  answer: 38.485
---
version: 2
id: digits
author: model-written
verified: true
calls:
- repl: main
  description: What is the sum of the digits of 20 factorial?
  cells:
  - code: |-
      import math
      answer(sum(int(digit) for digit in str(math.factorial(20))))
  answer: 54
---
version: 2
id: weeks
author: model-written
verified: true
calls:
- repl: main
  description: How many whole weeks lie between 2021-03-08 and 2021-11-30?
  cells:
  - code: |-
      from datetime import date
      days = (date(2021, 11, 30) - date(2021, 3, 8)).days
      answer(days // 7)
  answer: 38
---
version: 2
id: weekday
author: model-written
verified: true
calls:
- repl: main
  description: Which day of the week is 45 days after 9 May 2023?
  cells:
  - code: |-
      from datetime import date, timedelta
      day = date(2023, 5, 9) + timedelta(days=45)
      answer(day.strftime("%A"))
  answer: Friday
