version: 2
id: grasp-greedy
domain: grasp.greedy
author: model-written
skills:
- name: main
  description: Take the nearest energy while there is time to retrace the path. It ignores the carry limit and the cost.
  code: |
    state = read_state()
    cells = {(r, c): mark for r, row in enumerate(state["grid"]) for c, mark in enumerate(row) if mark != "#"}
    names = {(-1, 0): "UP", (1, 0): "DOWN", (0, -1): "LEFT", (0, 1): "RIGHT"}
    names |= {(-1, -1): "UPLEFT", (-1, 1): "UPRIGHT", (1, -1): "DOWNLEFT", (1, 1): "DOWNRIGHT"}

    def nearest_energy(origin):
        paths, queue = {origin: []}, [origin]
        for row, column in queue:
            if cells[row, column] != ".":
                return (row, column), paths[row, column]
            for down, right in list(names)[: state["moves"]]:
                if (cell := (row + down, column + right)) in cells and cell not in paths:
                    paths[cell] = [*paths[row, column], (down, right)]
                    queue.append(cell)
        return None, []

    at, plan, trail = state["start"], [], []
    while True:
        at, path = nearest_energy(at)
        if at is None or len(plan) + len(trail) + 2 * len(path) + 2 > state["actions_left"]:
            break
        plan += [*map(names.get, path), "TAKE"]
        trail += path
        cells[at] = "."
    for action in [*plan, *(names[-down, -right] for down, right in reversed(trail)), "DROP"]:
        act(action)
    answer()
