version: 2
id: grasp-search
domain: grasp.search
author: model-written
skills:
- name: main
  description: Play the best plan that a beam search finds.
  code: |
    for action in best_plan(read_state()):
        act(action)
    answer()
