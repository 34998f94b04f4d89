version: 2
id: common-word
author: model-written
verified: true
inputs:
  story: |
    The fox saw the hen and the hen ran
calls:
- repl: main
  description: Which word occurs most often in the story?
  arguments: 'story = ''The fox saw the hen and the hen ran\n''  # str, 1 line'
  cells:
  - code: |-
      from collections import Counter
      words = story.lower().split()
      answer(Counter(words).most_common(1)[0][0])
  answer: the
---
version: 2
id: shortest-line
author: model-written
verified: true
inputs:
  poem: |
    Rain on the roof
    A slow drum
    Nobody is home tonight
calls:
- repl: main
  description: What is the shortest line of the poem?
  arguments: 'poem = ''Rain on the roof\nA slow drum\nNobody is home tonight\n''  # str, 3 lines'
  cells:
  - code: answer(min(poem.splitlines(), key=len))
  answer: A slow drum
---
version: 2
id: vowels
author: model-written
verified: true
calls:
- repl: main
  description: How many vowels are in "programming language"?
  cells:
  - code: |-
      text = "programming language"
      answer(sum(1 for letter in text if letter in "aeiou"))
  answer: 7
---
version: 2
id: reverse
author: model-written
verified: true
calls:
- repl: main
  description: Reverse the order of the words in "we sail at dawn".
  cells:
  - code: |-
      words = "we sail at dawn".split()
      answer(" ".join(reversed(words)))
  answer: dawn at sail we
---
version: 2
id: hashtags
author: model-written
verified: true
inputs:
  post: |
    Up early for the #sunrise, then #coffee.
calls:
- repl: main
  description: List the hashtags in the post.
  arguments: 'post = ''Up early for the #sunrise, then #coffee.\n''  # str, 1 line'
  cells:
  - code: |-
      import re
      answer(re.findall(r"#\w+", post))
  answer:
  - '#sunrise'
  - '#coffee'
---
version: 2
id: links
author: model-written
verified: true
inputs:
  page: |
    See https://example.org/a, or http://example.com.
calls:
- repl: main
  description: Extract all the web addresses from the page.
  arguments: 'page = ''See https://example.org/a, or http://example.com.\n''  # str, 1 line'
  cells:
  - code: answer([word.strip(".,") for word in page.split() if "://" in word])
  answer:
  - https://example.org/a
  - http://example.com
---
version: 2
id: todo-lines
author: model-written
verified: true
inputs:
  script: |
    x = 1  # TODO check
    print(x)
calls:
- repl: main
  description: How many lines of the script contain TODO?
  arguments: 'script = ''x = 1  # TODO check\nprint(x)\n''  # str, 2 lines'
  cells:
  - code: answer(sum(1 for line in script.splitlines() if "TODO" in line))
  answer: 1
---
version: 2
id: median
author: model-written
verified: true
inputs:
  readings: |
    4.5
    7
    1.5
    9
    3
calls:
- repl: main
  description: What is the median of the readings?
  arguments: 'readings = ''4.5\n7\n1.5\n9\n3\n''  # str, 5 lines'
  cells:
  - code: answer(statistics.median(float(line) for line in readings.split()))
    error: |-
      line 1: answer(statistics.median(float(line) for line in readings.split()))
      NameError: name 'statistics' is not defined; import it: import statistics
  - code: |-
      import statistics
      answer(statistics.median(float(line) for line in readings.split()))
  answer: 4.5
