version: 2
id: roman
author: model-written
verified: true
inputs:
  years: |
    1994
calls:
- repl: main
  description: Write each of the years in Roman numerals.
  arguments: 'years = ''1994\n''  # str, 1 line'
  cells:
  - code: answer([to_roman(int(year)) for year in years.split()])
  answer:
  - MCMXCIV
- repl: main/to_roman
  description: Return the number written in Roman numerals.
  arguments: '1994'
  cells:
  - code: |-
      n = get_args()
      values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1]
      text = ""
      for value, symbol in zip(values, "M CM D CD C XC L XL X IX V IV I".split()):
          count, n = divmod(n, value)
          text += symbol * count
      answer(text)
  answer: MCMXCIV
---
version: 2
id: no-web
author: model-written
verified: true
calls:
- repl: main
  description: Search the web for today's price of gold.
  cells:
  - code: |-
      try:
          answer(web_search("gold price today"))
      except SubtaskError as error:
          answer(f"I cannot look that up. {error}")
  answer: 'I cannot look that up. web_search failed: there is no web search tool'
- repl: main/web_search
  description: Search the web for the query and return the results.
  arguments: '''gold price today'''
  cells:
  - code: fail("there is no web search tool")
  error: there is no web search tool
