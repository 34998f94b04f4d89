# Model-written.
reading:
- |
  Answer each question from its table, with a JSON list.

  boat | built | port
  Kite | 1971 | Hull
  Swift | 1965 | Cork
  Tern | 1990 | Hull
  Question: Which is older, Kite or Swift?
- '["Swift"]'
- 'Question: Which boats are from Hull?'
- '["Kite", "Tern"]'
- 'Question: How many boats were built before 1980?'
- '[2]'
- 'Question: Which boats are from Oslo?'
- '[]'
- 'Question: Where is the boat after Kite from?'
- '["Cork"]'
- |
  {{ rows | clip(limit) }}Question: {{ task | clip(limit) }}
