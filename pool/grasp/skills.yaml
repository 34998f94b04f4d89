version: 2
id: grasp-skills
domain: grasp
author: model-written
skills:
- name: read_state
  parameters: ''
  description: The observation as a dict, with start, moves, carry_limit, step_cost, actions_left and grid (its rows).
  code: |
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
- name: best_plan
  parameters: state
  description: Search for the list of actions with the best score, from the start cell.
  code: |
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
