version: 2
id: minigrid-door-key
domain: minigrid
author: model-written
verified: true
seed: 1000
observation: |-
  position: (1, 3)
  facing: north
  carrying: nothing
  grid:
  # # # # #
  # . yellow-door-locked . #
  # yellow-key # . #
  # @ # goal #
  # # # # #
calls:
- repl: main
  description: use the key to open the door and then get to the goal
  cells:
  - code: |-
      pick_up("key")
      open_door("door")
      go_to("goal")
    step: 1
- repl: main/pick_up
  description: Walk up to a thing and pick it up.
  arguments: '''key'''
  cells:
  - code: |
      place = reach(locate(get_args()))
      if "carrying: nothing" not in get_obs():
          doors = locate("door")
          reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
          act("drop")
          reach([place])
      act("pickup")
      answer()
    output: |
      position: (1, 3)
      facing: north
      carrying: yellow-key
      grid:
      # # # # #
      # . yellow-door-locked . #
      # . # . #
      # @ # goal #
      # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: pickup
      observation: |-
        position: (1, 3)
        facing: north
        carrying: yellow-key
        grid:
        # # # # #
        # . yellow-door-locked . #
        # . # . #
        # @ # goal #
        # # # # #
- repl: main/pick_up/locate
  description: locate
  arguments: '''key'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 1
    - 2
    - yellow-key
- repl: main/pick_up/reach
  description: reach
  arguments: '[(1, 2, ''yellow-key'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    origin: skill
    step: 1
  answer:
  - 1
  - 2
  - yellow-key
- repl: main/pick_up/reach/route
  description: route
  arguments: '[(1, 2, ''yellow-key'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 1
    - 2
    - yellow-key
  - []
- repl: main/open_door
  description: Walk up to a door and open it, with its key if it is locked.
  arguments: '''door'''
  cells:
  - code: |
      doors = locate(get_args())
      nearest = route(doors)
      open_at(nearest[0] if nearest else reach(doors))
      answer()
    origin: skill
    step: 1
- repl: main/open_door/locate
  description: locate
  arguments: '''door'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 2
    - 1
    - yellow-door-locked
- repl: main/open_door/route
  description: route
  arguments: '[(2, 1, ''yellow-door-locked'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 2
    - 1
    - yellow-door-locked
  - - forward
    - forward
    - right
- repl: main/open_door/open_at
  description: open_at
  arguments: (2, 1, 'yellow-door-locked')
  cells:
  - code: |
      door = get_args()
      colour, _, state = door[2].split("-")
      if state == "locked" and f"carrying: {colour}-key" not in get_obs():
          pick_up(f"{colour} key")
      reach([door])
      for _ in range(2 if state == "open" else 1):
          act("toggle")
      answer()
    output: |
      position: (1, 1)
      facing: east
      carrying: yellow-key
      grid:
      # # # # #
      # @ yellow-door-open . #
      # . # . #
      # . # goal #
      # # # # #
    origin: skill
    step: 1
    actions:
    - number: 5
      action: toggle
      observation: |-
        position: (1, 1)
        facing: east
        carrying: yellow-key
        grid:
        # # # # #
        # @ yellow-door-open . #
        # . # . #
        # . # goal #
        # # # # #
- repl: main/open_door/open_at/reach
  description: reach
  arguments: '[(2, 1, ''yellow-door-locked'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (1, 2)
      facing: north
      carrying: yellow-key
      grid:
      # # # # #
      # . yellow-door-locked . #
      # @ # . #
      # . # goal #
      # # # # #
      position: (1, 1)
      facing: north
      carrying: yellow-key
      grid:
      # # # # #
      # @ yellow-door-locked . #
      # . # . #
      # . # goal #
      # # # # #
      position: (1, 1)
      facing: east
      carrying: yellow-key
      grid:
      # # # # #
      # @ yellow-door-locked . #
      # . # . #
      # . # goal #
      # # # # #
    origin: skill
    step: 1
    actions:
    - number: 2
      action: forward
      observation: |-
        position: (1, 2)
        facing: north
        carrying: yellow-key
        grid:
        # # # # #
        # . yellow-door-locked . #
        # @ # . #
        # . # goal #
        # # # # #
    - number: 3
      action: forward
      observation: |-
        position: (1, 1)
        facing: north
        carrying: yellow-key
        grid:
        # # # # #
        # @ yellow-door-locked . #
        # . # . #
        # . # goal #
        # # # # #
    - number: 4
      action: right
      observation: |-
        position: (1, 1)
        facing: east
        carrying: yellow-key
        grid:
        # # # # #
        # @ yellow-door-locked . #
        # . # . #
        # . # goal #
        # # # # #
  answer:
  - 2
  - 1
  - yellow-door-locked
- repl: main/open_door/open_at/reach/route
  description: route
  arguments: '[(2, 1, ''yellow-door-locked'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 2
    - 1
    - yellow-door-locked
  - - forward
    - forward
    - right
- repl: main/go_to
  description: Walk up to a thing, such as "red ball" or "goal". A side is "left", "right", "front" or "behind".
  arguments: '''goal'''
  cells:
  - code: |
      before = get_obs()
      x, y, name = reach(locate(get_args()))
      if name == "goal":
          act("forward")
      elif get_obs() == before:  # A level judges only after an action.
          act("done")
      answer()
    output: |
      position: (3, 3)
      facing: south
      carrying: yellow-key
      grid:
      # # # # #
      # . yellow-door-open . #
      # . # . #
      # . # goal #
      # # # # #
    origin: skill
    step: 1
    actions:
    - number: 10
      action: forward
      observation: |-
        position: (3, 3)
        facing: south
        carrying: yellow-key
        grid:
        # # # # #
        # . yellow-door-open . #
        # . # . #
        # . # goal #
        # # # # #
      reward: 0.964
      terminated: true
      success: true
- repl: main/go_to/locate
  description: locate
  arguments: '''goal'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 3
    - 3
    - goal
- repl: main/go_to/reach
  description: reach
  arguments: '[(3, 3, ''goal'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (2, 1)
      facing: east
      carrying: yellow-key
      grid:
      # # # # #
      # . yellow-door-open . #
      # . # . #
      # . # goal #
      # # # # #
      position: (3, 1)
      facing: east
      carrying: yellow-key
      grid:
      # # # # #
      # . yellow-door-open @ #
      # . # . #
      # . # goal #
      # # # # #
      position: (3, 1)
      facing: south
      carrying: yellow-key
      grid:
      # # # # #
      # . yellow-door-open @ #
      # . # . #
      # . # goal #
      # # # # #
      position: (3, 2)
      facing: south
      carrying: yellow-key
      grid:
      # # # # #
      # . yellow-door-open . #
      # . # @ #
      # . # goal #
      # # # # #
    origin: skill
    step: 1
    actions:
    - number: 6
      action: forward
      observation: |-
        position: (2, 1)
        facing: east
        carrying: yellow-key
        grid:
        # # # # #
        # . yellow-door-open . #
        # . # . #
        # . # goal #
        # # # # #
    - number: 7
      action: forward
      observation: |-
        position: (3, 1)
        facing: east
        carrying: yellow-key
        grid:
        # # # # #
        # . yellow-door-open @ #
        # . # . #
        # . # goal #
        # # # # #
    - number: 8
      action: right
      observation: |-
        position: (3, 1)
        facing: south
        carrying: yellow-key
        grid:
        # # # # #
        # . yellow-door-open @ #
        # . # . #
        # . # goal #
        # # # # #
    - number: 9
      action: forward
      observation: |-
        position: (3, 2)
        facing: south
        carrying: yellow-key
        grid:
        # # # # #
        # . yellow-door-open . #
        # . # @ #
        # . # goal #
        # # # # #
  answer:
  - 3
  - 3
  - goal
- repl: main/go_to/reach/route
  description: route
  arguments: '[(3, 3, ''goal'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 3
    - 3
    - goal
  - - forward
    - forward
    - right
    - forward
---
version: 2
id: minigrid-open
domain: minigrid
author: model-written
verified: true
seed: 1003
observation: |-
  position: (1, 2)
  facing: north
  carrying: nothing
  grid:
  # # # # # # # # # # #
  # . . green-key . # . . . . #
  # @ . . . green-door-locked . . . . #
  # . . . . # . . . . #
  # . . . . # . . . . #
  # # # # # # # # # # #
calls:
- repl: main
  description: open the door
  cells:
  - code: open_door("door")
    step: 1
- repl: main/open_door
  description: Walk up to a door and open it, with its key if it is locked.
  arguments: '''door'''
  cells:
  - code: |
      doors = locate(get_args())
      nearest = route(doors)
      open_at(nearest[0] if nearest else reach(doors))
      answer()
    origin: skill
    step: 1
- repl: main/open_door/locate
  description: locate
  arguments: '''door'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 5
    - 2
    - green-door-locked
- repl: main/open_door/route
  description: route
  arguments: '[(5, 2, ''green-door-locked'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 5
    - 2
    - green-door-locked
  - - right
    - forward
    - forward
    - forward
- repl: main/open_door/open_at
  description: open_at
  arguments: (5, 2, 'green-door-locked')
  cells:
  - code: |
      door = get_args()
      colour, _, state = door[2].split("-")
      if state == "locked" and f"carrying: {colour}-key" not in get_obs():
          pick_up(f"{colour} key")
      reach([door])
      for _ in range(2 if state == "open" else 1):
          act("toggle")
      answer()
    output: |
      position: (4, 2)
      facing: east
      carrying: green-key
      grid:
      # # # # # # # # # # #
      # . . . . # . . . . #
      # . . . @ green-door-open . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 10
      action: toggle
      observation: |-
        position: (4, 2)
        facing: east
        carrying: green-key
        grid:
        # # # # # # # # # # #
        # . . . . # . . . . #
        # . . . @ green-door-open . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
      reward: 0.96875
      terminated: true
      success: true
- repl: main/open_door/open_at/pick_up
  description: Walk up to a thing and pick it up.
  arguments: '''green key'''
  cells:
  - code: |
      place = reach(locate(get_args()))
      if "carrying: nothing" not in get_obs():
          doors = locate("door")
          reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
          act("drop")
          reach([place])
      act("pickup")
      answer()
    output: |
      position: (2, 1)
      facing: east
      carrying: green-key
      grid:
      # # # # # # # # # # #
      # . @ . . # . . . . #
      # . . . . green-door-locked . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 4
      action: pickup
      observation: |-
        position: (2, 1)
        facing: east
        carrying: green-key
        grid:
        # # # # # # # # # # #
        # . @ . . # . . . . #
        # . . . . green-door-locked . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
- repl: main/open_door/open_at/pick_up/locate
  description: locate
  arguments: '''green key'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 3
    - 1
    - green-key
- repl: main/open_door/open_at/pick_up/reach
  description: reach
  arguments: '[(3, 1, ''green-key'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (1, 1)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # # # # #
      # @ . green-key . # . . . . #
      # . . . . green-door-locked . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
      position: (1, 1)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # # # # #
      # @ . green-key . # . . . . #
      # . . . . green-door-locked . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
      position: (2, 1)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # # # # #
      # . @ green-key . # . . . . #
      # . . . . green-door-locked . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: forward
      observation: |-
        position: (1, 1)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # # # # #
        # @ . green-key . # . . . . #
        # . . . . green-door-locked . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
    - number: 2
      action: right
      observation: |-
        position: (1, 1)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # # # # #
        # @ . green-key . # . . . . #
        # . . . . green-door-locked . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
    - number: 3
      action: forward
      observation: |-
        position: (2, 1)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # # # # #
        # . @ green-key . # . . . . #
        # . . . . green-door-locked . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
  answer:
  - 3
  - 1
  - green-key
- repl: main/open_door/open_at/pick_up/reach/route
  description: route
  arguments: '[(3, 1, ''green-key'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 3
    - 1
    - green-key
  - - forward
    - right
    - forward
- repl: main/open_door/open_at/reach
  description: reach
  arguments: '[(5, 2, ''green-door-locked'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (3, 1)
      facing: east
      carrying: green-key
      grid:
      # # # # # # # # # # #
      # . . @ . # . . . . #
      # . . . . green-door-locked . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
      position: (4, 1)
      facing: east
      carrying: green-key
      grid:
      # # # # # # # # # # #
      # . . . @ # . . . . #
      # . . . . green-door-locked . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
      position: (4, 1)
      facing: south
      carrying: green-key
      grid:
      # # # # # # # # # # #
      # . . . @ # . . . . #
      # . . . . green-door-locked . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
      position: (4, 2)
      facing: south
      carrying: green-key
      grid:
      # # # # # # # # # # #
      # . . . . # . . . . #
      # . . . @ green-door-locked . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
      position: (4, 2)
      facing: east
      carrying: green-key
      grid:
      # # # # # # # # # # #
      # . . . . # . . . . #
      # . . . @ green-door-locked . . . . #
      # . . . . # . . . . #
      # . . . . # . . . . #
      # # # # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 5
      action: forward
      observation: |-
        position: (3, 1)
        facing: east
        carrying: green-key
        grid:
        # # # # # # # # # # #
        # . . @ . # . . . . #
        # . . . . green-door-locked . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
    - number: 6
      action: forward
      observation: |-
        position: (4, 1)
        facing: east
        carrying: green-key
        grid:
        # # # # # # # # # # #
        # . . . @ # . . . . #
        # . . . . green-door-locked . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
    - number: 7
      action: right
      observation: |-
        position: (4, 1)
        facing: south
        carrying: green-key
        grid:
        # # # # # # # # # # #
        # . . . @ # . . . . #
        # . . . . green-door-locked . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
    - number: 8
      action: forward
      observation: |-
        position: (4, 2)
        facing: south
        carrying: green-key
        grid:
        # # # # # # # # # # #
        # . . . . # . . . . #
        # . . . @ green-door-locked . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
    - number: 9
      action: left
      observation: |-
        position: (4, 2)
        facing: east
        carrying: green-key
        grid:
        # # # # # # # # # # #
        # . . . . # . . . . #
        # . . . @ green-door-locked . . . . #
        # . . . . # . . . . #
        # . . . . # . . . . #
        # # # # # # # # # # #
  answer:
  - 5
  - 2
  - green-door-locked
- repl: main/open_door/open_at/reach/route
  description: route
  arguments: '[(5, 2, ''green-door-locked'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 5
    - 2
    - green-door-locked
  - - forward
    - forward
    - right
    - forward
    - left
---
version: 2
id: minigrid-go-to
domain: minigrid
author: model-written
verified: true
seed: 1000
observation: |-
  position: (1, 4)
  facing: north
  carrying: nothing
  grid:
  # # # # # # # #
  # . . purple-box . . . #
  # . green-ball purple-ball green-ball . . #
  # . green-box . . . . #
  # @ . . . . . #
  # . . blue-box . . red-key #
  # . . . . green-box . #
  # # # # # # # #
calls:
- repl: main
  description: go to a green ball
  cells:
  - code: go_to("green ball")
    step: 1
- repl: main/go_to
  description: Walk up to a thing, such as "red ball" or "goal". A side is "left", "right", "front" or "behind".
  arguments: '''green ball'''
  cells:
  - code: |
      before = get_obs()
      x, y, name = reach(locate(get_args()))
      if name == "goal":
          act("forward")
      elif get_obs() == before:  # A level judges only after an action.
          act("done")
      answer()
    origin: skill
    step: 1
- repl: main/go_to/locate
  description: locate
  arguments: '''green ball'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 2
    - 2
    - green-ball
  - - 4
    - 2
    - green-ball
- repl: main/go_to/reach
  description: reach
  arguments: '[(2, 2, ''green-ball''), (4, 2, ''green-ball'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (1, 3)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # #
      # . . purple-box . . . #
      # . green-ball purple-ball green-ball . . #
      # @ green-box . . . . #
      # . . . . . . #
      # . . blue-box . . red-key #
      # . . . . green-box . #
      # # # # # # # #
      position: (1, 2)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # #
      # . . purple-box . . . #
      # @ green-ball purple-ball green-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . . blue-box . . red-key #
      # . . . . green-box . #
      # # # # # # # #
      position: (1, 2)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # . . purple-box . . . #
      # @ green-ball purple-ball green-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . . blue-box . . red-key #
      # . . . . green-box . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: forward
      observation: |-
        position: (1, 3)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # #
        # . . purple-box . . . #
        # . green-ball purple-ball green-ball . . #
        # @ green-box . . . . #
        # . . . . . . #
        # . . blue-box . . red-key #
        # . . . . green-box . #
        # # # # # # # #
    - number: 2
      action: forward
      observation: |-
        position: (1, 2)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # #
        # . . purple-box . . . #
        # @ green-ball purple-ball green-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . . blue-box . . red-key #
        # . . . . green-box . #
        # # # # # # # #
    - number: 3
      action: right
      observation: |-
        position: (1, 2)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # . . purple-box . . . #
        # @ green-ball purple-ball green-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . . blue-box . . red-key #
        # . . . . green-box . #
        # # # # # # # #
      reward: 0.9578125
      terminated: true
      success: true
- repl: main/go_to/reach/route
  description: route
  arguments: '[(2, 2, ''green-ball''), (4, 2, ''green-ball'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 2
    - 2
    - green-ball
  - - forward
    - forward
    - right
---
version: 2
id: minigrid-go-to-the
domain: minigrid
author: model-written
verified: true
seed: 1003
observation: |-
  position: (2, 1)
  facing: west
  carrying: nothing
  grid:
  # # # # # # # #
  # . @ . . blue-ball . #
  # . . . . . red-ball #
  # purple-ball . . yellow-box . purple-box #
  # . . . . . . #
  # grey-ball red-key . . . . #
  # . . green-key . . . #
  # # # # # # # #
calls:
- repl: main
  description: go to the red key
  cells:
  - code: go_to("red key")
    step: 1
- repl: main/go_to
  description: Walk up to a thing, such as "red ball" or "goal". A side is "left", "right", "front" or "behind".
  arguments: '''red key'''
  cells:
  - code: |
      before = get_obs()
      x, y, name = reach(locate(get_args()))
      if name == "goal":
          act("forward")
      elif get_obs() == before:  # A level judges only after an action.
          act("done")
      answer()
    origin: skill
    step: 1
- repl: main/go_to/locate
  description: locate
  arguments: '''red key'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 2
    - 5
    - red-key
- repl: main/go_to/reach
  description: reach
  arguments: '[(2, 5, ''red-key'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (2, 1)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # . @ . . blue-ball . #
      # . . . . . red-ball #
      # purple-ball . . yellow-box . purple-box #
      # . . . . . . #
      # grey-ball red-key . . . . #
      # . . green-key . . . #
      # # # # # # # #
      position: (2, 2)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . . blue-ball . #
      # . @ . . . red-ball #
      # purple-ball . . yellow-box . purple-box #
      # . . . . . . #
      # grey-ball red-key . . . . #
      # . . green-key . . . #
      # # # # # # # #
      position: (2, 3)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . . blue-ball . #
      # . . . . . red-ball #
      # purple-ball @ . yellow-box . purple-box #
      # . . . . . . #
      # grey-ball red-key . . . . #
      # . . green-key . . . #
      # # # # # # # #
      position: (2, 4)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . . blue-ball . #
      # . . . . . red-ball #
      # purple-ball . . yellow-box . purple-box #
      # . @ . . . . #
      # grey-ball red-key . . . . #
      # . . green-key . . . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: left
      observation: |-
        position: (2, 1)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # . @ . . blue-ball . #
        # . . . . . red-ball #
        # purple-ball . . yellow-box . purple-box #
        # . . . . . . #
        # grey-ball red-key . . . . #
        # . . green-key . . . #
        # # # # # # # #
    - number: 2
      action: forward
      observation: |-
        position: (2, 2)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . . blue-ball . #
        # . @ . . . red-ball #
        # purple-ball . . yellow-box . purple-box #
        # . . . . . . #
        # grey-ball red-key . . . . #
        # . . green-key . . . #
        # # # # # # # #
    - number: 3
      action: forward
      observation: |-
        position: (2, 3)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . . blue-ball . #
        # . . . . . red-ball #
        # purple-ball @ . yellow-box . purple-box #
        # . . . . . . #
        # grey-ball red-key . . . . #
        # . . green-key . . . #
        # # # # # # # #
    - number: 4
      action: forward
      observation: |-
        position: (2, 4)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . . blue-ball . #
        # . . . . . red-ball #
        # purple-ball . . yellow-box . purple-box #
        # . @ . . . . #
        # grey-ball red-key . . . . #
        # . . green-key . . . #
        # # # # # # # #
      reward: 0.94375
      terminated: true
      success: true
- repl: main/go_to/reach/route
  description: route
  arguments: '[(2, 5, ''red-key'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 2
    - 5
    - red-key
  - - left
    - forward
    - forward
    - forward
---
version: 2
id: minigrid-put-next
domain: minigrid
author: model-written
verified: true
seed: 1000
observation: |-
  position: (1, 4)
  facing: north
  carrying: nothing
  grid:
  # # # # # # # #
  # yellow-key . purple-box . . green-key #
  # . . . green-ball . . #
  # . green-box . . . . #
  # @ . . . . . #
  # . . grey-ball . . purple-key #
  # . . . . purple-ball . #
  # # # # # # # #
calls:
- repl: main
  description: put the green key next to the purple ball
  cells:
  - code: |-
      pick_up("green key")
      put_next_to("purple ball")
    step: 1
- repl: main/pick_up
  description: Walk up to a thing and pick it up.
  arguments: '''green key'''
  cells:
  - code: |
      place = reach(locate(get_args()))
      if "carrying: nothing" not in get_obs():
          doors = locate("door")
          reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
          act("drop")
          reach([place])
      act("pickup")
      answer()
    output: |
      position: (6, 2)
      facing: north
      carrying: green-key
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . . #
      # . . . green-ball . @ #
      # . green-box . . . . #
      # . . . . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 10
      action: pickup
      observation: |-
        position: (6, 2)
        facing: north
        carrying: green-key
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . . #
        # . . . green-ball . @ #
        # . green-box . . . . #
        # . . . . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
- repl: main/pick_up/locate
  description: locate
  arguments: '''green key'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 6
    - 1
    - green-key
- repl: main/pick_up/reach
  description: reach
  arguments: '[(6, 1, ''green-key'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (1, 4)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . green-key #
      # . . . green-ball . . #
      # . green-box . . . . #
      # @ . . . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (2, 4)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . green-key #
      # . . . green-ball . . #
      # . green-box . . . . #
      # . @ . . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (3, 4)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . green-key #
      # . . . green-ball . . #
      # . green-box . . . . #
      # . . @ . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (4, 4)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . green-key #
      # . . . green-ball . . #
      # . green-box . . . . #
      # . . . @ . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (5, 4)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . green-key #
      # . . . green-ball . . #
      # . green-box . . . . #
      # . . . . @ . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (6, 4)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . green-key #
      # . . . green-ball . . #
      # . green-box . . . . #
      # . . . . . @ #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (6, 4)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . green-key #
      # . . . green-ball . . #
      # . green-box . . . . #
      # . . . . . @ #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (6, 3)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . green-key #
      # . . . green-ball . . #
      # . green-box . . . @ #
      # . . . . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (6, 2)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . green-key #
      # . . . green-ball . @ #
      # . green-box . . . . #
      # . . . . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: right
      observation: |-
        position: (1, 4)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . green-key #
        # . . . green-ball . . #
        # . green-box . . . . #
        # @ . . . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 2
      action: forward
      observation: |-
        position: (2, 4)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . green-key #
        # . . . green-ball . . #
        # . green-box . . . . #
        # . @ . . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 3
      action: forward
      observation: |-
        position: (3, 4)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . green-key #
        # . . . green-ball . . #
        # . green-box . . . . #
        # . . @ . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 4
      action: forward
      observation: |-
        position: (4, 4)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . green-key #
        # . . . green-ball . . #
        # . green-box . . . . #
        # . . . @ . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 5
      action: forward
      observation: |-
        position: (5, 4)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . green-key #
        # . . . green-ball . . #
        # . green-box . . . . #
        # . . . . @ . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 6
      action: forward
      observation: |-
        position: (6, 4)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . green-key #
        # . . . green-ball . . #
        # . green-box . . . . #
        # . . . . . @ #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 7
      action: left
      observation: |-
        position: (6, 4)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . green-key #
        # . . . green-ball . . #
        # . green-box . . . . #
        # . . . . . @ #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 8
      action: forward
      observation: |-
        position: (6, 3)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . green-key #
        # . . . green-ball . . #
        # . green-box . . . @ #
        # . . . . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 9
      action: forward
      observation: |-
        position: (6, 2)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . green-key #
        # . . . green-ball . @ #
        # . green-box . . . . #
        # . . . . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
  answer:
  - 6
  - 1
  - green-key
- repl: main/pick_up/reach/route
  description: route
  arguments: '[(6, 1, ''green-key'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 6
    - 1
    - green-key
  - - right
    - forward
    - forward
    - forward
    - forward
    - forward
    - left
    - forward
    - forward
- repl: main/put_next_to
  description: Put what you carry next to a thing.
  arguments: '''purple ball'''
  cells:
  - code: |
      others = locate(get_args())
      free = locate(".") + locate("@")
      reach([(x, y, name) for x, y, name in free if any(abs(x - a) + abs(y - b) == 1 for a, b, _ in others)])
      act("drop")
      answer()
    output: |
      position: (5, 4)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . . #
      # . . . green-ball . . #
      # . green-box . . . . #
      # . . . . @ . #
      # . . grey-ball . green-key purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 16
      action: drop
      observation: |-
        position: (5, 4)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . . #
        # . . . green-ball . . #
        # . green-box . . . . #
        # . . . . @ . #
        # . . grey-ball . green-key purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
      reward: 0.8875
      terminated: true
      success: true
- repl: main/put_next_to/locate
  description: locate
  arguments: '''purple ball'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 5
    - 6
    - purple-ball
- repl: main/put_next_to/locate
  description: locate
  arguments: '''.'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 2
  answer:
  - - 2
    - 1
    - .
  - - 4
    - 1
    - .
  - - 5
    - 1
    - .
  - - 6
    - 1
    - .
  - - 1
    - 2
    - .
  - - 2
    - 2
    - .
  - - 3
    - 2
    - .
  - - 5
    - 2
    - .
  - - 1
    - 3
    - .
  - - 3
    - 3
    - .
  - - 4
    - 3
    - .
  - - 5
    - 3
    - .
  - - 6
    - 3
    - .
  - - 1
    - 4
    - .
  - - 2
    - 4
    - .
  - - 3
    - 4
    - .
  - - 4
    - 4
    - .
  - - 5
    - 4
    - .
  - - 6
    - 4
    - .
  - - 1
    - 5
    - .
  - - 2
    - 5
    - .
  - - 4
    - 5
    - .
  - - 5
    - 5
    - .
  - - 1
    - 6
    - .
  - - 2
    - 6
    - .
  - - 3
    - 6
    - .
  - - 4
    - 6
    - .
  - - 6
    - 6
    - .
- repl: main/put_next_to/locate
  description: locate
  arguments: '''@'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 3
  answer:
  - - 6
    - 2
    - '@'
- repl: main/put_next_to/reach
  description: reach
  arguments: '[(5, 5, ''.''), (4, 6, ''.''), (6, 6, ''.'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (6, 2)
      facing: west
      carrying: green-key
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . . #
      # . . . green-ball . @ #
      # . green-box . . . . #
      # . . . . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (5, 2)
      facing: west
      carrying: green-key
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . . #
      # . . . green-ball @ . #
      # . green-box . . . . #
      # . . . . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (5, 2)
      facing: south
      carrying: green-key
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . . #
      # . . . green-ball @ . #
      # . green-box . . . . #
      # . . . . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (5, 3)
      facing: south
      carrying: green-key
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . . #
      # . . . green-ball . . #
      # . green-box . . @ . #
      # . . . . . . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
      position: (5, 4)
      facing: south
      carrying: green-key
      grid:
      # # # # # # # #
      # yellow-key . purple-box . . . #
      # . . . green-ball . . #
      # . green-box . . . . #
      # . . . . @ . #
      # . . grey-ball . . purple-key #
      # . . . . purple-ball . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 11
      action: left
      observation: |-
        position: (6, 2)
        facing: west
        carrying: green-key
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . . #
        # . . . green-ball . @ #
        # . green-box . . . . #
        # . . . . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 12
      action: forward
      observation: |-
        position: (5, 2)
        facing: west
        carrying: green-key
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . . #
        # . . . green-ball @ . #
        # . green-box . . . . #
        # . . . . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 13
      action: left
      observation: |-
        position: (5, 2)
        facing: south
        carrying: green-key
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . . #
        # . . . green-ball @ . #
        # . green-box . . . . #
        # . . . . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 14
      action: forward
      observation: |-
        position: (5, 3)
        facing: south
        carrying: green-key
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . . #
        # . . . green-ball . . #
        # . green-box . . @ . #
        # . . . . . . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
    - number: 15
      action: forward
      observation: |-
        position: (5, 4)
        facing: south
        carrying: green-key
        grid:
        # # # # # # # #
        # yellow-key . purple-box . . . #
        # . . . green-ball . . #
        # . green-box . . . . #
        # . . . . @ . #
        # . . grey-ball . . purple-key #
        # . . . . purple-ball . #
        # # # # # # # #
  answer:
  - 5
  - 5
  - .
- repl: main/put_next_to/reach/route
  description: route
  arguments: '[(5, 5, ''.''), (4, 6, ''.''), (6, 6, ''.'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 5
    - 5
    - .
  - - left
    - forward
    - left
    - forward
    - forward
---
version: 2
id: minigrid-pick-up
domain: minigrid
author: model-written
verified: true
seed: 1012
observation: |-
  position: (2, 4)
  facing: north
  carrying: nothing
  grid:
  # # # # # # # #
  # blue-box . grey-box red-ball . . #
  # . green-box . . . . #
  # . . . . . . #
  # . @ . . . . #
  # grey-key grey-ball . . . grey-box #
  # red-box . . . . . #
  # # # # # # # #
calls:
- repl: main
  description: pick up the red box
  cells:
  - code: pick_up("red box")
    step: 1
- repl: main/pick_up
  description: Walk up to a thing and pick it up.
  arguments: '''red box'''
  cells:
  - code: |
      place = reach(locate(get_args()))
      if "carrying: nothing" not in get_obs():
          doors = locate("door")
          reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
          act("drop")
          reach([place])
      act("pickup")
      answer()
    output: |
      position: (2, 6)
      facing: west
      carrying: red-box
      grid:
      # # # # # # # #
      # blue-box . grey-box red-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . . . . . . #
      # grey-key grey-ball . . . grey-box #
      # . @ . . . . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 8
      action: pickup
      observation: |-
        position: (2, 6)
        facing: west
        carrying: red-box
        grid:
        # # # # # # # #
        # blue-box . grey-box red-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . . . . . . #
        # grey-key grey-ball . . . grey-box #
        # . @ . . . . #
        # # # # # # # #
      reward: 0.8875
      terminated: true
      success: true
- repl: main/pick_up/locate
  description: locate
  arguments: '''red box'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 1
    - 6
    - red-box
- repl: main/pick_up/reach
  description: reach
  arguments: '[(1, 6, ''red-box'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (2, 4)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # blue-box . grey-box red-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . @ . . . . #
      # grey-key grey-ball . . . grey-box #
      # red-box . . . . . #
      # # # # # # # #
      position: (3, 4)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # blue-box . grey-box red-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . . @ . . . #
      # grey-key grey-ball . . . grey-box #
      # red-box . . . . . #
      # # # # # # # #
      position: (3, 4)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # blue-box . grey-box red-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . . @ . . . #
      # grey-key grey-ball . . . grey-box #
      # red-box . . . . . #
      # # # # # # # #
      position: (3, 5)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # blue-box . grey-box red-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . . . . . . #
      # grey-key grey-ball @ . . grey-box #
      # red-box . . . . . #
      # # # # # # # #
      position: (3, 6)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # blue-box . grey-box red-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . . . . . . #
      # grey-key grey-ball . . . grey-box #
      # red-box . @ . . . #
      # # # # # # # #
      position: (3, 6)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # blue-box . grey-box red-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . . . . . . #
      # grey-key grey-ball . . . grey-box #
      # red-box . @ . . . #
      # # # # # # # #
      position: (2, 6)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # blue-box . grey-box red-ball . . #
      # . green-box . . . . #
      # . . . . . . #
      # . . . . . . #
      # grey-key grey-ball . . . grey-box #
      # red-box @ . . . . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: right
      observation: |-
        position: (2, 4)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # blue-box . grey-box red-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . @ . . . . #
        # grey-key grey-ball . . . grey-box #
        # red-box . . . . . #
        # # # # # # # #
    - number: 2
      action: forward
      observation: |-
        position: (3, 4)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # blue-box . grey-box red-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . . @ . . . #
        # grey-key grey-ball . . . grey-box #
        # red-box . . . . . #
        # # # # # # # #
    - number: 3
      action: right
      observation: |-
        position: (3, 4)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # blue-box . grey-box red-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . . @ . . . #
        # grey-key grey-ball . . . grey-box #
        # red-box . . . . . #
        # # # # # # # #
    - number: 4
      action: forward
      observation: |-
        position: (3, 5)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # blue-box . grey-box red-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . . . . . . #
        # grey-key grey-ball @ . . grey-box #
        # red-box . . . . . #
        # # # # # # # #
    - number: 5
      action: forward
      observation: |-
        position: (3, 6)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # blue-box . grey-box red-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . . . . . . #
        # grey-key grey-ball . . . grey-box #
        # red-box . @ . . . #
        # # # # # # # #
    - number: 6
      action: right
      observation: |-
        position: (3, 6)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # blue-box . grey-box red-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . . . . . . #
        # grey-key grey-ball . . . grey-box #
        # red-box . @ . . . #
        # # # # # # # #
    - number: 7
      action: forward
      observation: |-
        position: (2, 6)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # blue-box . grey-box red-ball . . #
        # . green-box . . . . #
        # . . . . . . #
        # . . . . . . #
        # grey-key grey-ball . . . grey-box #
        # red-box @ . . . . #
        # # # # # # # #
  answer:
  - 1
  - 6
  - red-box
- repl: main/pick_up/reach/route
  description: route
  arguments: '[(1, 6, ''red-box'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 1
    - 6
    - red-box
  - - right
    - forward
    - right
    - forward
    - forward
    - right
    - forward
---
version: 2
id: minigrid-pick-up-any
domain: minigrid
author: model-written
verified: true
seed: 1004
observation: |-
  position: (6, 3)
  facing: west
  carrying: nothing
  grid:
  # # # # # # # #
  # . . . purple-box . green-box #
  # . . red-box . grey-box . #
  # . . . . . @ #
  # . purple-ball . . . purple-ball #
  # . blue-key . . . . #
  # . . . . . blue-ball #
  # # # # # # # #
calls:
- repl: main
  description: pick up a ball
  cells:
  - code: pick_up("ball")
    step: 1
- repl: main/pick_up
  description: Walk up to a thing and pick it up.
  arguments: '''ball'''
  cells:
  - code: |
      place = reach(locate(get_args()))
      if "carrying: nothing" not in get_obs():
          doors = locate("door")
          reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
          act("drop")
          reach([place])
      act("pickup")
      answer()
    output: |
      position: (6, 3)
      facing: south
      carrying: purple-ball
      grid:
      # # # # # # # #
      # . . . purple-box . green-box #
      # . . red-box . grey-box . #
      # . . . . . @ #
      # . purple-ball . . . . #
      # . blue-key . . . . #
      # . . . . . blue-ball #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 2
      action: pickup
      observation: |-
        position: (6, 3)
        facing: south
        carrying: purple-ball
        grid:
        # # # # # # # #
        # . . . purple-box . green-box #
        # . . red-box . grey-box . #
        # . . . . . @ #
        # . purple-ball . . . . #
        # . blue-key . . . . #
        # . . . . . blue-ball #
        # # # # # # # #
      reward: 0.971875
      terminated: true
      success: true
- repl: main/pick_up/locate
  description: locate
  arguments: '''ball'''
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 2
    - 4
    - purple-ball
  - - 6
    - 4
    - purple-ball
  - - 6
    - 6
    - blue-ball
- repl: main/pick_up/reach
  description: reach
  arguments: '[(2, 4, ''purple-ball''), (6, 4, ''purple-ball''), (6, 6, ''blue-ball'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (6, 3)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . purple-box . green-box #
      # . . red-box . grey-box . #
      # . . . . . @ #
      # . purple-ball . . . purple-ball #
      # . blue-key . . . . #
      # . . . . . blue-ball #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: left
      observation: |-
        position: (6, 3)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . purple-box . green-box #
        # . . red-box . grey-box . #
        # . . . . . @ #
        # . purple-ball . . . purple-ball #
        # . blue-key . . . . #
        # . . . . . blue-ball #
        # # # # # # # #
  answer:
  - 6
  - 4
  - purple-ball
- repl: main/pick_up/reach/route
  description: route
  arguments: '[(2, 4, ''purple-ball''), (6, 4, ''purple-ball''), (6, 6, ''blue-ball'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 6
    - 4
    - purple-ball
  - - left
---
version: 2
id: minigrid-front
domain: minigrid
author: model-written
verified: true
seed: 1000
observation: |-
  position: (5, 5)
  facing: north
  carrying: nothing
  grid:
  # # # # # # # #
  # . green-key blue-key . green-ball grey-box #
  # . . . . . . #
  # . . . . . yellow-ball #
  # . . . . . . #
  # red-key . . . @ yellow-ball #
  # . grey-key . . . . #
  # # # # # # # #
calls:
- repl: main
  description: pick up the green key in front of you
  cells:
  - code: pick_up("green key", side="front")
    step: 1
- repl: main/pick_up
  description: Walk up to a thing and pick it up.
  arguments: '''green key'', side=''front'''
  cells:
  - code: |
      place = reach(locate(get_args()))
      if "carrying: nothing" not in get_obs():
          doors = locate("door")
          reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
          act("drop")
          reach([place])
      act("pickup")
      answer()
    output: |
      position: (2, 2)
      facing: north
      carrying: green-key
      grid:
      # # # # # # # #
      # . . blue-key . green-ball grey-box #
      # . @ . . . . #
      # . . . . . yellow-ball #
      # . . . . . . #
      # red-key . . . . yellow-ball #
      # . grey-key . . . . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 9
      action: pickup
      observation: |-
        position: (2, 2)
        facing: north
        carrying: green-key
        grid:
        # # # # # # # #
        # . . blue-key . green-ball grey-box #
        # . @ . . . . #
        # . . . . . yellow-ball #
        # . . . . . . #
        # red-key . . . . yellow-ball #
        # . grey-key . . . . #
        # # # # # # # #
      reward: 0.8734375
      terminated: true
      success: true
- repl: main/pick_up/locate
  description: locate
  arguments: ('green key', 'front')
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 2
    - 1
    - green-key
- repl: main/pick_up/reach
  description: reach
  arguments: '[(2, 1, ''green-key'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (5, 4)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # #
      # . green-key blue-key . green-ball grey-box #
      # . . . . . . #
      # . . . . . yellow-ball #
      # . . . . @ . #
      # red-key . . . . yellow-ball #
      # . grey-key . . . . #
      # # # # # # # #
      position: (5, 3)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # #
      # . green-key blue-key . green-ball grey-box #
      # . . . . . . #
      # . . . . @ yellow-ball #
      # . . . . . . #
      # red-key . . . . yellow-ball #
      # . grey-key . . . . #
      # # # # # # # #
      position: (5, 2)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # #
      # . green-key blue-key . green-ball grey-box #
      # . . . . @ . #
      # . . . . . yellow-ball #
      # . . . . . . #
      # red-key . . . . yellow-ball #
      # . grey-key . . . . #
      # # # # # # # #
      position: (5, 2)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # . green-key blue-key . green-ball grey-box #
      # . . . . @ . #
      # . . . . . yellow-ball #
      # . . . . . . #
      # red-key . . . . yellow-ball #
      # . grey-key . . . . #
      # # # # # # # #
      position: (4, 2)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # . green-key blue-key . green-ball grey-box #
      # . . . @ . . #
      # . . . . . yellow-ball #
      # . . . . . . #
      # red-key . . . . yellow-ball #
      # . grey-key . . . . #
      # # # # # # # #
      position: (3, 2)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # . green-key blue-key . green-ball grey-box #
      # . . @ . . . #
      # . . . . . yellow-ball #
      # . . . . . . #
      # red-key . . . . yellow-ball #
      # . grey-key . . . . #
      # # # # # # # #
      position: (2, 2)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # . green-key blue-key . green-ball grey-box #
      # . @ . . . . #
      # . . . . . yellow-ball #
      # . . . . . . #
      # red-key . . . . yellow-ball #
      # . grey-key . . . . #
      # # # # # # # #
      position: (2, 2)
      facing: north
      carrying: nothing
      grid:
      # # # # # # # #
      # . green-key blue-key . green-ball grey-box #
      # . @ . . . . #
      # . . . . . yellow-ball #
      # . . . . . . #
      # red-key . . . . yellow-ball #
      # . grey-key . . . . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: forward
      observation: |-
        position: (5, 4)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # #
        # . green-key blue-key . green-ball grey-box #
        # . . . . . . #
        # . . . . . yellow-ball #
        # . . . . @ . #
        # red-key . . . . yellow-ball #
        # . grey-key . . . . #
        # # # # # # # #
    - number: 2
      action: forward
      observation: |-
        position: (5, 3)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # #
        # . green-key blue-key . green-ball grey-box #
        # . . . . . . #
        # . . . . @ yellow-ball #
        # . . . . . . #
        # red-key . . . . yellow-ball #
        # . grey-key . . . . #
        # # # # # # # #
    - number: 3
      action: forward
      observation: |-
        position: (5, 2)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # #
        # . green-key blue-key . green-ball grey-box #
        # . . . . @ . #
        # . . . . . yellow-ball #
        # . . . . . . #
        # red-key . . . . yellow-ball #
        # . grey-key . . . . #
        # # # # # # # #
    - number: 4
      action: left
      observation: |-
        position: (5, 2)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # . green-key blue-key . green-ball grey-box #
        # . . . . @ . #
        # . . . . . yellow-ball #
        # . . . . . . #
        # red-key . . . . yellow-ball #
        # . grey-key . . . . #
        # # # # # # # #
    - number: 5
      action: forward
      observation: |-
        position: (4, 2)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # . green-key blue-key . green-ball grey-box #
        # . . . @ . . #
        # . . . . . yellow-ball #
        # . . . . . . #
        # red-key . . . . yellow-ball #
        # . grey-key . . . . #
        # # # # # # # #
    - number: 6
      action: forward
      observation: |-
        position: (3, 2)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # . green-key blue-key . green-ball grey-box #
        # . . @ . . . #
        # . . . . . yellow-ball #
        # . . . . . . #
        # red-key . . . . yellow-ball #
        # . grey-key . . . . #
        # # # # # # # #
    - number: 7
      action: forward
      observation: |-
        position: (2, 2)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # . green-key blue-key . green-ball grey-box #
        # . @ . . . . #
        # . . . . . yellow-ball #
        # . . . . . . #
        # red-key . . . . yellow-ball #
        # . grey-key . . . . #
        # # # # # # # #
    - number: 8
      action: right
      observation: |-
        position: (2, 2)
        facing: north
        carrying: nothing
        grid:
        # # # # # # # #
        # . green-key blue-key . green-ball grey-box #
        # . @ . . . . #
        # . . . . . yellow-ball #
        # . . . . . . #
        # red-key . . . . yellow-ball #
        # . grey-key . . . . #
        # # # # # # # #
  answer:
  - 2
  - 1
  - green-key
- repl: main/pick_up/reach/route
  description: route
  arguments: '[(2, 1, ''green-key'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 2
    - 1
    - green-key
  - - forward
    - forward
    - forward
    - left
    - forward
    - forward
    - forward
    - right
---
version: 2
id: minigrid-left
domain: minigrid
author: model-written
verified: true
seed: 1010
observation: |-
  position: (4, 5)
  facing: west
  carrying: nothing
  grid:
  # # # # # # # #
  # blue-box . . . . . #
  # green-box . blue-ball . . . #
  # . . purple-box . . . #
  # . . . . . . #
  # . . . @ . . #
  # . . grey-box purple-key grey-key red-ball #
  # # # # # # # #
calls:
- repl: main
  description: pick up the box on your left
  cells:
  - code: pick_up("box", side="left")
    step: 1
- repl: main/pick_up
  description: Walk up to a thing and pick it up.
  arguments: '''box'', side=''left'''
  cells:
  - code: |
      place = reach(locate(get_args()))
      if "carrying: nothing" not in get_obs():
          doors = locate("door")
          reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
          act("drop")
          reach([place])
      act("pickup")
      answer()
    output: |
      position: (3, 5)
      facing: south
      carrying: grey-box
      grid:
      # # # # # # # #
      # blue-box . . . . . #
      # green-box . blue-ball . . . #
      # . . purple-box . . . #
      # . . . . . . #
      # . . @ . . . #
      # . . . purple-key grey-key red-ball #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 3
      action: pickup
      observation: |-
        position: (3, 5)
        facing: south
        carrying: grey-box
        grid:
        # # # # # # # #
        # blue-box . . . . . #
        # green-box . blue-ball . . . #
        # . . purple-box . . . #
        # . . . . . . #
        # . . @ . . . #
        # . . . purple-key grey-key red-ball #
        # # # # # # # #
      reward: 0.9578125
      terminated: true
      success: true
- repl: main/pick_up/locate
  description: locate
  arguments: ('box', 'left')
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 3
    - 6
    - grey-box
- repl: main/pick_up/reach
  description: reach
  arguments: '[(3, 6, ''grey-box'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (3, 5)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # blue-box . . . . . #
      # green-box . blue-ball . . . #
      # . . purple-box . . . #
      # . . . . . . #
      # . . @ . . . #
      # . . grey-box purple-key grey-key red-ball #
      # # # # # # # #
      position: (3, 5)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # blue-box . . . . . #
      # green-box . blue-ball . . . #
      # . . purple-box . . . #
      # . . . . . . #
      # . . @ . . . #
      # . . grey-box purple-key grey-key red-ball #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: forward
      observation: |-
        position: (3, 5)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # blue-box . . . . . #
        # green-box . blue-ball . . . #
        # . . purple-box . . . #
        # . . . . . . #
        # . . @ . . . #
        # . . grey-box purple-key grey-key red-ball #
        # # # # # # # #
    - number: 2
      action: left
      observation: |-
        position: (3, 5)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # blue-box . . . . . #
        # green-box . blue-ball . . . #
        # . . purple-box . . . #
        # . . . . . . #
        # . . @ . . . #
        # . . grey-box purple-key grey-key red-ball #
        # # # # # # # #
  answer:
  - 3
  - 6
  - grey-box
- repl: main/pick_up/reach/route
  description: route
  arguments: '[(3, 6, ''grey-box'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 3
    - 6
    - grey-box
  - - forward
    - left
---
version: 2
id: minigrid-right
domain: minigrid
author: model-written
verified: true
seed: 1009
observation: |-
  position: (6, 1)
  facing: south
  carrying: nothing
  grid:
  # # # # # # # #
  # . . . . . @ #
  # green-box . green-ball . purple-key . #
  # . . grey-box . . . #
  # . . . . . red-box #
  # . . . . green-ball grey-ball #
  # green-key . . . . . #
  # # # # # # # #
calls:
- repl: main
  description: pick up a ball on your right
  cells:
  - code: pick_up("ball", side="right")
    step: 1
- repl: main/pick_up
  description: Walk up to a thing and pick it up.
  arguments: '''ball'', side=''right'''
  cells:
  - code: |
      place = reach(locate(get_args()))
      if "carrying: nothing" not in get_obs():
          doors = locate("door")
          reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
          act("drop")
          reach([place])
      act("pickup")
      answer()
    output: |
      position: (3, 1)
      facing: south
      carrying: green-ball
      grid:
      # # # # # # # #
      # . . @ . . . #
      # green-box . . . purple-key . #
      # . . grey-box . . . #
      # . . . . . red-box #
      # . . . . green-ball grey-ball #
      # green-key . . . . . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 6
      action: pickup
      observation: |-
        position: (3, 1)
        facing: south
        carrying: green-ball
        grid:
        # # # # # # # #
        # . . @ . . . #
        # green-box . . . purple-key . #
        # . . grey-box . . . #
        # . . . . . red-box #
        # . . . . green-ball grey-ball #
        # green-key . . . . . #
        # # # # # # # #
      reward: 0.915625
      terminated: true
      success: true
- repl: main/pick_up/locate
  description: locate
  arguments: ('ball', 'right')
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 3
    - 2
    - green-ball
  - - 5
    - 5
    - green-ball
- repl: main/pick_up/reach
  description: reach
  arguments: '[(3, 2, ''green-ball''), (5, 5, ''green-ball'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (6, 1)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . . . @ #
      # green-box . green-ball . purple-key . #
      # . . grey-box . . . #
      # . . . . . red-box #
      # . . . . green-ball grey-ball #
      # green-key . . . . . #
      # # # # # # # #
      position: (5, 1)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . . @ . #
      # green-box . green-ball . purple-key . #
      # . . grey-box . . . #
      # . . . . . red-box #
      # . . . . green-ball grey-ball #
      # green-key . . . . . #
      # # # # # # # #
      position: (4, 1)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . @ . . #
      # green-box . green-ball . purple-key . #
      # . . grey-box . . . #
      # . . . . . red-box #
      # . . . . green-ball grey-ball #
      # green-key . . . . . #
      # # # # # # # #
      position: (3, 1)
      facing: west
      carrying: nothing
      grid:
      # # # # # # # #
      # . . @ . . . #
      # green-box . green-ball . purple-key . #
      # . . grey-box . . . #
      # . . . . . red-box #
      # . . . . green-ball grey-ball #
      # green-key . . . . . #
      # # # # # # # #
      position: (3, 1)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # . . @ . . . #
      # green-box . green-ball . purple-key . #
      # . . grey-box . . . #
      # . . . . . red-box #
      # . . . . green-ball grey-ball #
      # green-key . . . . . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: right
      observation: |-
        position: (6, 1)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . . . @ #
        # green-box . green-ball . purple-key . #
        # . . grey-box . . . #
        # . . . . . red-box #
        # . . . . green-ball grey-ball #
        # green-key . . . . . #
        # # # # # # # #
    - number: 2
      action: forward
      observation: |-
        position: (5, 1)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . . @ . #
        # green-box . green-ball . purple-key . #
        # . . grey-box . . . #
        # . . . . . red-box #
        # . . . . green-ball grey-ball #
        # green-key . . . . . #
        # # # # # # # #
    - number: 3
      action: forward
      observation: |-
        position: (4, 1)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . @ . . #
        # green-box . green-ball . purple-key . #
        # . . grey-box . . . #
        # . . . . . red-box #
        # . . . . green-ball grey-ball #
        # green-key . . . . . #
        # # # # # # # #
    - number: 4
      action: forward
      observation: |-
        position: (3, 1)
        facing: west
        carrying: nothing
        grid:
        # # # # # # # #
        # . . @ . . . #
        # green-box . green-ball . purple-key . #
        # . . grey-box . . . #
        # . . . . . red-box #
        # . . . . green-ball grey-ball #
        # green-key . . . . . #
        # # # # # # # #
    - number: 5
      action: left
      observation: |-
        position: (3, 1)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # . . @ . . . #
        # green-box . green-ball . purple-key . #
        # . . grey-box . . . #
        # . . . . . red-box #
        # . . . . green-ball grey-ball #
        # green-key . . . . . #
        # # # # # # # #
  answer:
  - 3
  - 2
  - green-ball
- repl: main/pick_up/reach/route
  description: route
  arguments: '[(3, 2, ''green-ball''), (5, 5, ''green-ball'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 3
    - 2
    - green-ball
  - - right
    - forward
    - forward
    - forward
    - left
---
version: 2
id: minigrid-behind
domain: minigrid
author: model-written
verified: true
seed: 1018
observation: |-
  position: (4, 6)
  facing: west
  carrying: nothing
  grid:
  # # # # # # # #
  # . . . . purple-key . #
  # . . . . . purple-ball #
  # . . red-ball . green-box . #
  # . . . . . yellow-key #
  # . . . . yellow-ball . #
  # purple-key . . @ . blue-ball #
  # # # # # # # #
calls:
- repl: main
  description: pick up the blue ball behind you
  cells:
  - code: pick_up("blue ball", side="behind")
    step: 1
- repl: main/pick_up
  description: Walk up to a thing and pick it up.
  arguments: '''blue ball'', side=''behind'''
  cells:
  - code: |
      place = reach(locate(get_args()))
      if "carrying: nothing" not in get_obs():
          doors = locate("door")
          reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
          act("drop")
          reach([place])
      act("pickup")
      answer()
    output: |
      position: (5, 6)
      facing: east
      carrying: blue-ball
      grid:
      # # # # # # # #
      # . . . . purple-key . #
      # . . . . . purple-ball #
      # . . red-ball . green-box . #
      # . . . . . yellow-key #
      # . . . . yellow-ball . #
      # purple-key . . . @ . #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 4
      action: pickup
      observation: |-
        position: (5, 6)
        facing: east
        carrying: blue-ball
        grid:
        # # # # # # # #
        # . . . . purple-key . #
        # . . . . . purple-ball #
        # . . red-ball . green-box . #
        # . . . . . yellow-key #
        # . . . . yellow-ball . #
        # purple-key . . . @ . #
        # # # # # # # #
      reward: 0.94375
      terminated: true
      success: true
- repl: main/pick_up/locate
  description: locate
  arguments: ('blue ball', 'behind')
  cells:
  - code: |
      import re
      thing, side = (get_args(), None) if isinstance(get_args(), str) else get_args()
      words = set(thing.lower().replace("gray", "grey").replace("-", " ").split()) - {"a", "the", "object"}
      state, _, grid = get_obs().partition("grid:\n")
      x0, y0, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      ahead = {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      way = {None: 0, "front": ahead, "behind": -ahead, "right": ahead * 1j, "left": ahead * -1j}[side]
      answer([
          (x, y, name)
          for y, row in enumerate(grid.splitlines())
          for x, name in enumerate(row.split())
          if words <= set(name.split("-")) and (words or "-" in name)
          and (not way or (complex(x - int(x0), y - int(y0)) / way).real > 0)
      ])
    origin: skill
    step: 1
  answer:
  - - 6
    - 6
    - blue-ball
- repl: main/pick_up/reach
  description: reach
  arguments: '[(6, 6, ''blue-ball'')]'
  cells:
  - code: |
      places = get_args()
      while not (found := route(places)):
          if places and (way_on := route(locate("closed door")) or route(locate("locked door"))):
              open_at(way_on[0])
          elif places and "carrying: nothing" in get_obs() and locate("locked door") and route(locate("key")):
              pick_up("key")  # It may lie right in front of its door.
          else:
              fail("there is no way to such a thing")
      place, moves = found
      for move in moves:
          act(move)
      answer(place)
    output: |
      position: (4, 6)
      facing: south
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . . purple-key . #
      # . . . . . purple-ball #
      # . . red-ball . green-box . #
      # . . . . . yellow-key #
      # . . . . yellow-ball . #
      # purple-key . . @ . blue-ball #
      # # # # # # # #
      position: (4, 6)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . . purple-key . #
      # . . . . . purple-ball #
      # . . red-ball . green-box . #
      # . . . . . yellow-key #
      # . . . . yellow-ball . #
      # purple-key . . @ . blue-ball #
      # # # # # # # #
      position: (5, 6)
      facing: east
      carrying: nothing
      grid:
      # # # # # # # #
      # . . . . purple-key . #
      # . . . . . purple-ball #
      # . . red-ball . green-box . #
      # . . . . . yellow-key #
      # . . . . yellow-ball . #
      # purple-key . . . @ blue-ball #
      # # # # # # # #
    origin: skill
    step: 1
    actions:
    - number: 1
      action: left
      observation: |-
        position: (4, 6)
        facing: south
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . . purple-key . #
        # . . . . . purple-ball #
        # . . red-ball . green-box . #
        # . . . . . yellow-key #
        # . . . . yellow-ball . #
        # purple-key . . @ . blue-ball #
        # # # # # # # #
    - number: 2
      action: left
      observation: |-
        position: (4, 6)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . . purple-key . #
        # . . . . . purple-ball #
        # . . red-ball . green-box . #
        # . . . . . yellow-key #
        # . . . . yellow-ball . #
        # purple-key . . @ . blue-ball #
        # # # # # # # #
    - number: 3
      action: forward
      observation: |-
        position: (5, 6)
        facing: east
        carrying: nothing
        grid:
        # # # # # # # #
        # . . . . purple-key . #
        # . . . . . purple-ball #
        # . . red-ball . green-box . #
        # . . . . . yellow-key #
        # . . . . yellow-ball . #
        # purple-key . . . @ blue-ball #
        # # # # # # # #
  answer:
  - 6
  - 6
  - blue-ball
- repl: main/pick_up/reach/route
  description: route
  arguments: '[(6, 6, ''blue-ball'')]'
  cells:
  - code: |
      import re
      targets = {complex(x, y): (x, y, name) for x, y, name in get_args()}
      state, _, grid = get_obs().partition("grid:\n")
      x, y, facing = re.search(r"position: \((\d+), (\d+)\)\nfacing: (\w+)", state).groups()
      rows = [row.split() for row in grid.splitlines()]
      start = complex(int(x), int(y)), {"east": 1, "south": 1j, "west": -1, "north": -1j}[facing]
      queue, moves_to = [start], {start: []}
      for at, ahead in queue:
          front = at + ahead
          if front in targets:
              answer((targets[front], moves_to[at, ahead]))
          name = rows[int(front.imag)][int(front.real)]
          steps = {"forward": (front, ahead)} if name in (".", "@") or name.endswith("-open") else {}
          for move, after in (steps | {"left": (at, ahead * -1j), "right": (at, ahead * 1j)}).items():
              if after not in moves_to:
                  moves_to[after] = [*moves_to[at, ahead], move]
                  queue.append(after)
      answer(None)
    origin: skill
    step: 1
  answer:
  - - 6
    - 6
    - blue-ball
  - - left
    - left
    - forward
