version: 2
id: grasp-plan
domain: grasp
author: model-written
verified: true
seed: 100000
observation: |-
  position: (7, 2)
  start: (7, 2)
  carrying: 0
  carry limit: 100
  moves: 8
  step cost: 0.3
  actions left: 20
  grid:
  . . . . . . . . . . .
  . . . . . . . . 1 . 1
  1 . . 1 . 1 . 1 . . .
  . . 1 . . . 1 . . . .
  . . . . . . . . . 1 .
  . . 1 . . 1 . . . . 1
  . . 1 1 . . . . 1 . 1
  . 1 . 1 . . . . . 1 1
  . . . . 1 1 . . 1 . 1
  . . . . . . . . . . .
  1 1 1 1 . 1 . . 1 . .
calls:
- repl: main
  description: Bring as much energy as you can to the start cell, and drop it there.
  cells:
  - code: |-
      state = read_state()
      for action in best_plan(state):
          act(action)
      answer()
    output: |
      position: (7, 3)
      start: (7, 2)
      carrying: 0
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 19
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 1 . . . . 1 . 1
      . 1 . 1 . . . . . 1 1
      . . . . 1 1 . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (7, 3)
      start: (7, 2)
      carrying: 1
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 18
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 1 . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . 1 1 . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (8, 4)
      start: (7, 2)
      carrying: 1
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 17
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 1 . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . 1 1 . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (8, 4)
      start: (7, 2)
      carrying: 2
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 16
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 1 . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . 1 . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (8, 5)
      start: (7, 2)
      carrying: 2
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 15
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 1 . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . 1 . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (8, 5)
      start: (7, 2)
      carrying: 3
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 14
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 1 . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (7, 4)
      start: (7, 2)
      carrying: 3
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 13
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 1 . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (6, 3)
      start: (7, 2)
      carrying: 3
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 12
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 1 . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (6, 3)
      start: (7, 2)
      carrying: 4
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 11
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 . . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (5, 2)
      start: (7, 2)
      carrying: 4
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 10
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . 1 . . 1 . . . . 1
      . . 1 . . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (5, 2)
      start: (7, 2)
      carrying: 5
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 9
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . . . . 1 . . . . 1
      . . 1 . . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (6, 2)
      start: (7, 2)
      carrying: 5
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 8
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . . . . 1 . . . . 1
      . . 1 . . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (6, 2)
      start: (7, 2)
      carrying: 6
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 7
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . . . . 1 . . . . 1
      . . . . . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (7, 1)
      start: (7, 2)
      carrying: 6
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 6
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . . . . 1 . . . . 1
      . . . . . . . . 1 . 1
      . 1 . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (7, 1)
      start: (7, 2)
      carrying: 7
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 5
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . . . . 1 . . . . 1
      . . . . . . . . 1 . 1
      . . . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (7, 2)
      start: (7, 2)
      carrying: 7
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 4
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . . . . 1 . . . . 1
      . . . . . . . . 1 . 1
      . . . . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
      position: (7, 2)
      start: (7, 2)
      carrying: 0
      carry limit: 100
      moves: 8
      step cost: 0.3
      actions left: 3
      grid:
      . . . . . . . . . . .
      . . . . . . . . 1 . 1
      1 . . 1 . 1 . 1 . . .
      . . 1 . . . 1 . . . .
      . . . . . . . . . 1 .
      . . . . . 1 . . . . 1
      . . . . . . . . 1 . 1
      . . 7 . . . . . . 1 1
      . . . . . . . . 1 . 1
      . . . . . . . . . . .
      1 1 1 1 . 1 . . 1 . .
    step: 1
    actions:
    - number: 1
      action: RIGHT
      observation: |-
        position: (7, 3)
        start: (7, 2)
        carrying: 0
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 19
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 1 . . . . 1 . 1
        . 1 . 1 . . . . . 1 1
        . . . . 1 1 . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 2
      action: TAKE
      observation: |-
        position: (7, 3)
        start: (7, 2)
        carrying: 1
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 18
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 1 . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . 1 1 . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 3
      action: DOWNRIGHT
      observation: |-
        position: (8, 4)
        start: (7, 2)
        carrying: 1
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 17
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 1 . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . 1 1 . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 4
      action: TAKE
      observation: |-
        position: (8, 4)
        start: (7, 2)
        carrying: 2
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 16
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 1 . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . 1 . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 5
      action: RIGHT
      observation: |-
        position: (8, 5)
        start: (7, 2)
        carrying: 2
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 15
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 1 . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . 1 . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 6
      action: TAKE
      observation: |-
        position: (8, 5)
        start: (7, 2)
        carrying: 3
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 14
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 1 . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 7
      action: UPLEFT
      observation: |-
        position: (7, 4)
        start: (7, 2)
        carrying: 3
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 13
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 1 . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 8
      action: UPLEFT
      observation: |-
        position: (6, 3)
        start: (7, 2)
        carrying: 3
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 12
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 1 . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 9
      action: TAKE
      observation: |-
        position: (6, 3)
        start: (7, 2)
        carrying: 4
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 11
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 . . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 10
      action: UPLEFT
      observation: |-
        position: (5, 2)
        start: (7, 2)
        carrying: 4
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 10
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . 1 . . 1 . . . . 1
        . . 1 . . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 11
      action: TAKE
      observation: |-
        position: (5, 2)
        start: (7, 2)
        carrying: 5
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 9
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . . . . 1 . . . . 1
        . . 1 . . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 12
      action: DOWN
      observation: |-
        position: (6, 2)
        start: (7, 2)
        carrying: 5
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 8
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . . . . 1 . . . . 1
        . . 1 . . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 13
      action: TAKE
      observation: |-
        position: (6, 2)
        start: (7, 2)
        carrying: 6
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 7
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . . . . 1 . . . . 1
        . . . . . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 14
      action: DOWNLEFT
      observation: |-
        position: (7, 1)
        start: (7, 2)
        carrying: 6
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 6
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . . . . 1 . . . . 1
        . . . . . . . . 1 . 1
        . 1 . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 15
      action: TAKE
      observation: |-
        position: (7, 1)
        start: (7, 2)
        carrying: 7
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 5
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . . . . 1 . . . . 1
        . . . . . . . . 1 . 1
        . . . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 16
      action: RIGHT
      observation: |-
        position: (7, 2)
        start: (7, 2)
        carrying: 7
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 4
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . . . . 1 . . . . 1
        . . . . . . . . 1 . 1
        . . . . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: -0.3
    - number: 17
      action: DROP
      observation: |-
        position: (7, 2)
        start: (7, 2)
        carrying: 0
        carry limit: 100
        moves: 8
        step cost: 0.3
        actions left: 3
        grid:
        . . . . . . . . . . .
        . . . . . . . . 1 . 1
        1 . . 1 . 1 . 1 . . .
        . . 1 . . . 1 . . . .
        . . . . . . . . . 1 .
        . . . . . 1 . . . . 1
        . . . . . . . . 1 . 1
        . . 7 . . . . . . 1 1
        . . . . . . . . 1 . 1
        . . . . . . . . . . .
        1 1 1 1 . 1 . . 1 . .
      reward: 6.7
      success: true
- repl: main/read_state
  description: The observation as a dict, with start, moves, carry_limit, step_cost, actions_left and grid (its rows).
  cells:
  - code: |
      head, _, grid = get_obs().partition("grid:\n")
      facts = dict(line.split(": ", 1) for line in head.splitlines())
      answer({
          "start": tuple(map(int, facts["start"].strip("()").split(","))),
          "moves": int(facts["moves"]),
          "carry_limit": int(facts["carry limit"]),
          "step_cost": float(facts["step cost"]),
          "actions_left": int(facts["actions left"]),
          "grid": [row.replace(" ", "") for row in grid.splitlines()],
      })
    origin: skill
    step: 1
  answer:
    start:
    - 7
    - 2
    moves: 8
    carry_limit: 100
    step_cost: 0.3
    actions_left: 20
    grid:
    - '...........'
    - '........1.1'
    - 1..1.1.1...
    - ..1...1....
    - '.........1.'
    - ..1..1....1
    - ..11....1.1
    - .1.1.....11
    - '....11..1.1'
    - '...........'
    - 1111.1..1..
- repl: main/best_plan
  description: Search for the list of actions with the best score, from the start cell.
  arguments: '{''start'': (7, 2), ''moves'': 8, ''carry_limit'': 100, ''step_cost'': 0.3, ''actions_left'': 20, ''grid'': [''...........'', ''........1.1'', ''1..1.1.1...'', ''..1...1....'', ''.........1.'', ''..1..1....1'', ''..11....1.1'', ''.1.1.....11'', ''....11..1.1'', ''...........'', ''1111.1..1..'']}'
  cells:
  - code: |
      from functools import cache
      state = get_args()
      home, budget, cost = state["start"], state["actions_left"], state["step_cost"]
      cells = {(r, c): mark for r, row in enumerate(state["grid"]) for c, mark in enumerate(row) if mark != "#"}
      ways = [("UP", -1, 0), ("DOWN", 1, 0), ("LEFT", 0, -1), ("RIGHT", 0, 1)]
      ways += [("UPLEFT", -1, -1), ("UPRIGHT", -1, 1), ("DOWNLEFT", 1, -1), ("DOWNRIGHT", 1, 1)]

      @cache
      def paths(origin):
          found, queue = {origin: ()}, [origin]
          for row, column in queue:
              for move, down, right in ways[: state["moves"]]:
                  if (cell := (row + down, column + right)) in cells and cell not in found:
                      found[cell] = (*found[row, column], move)
                      queue.append(cell)
          return found

      @cache
      def energy_near(origin):
          return [cell for cell in paths(origin) if cells[cell] != "."]

      # A beam for each length of plan. Its entries map (position, energy taken, load) to a plan.
      beams = [{} for _ in range(budget + 1)]
      beams[0][home, frozenset(), 0] = ()
      best_score, best = 0, ()
      for used, beam in enumerate(beams):
          ranked = sorted(beam, key=lambda key: (-len(key[1]), len(paths(home)[key[0]]) + bool(key[2])))
          for at, taken, load in ranked[:40]:
              plan = beam[at, taken, load]
              if load:
                  back = (*plan, *paths(at)[home], "DROP")
                  beams[len(back)].setdefault((home, taken, 0), back)
                  if (score := len(taken) - cost * len(back)) > best_score + 1e-9:
                      best_score, best = score, back
              for cell in [cell for cell in energy_near(at) if cell not in taken][:10] * (load < state["carry_limit"]):
                  longer = (*plan, *paths(at)[cell], "TAKE")
                  if len(longer) + len(paths(home)[cell]) < budget:
                      beams[len(longer)].setdefault((cell, taken | {cell}, load + 1), longer)
      answer(list(best))
    origin: skill
    step: 1
  answer:
  - RIGHT
  - TAKE
  - DOWNRIGHT
  - TAKE
  - RIGHT
  - TAKE
  - UPLEFT
  - UPLEFT
  - TAKE
  - UPLEFT
  - TAKE
  - DOWN
  - TAKE
  - DOWNLEFT
  - TAKE
  - RIGHT
  - DROP
