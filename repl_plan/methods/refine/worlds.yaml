# What the model is told of each world, and how an observation becomes the arguments of `solve`.
grasp:
  rules: |
    An agent on an 11 x 11 grid gathers energy and brings it to its start cell.

    def solve(grid, start_pos, carry_limit, cost_per_step, is_diagonals_allowed, max_actions) returns a list of actions.

    grid[row][column] is "E" (one unit of energy), "O" (an obstacle), "A" (the agent) or "" (empty). start_pos is (row, column).
    "UP" is row - 1, "DOWN" row + 1, "LEFT" column - 1 and "RIGHT" column + 1. "TAKE" lifts the energy of the agent's cell. "DROP" leaves all that it carries on its cell.
    Only the first max_actions actions count. The score is the energy that lies on the start cell at the end.
  stages:
  - If is_diagonals_allowed, there are also "UPLEFT", "UPRIGHT", "DOWNLEFT" and "DOWNRIGHT".
  - The agent carries at most carry_limit units.
  - Every action lowers the score by cost_per_step, so it may pay to stop early.
  - A move into an obstacle does nothing, and still counts as an action.
  routine: |
    repeat:
        find the nearest energy by breadth-first search
        if too few actions are left to go there, TAKE, retrace the whole path and DROP: stop
        go there and TAKE
    retrace the path to the start, and DROP
  reader: |
    def arguments(observation):
        head, _, grid = observation.partition("grid:\n")
        facts = dict(line.split(": ", 1) for line in head.splitlines())
        row, column = map(int, facts["start"].strip("()").split(","))
        cells = [[{".": "", "#": "O"}.get(mark, "E") for mark in line.split()] for line in grid.splitlines()]
        cells[row][column] = "A"
        return {
            "grid": cells,
            "start_pos": (row, column),
            "carry_limit": int(facts["carry limit"]),
            "cost_per_step": float(facts["step cost"]),
            "is_diagonals_allowed": facts["moves"] == "8",
            "max_actions": int(facts["actions left"]),
        }
minigrid:
  rules: |
    An agent on a grid has a mission such as: {mission}.

    def solve(grid, start_direction) returns a list of actions.

    grid[y][x] is "wall", "door", "key", "box", "ball", "goal", "lava", "agent" or "" (empty). start_direction is "east" (x + 1), "south" (y + 1), "west" or "north".
    "left" and "right" turn the agent by a quarter. "forward" moves it one cell, if that is empty, the goal or an open door.
    The score is 0 if the mission fails, and else is nearer to 1 the fewer actions it took.
  stages:
  - '"pickup" takes the thing in front of the agent, and "toggle" opens a door in front, if the agent holds the key.'
  - The agent holds one thing at most. "drop" puts it on an empty cell in front.
  routine: |
    to face a thing:
        search breadth-first over (x, y, direction), with left, right and forward, until the thing is in front
    face the key, and pickup
    face the door, and toggle
    face what the mission names, and step on it or pick it up
  reader: |
    def arguments(observation):
        head, _, grid = observation.partition("grid:\n")
        facts = dict(line.split(": ", 1) for line in head.splitlines())
        words = {"#": "wall", ".": "", "@": "agent"}
        cells = [[words.get(name, (name.split("-") * 2)[1]) for name in line.split()] for line in grid.splitlines()]
        return {"grid": cells, "start_direction": facts["facing"]}
