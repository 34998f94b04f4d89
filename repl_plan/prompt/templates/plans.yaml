# The worked examples are model-written, and from no benchmark.
plan:
- |
  Outline how to do this task as short Python-like pseudocode. It will not be run.

  Task: A van holds 14 crates of 6 jars. 9 jars break. How many are left?
- |
  ```python
  def jars_left():
      loaded = crates * jars_per_crate
      return loaded - broken
  ```
- |
  Outline how to do this task as short Python-like pseudocode. It will not be run.

  {% if call.arguments %}
  Variables:
  {{ call.arguments | clip(limit) }}
  {% endif %}
  Task: {{ call.description }}
annotate:
- |
  Write high-level Python-like pseudocode that leads from the prompt to the response, in under 200 words, and fewer for a short response. It will not be run.

  Prompt: Why does a lid that is stuck come off after hot water?
  Response: Metal expands more than glass when it is heated, so the lid grows wider than the jar's neck and loosens.
- |
  ```python
  def explain_loose_lid():
      compare_expansion("metal", "glass")
      return effect_on_fit("lid", "neck")
  ```
- |
  Write such pseudocode for this pair.

  Prompt: {{ prompt | clip(limit) }}
  Response: {{ response | clip(limit) }}
