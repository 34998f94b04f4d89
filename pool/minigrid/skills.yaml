version: 2
id: minigrid-skills
domain: minigrid
author: model-written
skills:
- name: go_to
  parameters: thing, side=None
  description: Walk up to a thing, such as "red ball" or "goal". A side is "left", "right", "front" or "behind".
  code: |
    before = get_obs()
    x, y, name = reach(locate(get_args()))
    if name == "goal":
        act("forward")
    elif get_obs() == before:  # A level judges only after an action.
        act("done")
    answer()
- name: pick_up
  parameters: thing, side=None
  description: Walk up to a thing and pick it up.
  code: |
    place = reach(locate(get_args()))
    if "carrying: nothing" not in get_obs():
        doors = locate("door")
        reach([(x, y, name) for x, y, name in locate(".") if all(abs(x - a) + abs(y - b) > 1 for a, b, _ in doors)])
        act("drop")
        reach([place])
    act("pickup")
    answer()
- name: put_next_to
  parameters: thing, side=None
  description: Put what you carry next to a thing.
  code: |
    others = locate(get_args())
    free = locate(".") + locate("@")
    reach([(x, y, name) for x, y, name in free if any(abs(x - a) + abs(y - b) == 1 for a, b, _ in others)])
    act("drop")
    answer()
- name: open_door
  parameters: door, side=None
  description: Walk up to a door and open it, with its key if it is locked.
  code: |
    doors = locate(get_args())
    nearest = route(doors)
    open_at(nearest[0] if nearest else reach(doors))
    answer()
- name: open_at
  parameters: place
  code: |
    door = get_args()
    colour, _, state = door[2].split("-")
    if state == "locked" and f"carrying: {colour}-key" not in get_obs():
        pick_up(f"{colour} key")
    reach([door])
    for _ in range(2 if state == "open" else 1):
        act("toggle")
    answer()
- name: reach
  parameters: places
  code: |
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
- name: locate
  parameters: thing, side=None
  code: |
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
- name: route
  parameters: places
  code: |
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
