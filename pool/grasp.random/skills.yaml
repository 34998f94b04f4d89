version: 2
id: grasp-random
domain: grasp.random
author: model-written
skills:
- name: main
  description: Make six random moves and take after each, then undo them and drop.
  code: |
    import random
    pairs = [("UP", "DOWN"), ("LEFT", "RIGHT"), ("UPLEFT", "DOWNRIGHT"), ("UPRIGHT", "DOWNLEFT")]
    pairs = pairs[: read_state()["moves"] // 2]
    walk = [random.sample(random.choice(pairs), 2) for _ in range(6)]
    for move, _ in walk:
        act(move)
        act("TAKE")
    for _, undo in reversed(walk):
        act(undo)
    act("DROP")
    answer()
