# Model-written. Without a worked example, a small model describes arguments instead of writing them.
examples:
- |
  has_double_letter(word) -> bool
  Whether the word has the same letter twice in a row.

  For each answer, invent 2 short and different arguments that get it. Only if the function counts or calculates, reply "NEEDS_CODE".
- '"NEEDS_CODE"'
- |
  is_urgent(note) -> bool
  Whether the note needs a reply today.

  For each answer, invent 2 short and different arguments that get it.
- '{"false": ["Thanks for the photos.", "any ideas for next year''s trip?"], "true": ["The server is down, call me now!", "can you sign this before 3 pm"]}'
- |
  {{ name }}({{ parameters | join(", ") }}) -> {{ returns }}
  {{ description | clip(limit) }}

  For each answer, invent {{ count }} short and different arguments that get it.
