pseudocode:
- |
  {{ rules }}

  One instance:
  {{ sample | clip(limit) }}

  {% if routine %}
  Here is a greedy routine. Use it, or improve on it:
  {{ routine }}
  {% endif %}
  Write short, general pseudocode that scores well on any such instance. Write no Python yet.
policy:
- |
  {{ rules }}

  Pseudocode:
  {{ pseudocode | clip(limit) }}

  Write this as the Python function solve, with the standard library only. Reply with one ```python block.
extend:
- |
  {{ rules }}

  ```python
  {{ policy | clip(limit * 2) }}
  ```

  There is a new rule. {{ rule }}
  Update the program for it. Reply with the whole program in one ```python block.
improve:
- |
  {{ rules }}

  This program has a mean score of {{ "%.2f" % best.training.score }}:
  ```python
  {{ best.policy | clip(limit * 2) }}
  ```

  Its worst instances:
  {% for game in games %}

  {{ game.state | clip(limit) }}
  {% if game.error %}
  Error: {{ game.error | clip(limit) }}
  {% else %}
  Actions: {{ game.trace | clip(limit) }}
  Score: {{ "%.2f" % game.score }}
  {% endif %}
  {% endfor %}

  {% for setback in setbacks %}
  A rewrite was no better, at {{ "%.2f" % setback.training.score }}, so try another way. {{ (setback.training.worst[0].error or "") | clip(limit) }}
  {% endfor %}
  Find the cause, and improve the program. Reply with the whole program in one ```python block.
