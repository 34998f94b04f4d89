version: 2
id: webshop-first-hit
domain: webshop.first-hit
author: model-written
skills:
- name: main
  description: Search for the whole instruction, and buy the first hit with no options.
  code: |
    instruction = get_obs().partition("Instruction:\n")[2].removesuffix("\n[Search]")
    buy(search_shop(instruction)[0], [])
