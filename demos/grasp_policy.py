"""A weak GRASP policy, for `repl-plan refine grasp --start demos/grasp_policy.py`."""


def solve(grid, start_pos, carry_limit, cost_per_step, is_diagonals_allowed, max_actions):
    row, column = start_pos
    if column < 10 and grid[row][column + 1] == "E":
        return ["RIGHT", "TAKE", "LEFT", "DROP"]
    return []
