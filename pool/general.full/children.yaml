version: 2
id: label-policy
domain: general.full
author: model-written
verified: true
inputs:
  messages: |
    The stair rail is loose.
    Please order more paper.
calls:
- repl: main
  description: Label each message as urgent or routine, and count them. Anything about safety is urgent.
  arguments: 'messages = ''The stair rail is loose.\nPlease order more paper.\n''  # str, 2 lines'
  cells:
  - code: |-
      from collections import Counter
      from typing import Literal
      def urgency(message: str) -> Literal["urgent", "routine"]:
          """How urgent the message is. Anything about safety is urgent."""
          ...
      lines = messages.splitlines()
      labels = parallel(urgency, lines)
      list(zip(labels, lines))[:5]
    output: |
      [('urgent', 'The stair rail is loose.'), ('routine', 'Please order more paper.')]
  - code: answer(Counter(labels))
    prose: The labels that I read look right.
  answer:
    urgent: 1
    routine: 1
- repl: main/1.0/urgency
  description: How urgent the message is. Anything about safety is urgent.
  arguments: message='The stair rail is loose.'
  returns: Literal['urgent', 'routine']
  cells:
  - code: answer("urgent")
  answer: urgent
- repl: main/1.1/urgency
  description: How urgent the message is. Anything about safety is urgent.
  arguments: message='Please order more paper.'
  returns: Literal['urgent', 'routine']
  cells:
  - code: answer("routine")
  answer: routine
---
version: 2
id: long-document
domain: general.full
author: model-written
verified: true
inputs:
  lease: Rent is due monthly. Paying late costs $40. A lost key is replaced for $15.
calls:
- repl: main
  description: Read the long document, and list every fee that it mentions.
  arguments: 'lease = ''Rent is due monthly. Paying late costs $40. A lost key is replaced for $15.''  # str, 1 line'
  cells:
  - code: |-
      def fees_in(passage: str) -> list[str]:
          """Each fee in the passage, with its amount and what it is for."""
          ...
      size = 20_000  # Less than a child can read. Pieces overlap, so that no sentence is lost.
      pieces = [lease[start : start + size] for start in range(0, len(lease), size - 500)]
      fees = [fee for found in parallel(fees_in, pieces) for fee in found]
      fees
    output: |
      ['$40 for paying late', '$15 for a lost key']
  - code: answer(fees)
    prose: No fee is listed twice.
  answer:
  - $40 for paying late
  - $15 for a lost key
- repl: main/1.0/fees_in
  description: Each fee in the passage, with its amount and what it is for.
  arguments: passage='Rent is due monthly. Paying late costs $40. A lost key is replaced for $15.'
  returns: list[str]
  cells:
  - code: answer(["$40 for paying late", "$15 for a lost key"])
  answer:
  - $40 for paying late
  - $15 for a lost key
