version: 2
id: put-remotecontrol
domain: alfworld
author: model-written
verified: true
seed: 197
observation: You are in the middle of a room. Looking quickly around you, you see a armchair 1, a diningtable 1, a drawer 1, a garbagecan 1, a ottoman 1, a shelf 8, a shelf 7, a shelf 6, a shelf 5, a shelf 4, a shelf 3, a shelf 2, a shelf 1, a sidetable 1, a sofa 1, and a tvstand 1.
calls:
- repl: main
  description: put a remotecontrol in ottoman.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("remotecontrol", room)
      put(item, "ottoman")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''remotecontrol'', ''You are in the middle of a room. Looking quickly around you, you see a armchair 1, a diningtable 1, a drawer 1, a garbagecan 1, a ottoman 1, a shelf 8, a shelf 7, a shelf 6, a shelf 5, a shelf 4, a shelf 3, a shelf 2, a shelf 1, a sidetable 1, a sofa 1, and a tvstand 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 6. On the tvstand 1, you see a remotecontrol 2, a statue 3, a statue 2, a television 1, and a vase 1.
      You pick up the remotecontrol 2 from the tvstand 1.
    actions:
    - number: 1
      action: go to tvstand 1
      observation: You arrive at loc 6. On the tvstand 1, you see a remotecontrol 2, a statue 3, a statue 2, a television 1, and a vase 1.
    - number: 2
      action: take remotecontrol 2 from tvstand 1
      observation: You pick up the remotecontrol 2 from the tvstand 1.
  answer: remotecontrol 2
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''remotecontrol'''
  cells:
  - code: answer(["coffeetable", "desk", "tvstand"])
  answer:
  - coffeetable
  - desk
  - tvstand
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''remotecontrol 2'', ''ottoman'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 14. On the ottoman 1, you see nothing.
      You put the remotecontrol 2 in/on the ottoman 1.
    actions:
    - number: 3
      action: go to ottoman 1
      observation: You arrive at loc 14. On the ottoman 1, you see nothing.
    - number: 4
      action: put remotecontrol 2 in/on ottoman 1
      observation: You put the remotecontrol 2 in/on the ottoman 1.
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: put-peppershaker
domain: alfworld
author: model-written
verified: true
seed: 194
observation: You are in the middle of a room. Looking quickly around you, you see a cabinet 12, a cabinet 11, a cabinet 10, a cabinet 9, a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 2, a countertop 1, a diningtable 1, a drawer 3, a drawer 2, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.
calls:
- repl: main
  description: put some peppershaker on countertop.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("peppershaker", room)
      put(item, "countertop")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''peppershaker'', ''You are in the middle of a room. Looking quickly around you, you see a cabinet 12, a cabinet 11, a cabinet 10, a cabinet 9, a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 2, a countertop 1, a diningtable 1, a drawer 3, a drawer 2, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 5. On the countertop 2, you see a butterknife 1, a fork 1, a pan 1, a potato 1, a saltshaker 3, and a winebottle 1.
      You arrive at loc 12. On the countertop 1, you see a dishsponge 2, a knife 1, a pan 2, a saltshaker 2, and a soapbottle 1.
      You arrive at loc 30. On the diningtable 1, you see a bread 1, a fork 2, a ladle 3, a ladle 2, a lettuce 2, a lettuce 1, a peppershaker 4, a soapbottle 3, a soapbottle 2, a spatula 3, a spatula 2, and a winebottle 2.
      You pick up the peppershaker 4 from the diningtable 1.
    actions:
    - number: 1
      action: go to countertop 2
      observation: You arrive at loc 5. On the countertop 2, you see a butterknife 1, a fork 1, a pan 1, a potato 1, a saltshaker 3, and a winebottle 1.
    - number: 2
      action: go to countertop 1
      observation: You arrive at loc 12. On the countertop 1, you see a dishsponge 2, a knife 1, a pan 2, a saltshaker 2, and a soapbottle 1.
    - number: 3
      action: go to diningtable 1
      observation: You arrive at loc 30. On the diningtable 1, you see a bread 1, a fork 2, a ladle 3, a ladle 2, a lettuce 2, a lettuce 1, a peppershaker 4, a soapbottle 3, a soapbottle 2, a spatula 3, a spatula 2, and a winebottle 2.
    - number: 4
      action: take peppershaker 4 from diningtable 1
      observation: You pick up the peppershaker 4 from the diningtable 1.
  answer: peppershaker 4
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''peppershaker'''
  cells:
  - code: answer(["sidetable", "diningtable", "countertop"])
  answer:
  - sidetable
  - diningtable
  - countertop
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''peppershaker 4'', ''countertop'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 12. On the countertop 1, you see a dishsponge 2, a knife 1, a pan 2, a saltshaker 2, and a soapbottle 1.
      You put the peppershaker 4 in/on the countertop 1.
    actions:
    - number: 5
      action: go to countertop 1
      observation: You arrive at loc 12. On the countertop 1, you see a dishsponge 2, a knife 1, a pan 2, a saltshaker 2, and a soapbottle 1.
    - number: 6
      action: put peppershaker 4 in/on countertop 1
      observation: You put the peppershaker 4 in/on the countertop 1.
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: look-creditcard
domain: alfworld
author: model-written
verified: true
seed: 198
observation: You are in the middle of a room. Looking quickly around you, you see a bed 1, a desk 1, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a dresser 1, and a garbagecan 1.
calls:
- repl: main
  description: look at creditcard under the desklamp.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("creditcard", room)
      turn_on("desklamp", room)
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''creditcard'', ''You are in the middle of a room. Looking quickly around you, you see a bed 1, a desk 1, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a dresser 1, and a garbagecan 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 4. On the dresser 1, you see a book 1, a creditcard 2, a creditcard 1, and a keychain 1.
      You pick up the creditcard 2 from the dresser 1.
    actions:
    - number: 1
      action: go to dresser 1
      observation: You arrive at loc 4. On the dresser 1, you see a book 1, a creditcard 2, a creditcard 1, and a keychain 1.
    - number: 2
      action: take creditcard 2 from dresser 1
      observation: You pick up the creditcard 2 from the dresser 1.
  answer: creditcard 2
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''creditcard'''
  cells:
  - code: answer(["coffeetable", "countertop", "dresser"])
  answer:
  - coffeetable
  - countertop
  - dresser
- repl: main/turn_on
  description: Find a lamp of that kind and turn it on.
  arguments: '''desklamp'', ''You are in the middle of a room. Looking quickly around you, you see a bed 1, a desk 1, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a dresser 1, and a garbagecan 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          found = re.findall(rf"a ({kind} \d+)", act(f"go to {place}"))
          if found:
              answer(act(f"use {found[0]}"))
      fail(f"no {kind} found")
    output: |
      You arrive at loc 15. On the desk 1, you see a alarmclock 2, a alarmclock 1, a book 2, a cd 1, a cellphone 1, a desklamp 1, a laptop 1, and a pen 1.
      You turn on the desklamp 1.
    actions:
    - number: 3
      action: go to desk 1
      observation: You arrive at loc 15. On the desk 1, you see a alarmclock 2, a alarmclock 1, a book 2, a cd 1, a cellphone 1, a desklamp 1, a laptop 1, and a pen 1.
    - number: 4
      action: use desklamp 1
      observation: You turn on the desklamp 1.
      reward: 1.0
      terminated: true
      success: true
- repl: main/turn_on/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''desklamp'''
  cells:
  - code: answer(["sidetable", "desk", "dresser"])
  answer:
  - sidetable
  - desk
  - dresser
---
version: 2
id: look-mug
domain: alfworld
author: model-written
verified: true
seed: 151
observation: You are in the middle of a room. Looking quickly around you, you see a bed 2, a bed 1, a desk 1, a drawer 11, a drawer 10, a drawer 9, a drawer 8, a drawer 7, a drawer 6, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a dresser 1, a garbagecan 1, a safe 1, a sidetable 2, and a sidetable 1.
calls:
- repl: main
  description: examine the mug with the desklamp.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("mug", room)
      turn_on("desklamp", room)
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''mug'', ''You are in the middle of a room. Looking quickly around you, you see a bed 2, a bed 1, a desk 1, a drawer 11, a drawer 10, a drawer 9, a drawer 8, a drawer 7, a drawer 6, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a dresser 1, a garbagecan 1, a safe 1, a sidetable 2, and a sidetable 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 14. On the desk 1, you see a alarmclock 1, a bowl 2, a bowl 1, a cd 2, a desklamp 1, a mug 3, a mug 1, a pen 1, and a pencil 2.
      You pick up the mug 3 from the desk 1.
    actions:
    - number: 1
      action: go to desk 1
      observation: You arrive at loc 14. On the desk 1, you see a alarmclock 1, a bowl 2, a bowl 1, a cd 2, a desklamp 1, a mug 3, a mug 1, a pen 1, and a pencil 2.
    - number: 2
      action: take mug 3 from desk 1
      observation: You pick up the mug 3 from the desk 1.
  answer: mug 3
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''mug'''
  cells:
  - code: answer(["desk", "sidetable", "coffeemachine"])
  answer:
  - desk
  - sidetable
  - coffeemachine
- repl: main/turn_on
  description: Find a lamp of that kind and turn it on.
  arguments: '''desklamp'', ''You are in the middle of a room. Looking quickly around you, you see a bed 2, a bed 1, a desk 1, a drawer 11, a drawer 10, a drawer 9, a drawer 8, a drawer 7, a drawer 6, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a dresser 1, a garbagecan 1, a safe 1, a sidetable 2, and a sidetable 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          found = re.findall(rf"a ({kind} \d+)", act(f"go to {place}"))
          if found:
              answer(act(f"use {found[0]}"))
      fail(f"no {kind} found")
    output: |
      Nothing happens.
      You arrive at loc 13. On the dresser 1, you see a book 1, a cd 1, and a mug 2.
      You arrive at loc 1. On the sidetable 2, you see a desklamp 2, and a mug 4.
      You turn on the desklamp 2.
    actions:
    - number: 3
      action: go to desk 1
      observation: Nothing happens.
    - number: 4
      action: go to dresser 1
      observation: You arrive at loc 13. On the dresser 1, you see a book 1, a cd 1, and a mug 2.
    - number: 5
      action: go to sidetable 2
      observation: You arrive at loc 1. On the sidetable 2, you see a desklamp 2, and a mug 4.
    - number: 6
      action: use desklamp 2
      observation: You turn on the desklamp 2.
      reward: 1.0
      terminated: true
      success: true
- repl: main/turn_on/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''desklamp'''
  cells:
  - code: answer(["sidetable", "desk", "dresser"])
  answer:
  - sidetable
  - desk
  - dresser
---
version: 2
id: clean-pan
domain: alfworld
author: model-written
verified: true
seed: 159
observation: You are in the middle of a room. Looking quickly around you, you see a cabinet 13, a cabinet 12, a cabinet 11, a cabinet 10, a cabinet 9, a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 1, a diningtable 1, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a shelf 3, a shelf 2, a shelf 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.
calls:
- repl: main
  description: put a clean pan in stoveburner.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("pan", room)
      clean(item)
      put(item, "stoveburner")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''pan'', ''You are in the middle of a room. Looking quickly around you, you see a cabinet 13, a cabinet 12, a cabinet 11, a cabinet 10, a cabinet 9, a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 1, a diningtable 1, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a shelf 3, a shelf 2, a shelf 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 27. On the countertop 1, you see a bowl 1, a butterknife 1, a dishsponge 1, a knife 1, a mug 1, a spatula 1, and a spoon 1.
      You arrive at loc 2. On the diningtable 1, you see a apple 2, a bread 2, a bread 1, a butterknife 2, a fork 2, a fork 1, a ladle 1, a lettuce 2, a lettuce 1, a peppershaker 1, a plate 3, a potato 1, a saltshaker 1, a soapbottle 1, and a winebottle 1.
      You arrive at loc 23. On the stoveburner 4, you see nothing.
      You arrive at loc 20. On the stoveburner 3, you see a pot 1.
      You arrive at loc 23. On the stoveburner 2, you see a pan 1.
      You pick up the pan 1 from the stoveburner 2.
    actions:
    - number: 1
      action: go to countertop 1
      observation: You arrive at loc 27. On the countertop 1, you see a bowl 1, a butterknife 1, a dishsponge 1, a knife 1, a mug 1, a spatula 1, and a spoon 1.
    - number: 2
      action: go to diningtable 1
      observation: You arrive at loc 2. On the diningtable 1, you see a apple 2, a bread 2, a bread 1, a butterknife 2, a fork 2, a fork 1, a ladle 1, a lettuce 2, a lettuce 1, a peppershaker 1, a plate 3, a potato 1, a saltshaker 1, a soapbottle 1, and a winebottle 1.
    - number: 3
      action: go to stoveburner 4
      observation: You arrive at loc 23. On the stoveburner 4, you see nothing.
    - number: 4
      action: go to stoveburner 3
      observation: You arrive at loc 20. On the stoveburner 3, you see a pot 1.
    - number: 5
      action: go to stoveburner 2
      observation: You arrive at loc 23. On the stoveburner 2, you see a pan 1.
    - number: 6
      action: take pan 1 from stoveburner 2
      observation: You pick up the pan 1 from the stoveburner 2.
  answer: pan 1
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''pan'''
  cells:
  - code: answer(["stoveburner", "countertop", "diningtable"])
  answer:
  - stoveburner
  - countertop
  - diningtable
- repl: main/clean
  description: Clean the held item.
  arguments: '''pan 1'''
  cells:
  - code: |-
      item = get_args()
      act("go to sinkbasin 1")
      answer(act(f"clean {item} with sinkbasin 1"))
    output: |
      You arrive at loc 10. On the sinkbasin 1, you see nothing.
      You clean the pan 1 using the sinkbasin 1.
    actions:
    - number: 7
      action: go to sinkbasin 1
      observation: You arrive at loc 10. On the sinkbasin 1, you see nothing.
    - number: 8
      action: clean pan 1 with sinkbasin 1
      observation: You clean the pan 1 using the sinkbasin 1.
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: clean-soapbar
domain: alfworld
author: model-written
verified: true
seed: 172
observation: You are in the middle of a room. Looking quickly around you, you see a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a countertop 1, a garbagecan 1, a handtowelholder 1, a sinkbasin 2, a sinkbasin 1, a toilet 1, a toiletpaperhanger 1, and a towelholder 1.
calls:
- repl: main
  description: clean some soapbar and put it in toilet.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("soapbar", room)
      clean(item)
      put(item, "toilet")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''soapbar'', ''You are in the middle of a room. Looking quickly around you, you see a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a countertop 1, a garbagecan 1, a handtowelholder 1, a sinkbasin 2, a sinkbasin 1, a toilet 1, a toiletpaperhanger 1, and a towelholder 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 8. On the countertop 1, you see a handtowel 1, a soapbottle 2, a soapbottle 1, and a spraybottle 2.
      You arrive at loc 6. On the toilet 1, you see a candle 2, a candle 1, a soapbar 1, and a spraybottle 1.
      You pick up the soapbar 1 from the toilet 1.
    actions:
    - number: 1
      action: go to countertop 1
      observation: You arrive at loc 8. On the countertop 1, you see a handtowel 1, a soapbottle 2, a soapbottle 1, and a spraybottle 2.
    - number: 2
      action: go to toilet 1
      observation: You arrive at loc 6. On the toilet 1, you see a candle 2, a candle 1, a soapbar 1, and a spraybottle 1.
    - number: 3
      action: take soapbar 1 from toilet 1
      observation: You pick up the soapbar 1 from the toilet 1.
  answer: soapbar 1
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''soapbar'''
  cells:
  - code: answer(["countertop", "toilet", "shelf"])
  answer:
  - countertop
  - toilet
  - shelf
- repl: main/clean
  description: Clean the held item.
  arguments: '''soapbar 1'''
  cells:
  - code: |-
      item = get_args()
      act("go to sinkbasin 1")
      answer(act(f"clean {item} with sinkbasin 1"))
    output: |
      You arrive at loc 1. On the sinkbasin 1, you see nothing.
      You clean the soapbar 1 using the sinkbasin 1.
    actions:
    - number: 4
      action: go to sinkbasin 1
      observation: You arrive at loc 1. On the sinkbasin 1, you see nothing.
    - number: 5
      action: clean soapbar 1 with sinkbasin 1
      observation: You clean the soapbar 1 using the sinkbasin 1.
  answer: You clean the soapbar 1 using the sinkbasin 1.
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''soapbar 1'', ''toilet'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 6. On the toilet 1, you see a candle 2, a candle 1, and a spraybottle 1.
      You put the soapbar 1 in/on the toilet 1.
    actions:
    - number: 6
      action: go to toilet 1
      observation: You arrive at loc 6. On the toilet 1, you see a candle 2, a candle 1, and a spraybottle 1.
    - number: 7
      action: put soapbar 1 in/on toilet 1
      observation: You put the soapbar 1 in/on the toilet 1.
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: heat-tomato
domain: alfworld
author: model-written
verified: true
seed: 195
observation: You are in the middle of a room. Looking quickly around you, you see a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 2, a countertop 1, a fridge 1, a garbagecan 1, a microwave 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.
calls:
- repl: main
  description: put a hot tomato in fridge.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("tomato", room)
      heat(item)
      put(item, "fridge")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''tomato'', ''You are in the middle of a room. Looking quickly around you, you see a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 2, a countertop 1, a fridge 1, a garbagecan 1, a microwave 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 21. On the countertop 2, you see a apple 1, a bread 1, a dishsponge 1, a lettuce 1, a saltshaker 2, and a tomato 2.
      You pick up the tomato 2 from the countertop 2.
    actions:
    - number: 1
      action: go to countertop 2
      observation: You arrive at loc 21. On the countertop 2, you see a apple 1, a bread 1, a dishsponge 1, a lettuce 1, a saltshaker 2, and a tomato 2.
    - number: 2
      action: take tomato 2 from countertop 2
      observation: You pick up the tomato 2 from the countertop 2.
  answer: tomato 2
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''tomato'''
  cells:
  - code: answer(["diningtable", "countertop", "fridge"])
  answer:
  - diningtable
  - countertop
  - fridge
- repl: main/heat
  description: Heat the held item.
  arguments: '''tomato 2'''
  cells:
  - code: |-
      item = get_args()
      act("go to microwave 1")
      answer(act(f"heat {item} with microwave 1"))
    output: |
      You arrive at loc 10. The microwave 1 is closed.
      You heat the tomato 2 using the microwave 1.
    actions:
    - number: 3
      action: go to microwave 1
      observation: You arrive at loc 10. The microwave 1 is closed.
    - number: 4
      action: heat tomato 2 with microwave 1
      observation: You heat the tomato 2 using the microwave 1.
  answer: You heat the tomato 2 using the microwave 1.
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''tomato 2'', ''fridge'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 1. The fridge 1 is closed.
      You open the fridge 1. The fridge 1 is open. In it, you see a bowl 2, a bread 2, a cup 2, a egg 1, a plate 3, a potato 3, and a potato 2.
      You put the tomato 2 in/on the fridge 1.
    actions:
    - number: 5
      action: go to fridge 1
      observation: You arrive at loc 1. The fridge 1 is closed.
    - number: 6
      action: open fridge 1
      observation: You open the fridge 1. The fridge 1 is open. In it, you see a bowl 2, a bread 2, a cup 2, a egg 1, a plate 3, a potato 3, and a potato 2.
    - number: 7
      action: put tomato 2 in/on fridge 1
      observation: You put the tomato 2 in/on the fridge 1.
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: heat-cup
domain: alfworld
author: model-written
verified: true
seed: 84
observation: You are in the middle of a room. Looking quickly around you, you see a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 1, a drawer 8, a drawer 7, a drawer 6, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a sidetable 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.
calls:
- repl: main
  description: heat some cup and put it in sidetable.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("cup", room)
      heat(item)
      put(item, "sidetable")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''cup'', ''You are in the middle of a room. Looking quickly around you, you see a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 1, a drawer 8, a drawer 7, a drawer 6, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a sidetable 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 7. On the countertop 1, you see a bread 3, a bread 2, a bread 1, a fork 3, a fork 2, a fork 1, a houseplant 1, a kettle 1, a knife 2, a knife 1, a lettuce 1, a saltshaker 2, a soapbottle 3, a soapbottle 1, a spoon 2, a tomato 1, and a winebottle 1.
      You arrive at loc 26. The fridge 1 is closed.
      You open the fridge 1. The fridge 1 is open. In it, you see a apple 1, a cup 1, and a egg 1.
      You pick up the cup 1 from the fridge 1.
    actions:
    - number: 1
      action: go to countertop 1
      observation: You arrive at loc 7. On the countertop 1, you see a bread 3, a bread 2, a bread 1, a fork 3, a fork 2, a fork 1, a houseplant 1, a kettle 1, a knife 2, a knife 1, a lettuce 1, a saltshaker 2, a soapbottle 3, a soapbottle 1, a spoon 2, a tomato 1, and a winebottle 1.
    - number: 2
      action: go to fridge 1
      observation: You arrive at loc 26. The fridge 1 is closed.
    - number: 3
      action: open fridge 1
      observation: You open the fridge 1. The fridge 1 is open. In it, you see a apple 1, a cup 1, and a egg 1.
    - number: 4
      action: take cup 1 from fridge 1
      observation: You pick up the cup 1 from the fridge 1.
  answer: cup 1
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''cup'''
  cells:
  - code: answer(["diningtable", "fridge", "countertop"])
  answer:
  - diningtable
  - fridge
  - countertop
- repl: main/heat
  description: Heat the held item.
  arguments: '''cup 1'''
  cells:
  - code: |-
      item = get_args()
      act("go to microwave 1")
      answer(act(f"heat {item} with microwave 1"))
    output: |
      You arrive at loc 23. The microwave 1 is closed.
      You heat the cup 1 using the microwave 1.
    actions:
    - number: 5
      action: go to microwave 1
      observation: You arrive at loc 23. The microwave 1 is closed.
    - number: 6
      action: heat cup 1 with microwave 1
      observation: You heat the cup 1 using the microwave 1.
  answer: You heat the cup 1 using the microwave 1.
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''cup 1'', ''sidetable'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 22. On the sidetable 1, you see a papertowelroll 1, a peppershaker 1, and a saltshaker 1.
      You put the cup 1 in/on the sidetable 1.
    actions:
    - number: 7
      action: go to sidetable 1
      observation: You arrive at loc 22. On the sidetable 1, you see a papertowelroll 1, a peppershaker 1, and a saltshaker 1.
    - number: 8
      action: put cup 1 in/on sidetable 1
      observation: You put the cup 1 in/on the sidetable 1.
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: cool-plate
domain: alfworld
author: model-written
verified: true
seed: 147
observation: You are in the middle of a room. Looking quickly around you, you see a cabinet 10, a cabinet 9, a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 1, a diningtable 1, a drawer 2, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.
calls:
- repl: main
  description: put a cool plate in diningtable.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("plate", room)
      cool(item)
      put(item, "diningtable")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''plate'', ''You are in the middle of a room. Looking quickly around you, you see a cabinet 10, a cabinet 9, a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 1, a diningtable 1, a drawer 2, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 23. On the countertop 1, you see a apple 3, a apple 2, a bread 1, a knife 3, and a spoon 2.
      You arrive at loc 9. On the diningtable 1, you see a apple 1, a bowl 1, a butterknife 1, a fork 3, a fork 2, a fork 1, a glassbottle 1, a knife 2, a knife 1, a mug 1, a pen 1, a pencil 1, a plate 1, a pot 1, a potato 1, a saltshaker 1, a soapbottle 1, a spatula 2, a spatula 1, a spoon 1, and a tomato 1.
      You pick up the plate 1 from the diningtable 1.
    actions:
    - number: 1
      action: go to countertop 1
      observation: You arrive at loc 23. On the countertop 1, you see a apple 3, a apple 2, a bread 1, a knife 3, and a spoon 2.
    - number: 2
      action: go to diningtable 1
      observation: You arrive at loc 9. On the diningtable 1, you see a apple 1, a bowl 1, a butterknife 1, a fork 3, a fork 2, a fork 1, a glassbottle 1, a knife 2, a knife 1, a mug 1, a pen 1, a pencil 1, a plate 1, a pot 1, a potato 1, a saltshaker 1, a soapbottle 1, a spatula 2, a spatula 1, a spoon 1, and a tomato 1.
    - number: 3
      action: take plate 1 from diningtable 1
      observation: You pick up the plate 1 from the diningtable 1.
  answer: plate 1
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''plate'''
  cells:
  - code: answer(["diningtable", "countertop", "coffeetable"])
  answer:
  - diningtable
  - countertop
  - coffeetable
- repl: main/cool
  description: Cool the held item.
  arguments: '''plate 1'''
  cells:
  - code: |-
      item = get_args()
      act("go to fridge 1")
      answer(act(f"cool {item} with fridge 1"))
    output: |
      You arrive at loc 10. The fridge 1 is closed.
      You cool the plate 1 using the fridge 1.
    actions:
    - number: 4
      action: go to fridge 1
      observation: You arrive at loc 10. The fridge 1 is closed.
    - number: 5
      action: cool plate 1 with fridge 1
      observation: You cool the plate 1 using the fridge 1.
  answer: You cool the plate 1 using the fridge 1.
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''plate 1'', ''diningtable'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 9. On the diningtable 1, you see a apple 1, a bowl 1, a butterknife 1, a fork 3, a fork 2, a fork 1, a glassbottle 1, a knife 2, a knife 1, a mug 1, a pen 1, a pencil 1, a pot 1, a potato 1, a saltshaker 1, a soapbottle 1, a spatula 2, a spatula 1, a spoon 1, and a tomato 1.
      You put the plate 1 in/on the diningtable 1.
    actions:
    - number: 6
      action: go to diningtable 1
      observation: You arrive at loc 9. On the diningtable 1, you see a apple 1, a bowl 1, a butterknife 1, a fork 3, a fork 2, a fork 1, a glassbottle 1, a knife 2, a knife 1, a mug 1, a pen 1, a pencil 1, a pot 1, a potato 1, a saltshaker 1, a soapbottle 1, a spatula 2, a spatula 1, a spoon 1, and a tomato 1.
    - number: 7
      action: put plate 1 in/on diningtable 1
      observation: You put the plate 1 in/on the diningtable 1.
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: cool-pot
domain: alfworld
author: model-written
verified: true
seed: 187
observation: You are in the middle of a room. Looking quickly around you, you see a cabinet 20, a cabinet 19, a cabinet 18, a cabinet 17, a cabinet 16, a cabinet 15, a cabinet 14, a cabinet 13, a cabinet 12, a cabinet 11, a cabinet 10, a cabinet 9, a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 3, a countertop 2, a countertop 1, a drawer 3, a drawer 2, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a shelf 3, a shelf 2, a shelf 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.
calls:
- repl: main
  description: cool some pot and put it in countertop.
  cells:
  - code: |-
      room = get_obs()
      item = find_and_take("pot", room)
      cool(item)
      put(item, "countertop")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''pot'', ''You are in the middle of a room. Looking quickly around you, you see a cabinet 20, a cabinet 19, a cabinet 18, a cabinet 17, a cabinet 16, a cabinet 15, a cabinet 14, a cabinet 13, a cabinet 12, a cabinet 11, a cabinet 10, a cabinet 9, a cabinet 8, a cabinet 7, a cabinet 6, a cabinet 5, a cabinet 4, a cabinet 3, a cabinet 2, a cabinet 1, a coffeemachine 1, a countertop 3, a countertop 2, a countertop 1, a drawer 3, a drawer 2, a drawer 1, a fridge 1, a garbagecan 1, a microwave 1, a shelf 3, a shelf 2, a shelf 1, a sinkbasin 1, a stoveburner 4, a stoveburner 3, a stoveburner 2, a stoveburner 1, and a toaster 1.'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 32. On the countertop 3, you see a butterknife 1, a houseplant 1, a kettle 2, a knife 1, a ladle 2, a papertowelroll 1, a plate 2, a spoon 3, a statue 3, and a vase 3.
      You arrive at loc 12. On the countertop 2, you see a bread 1, a saltshaker 1, a spatula 2, a spatula 1, and a statue 2.
      You arrive at loc 21. On the countertop 1, you see a apple 2, a apple 1, a fork 1, a kettle 3, a knife 2, a ladle 1, a lettuce 2, a mug 2, and a pan 1.
      You arrive at loc 10. On the stoveburner 4, you see a pot 3, and a pot 1.
      You pick up the pot 3 from the stoveburner 4.
    actions:
    - number: 1
      action: go to countertop 3
      observation: You arrive at loc 32. On the countertop 3, you see a butterknife 1, a houseplant 1, a kettle 2, a knife 1, a ladle 2, a papertowelroll 1, a plate 2, a spoon 3, a statue 3, and a vase 3.
    - number: 2
      action: go to countertop 2
      observation: You arrive at loc 12. On the countertop 2, you see a bread 1, a saltshaker 1, a spatula 2, a spatula 1, and a statue 2.
    - number: 3
      action: go to countertop 1
      observation: You arrive at loc 21. On the countertop 1, you see a apple 2, a apple 1, a fork 1, a kettle 3, a knife 2, a ladle 1, a lettuce 2, a mug 2, and a pan 1.
    - number: 4
      action: go to stoveburner 4
      observation: You arrive at loc 10. On the stoveburner 4, you see a pot 3, and a pot 1.
    - number: 5
      action: take pot 3 from stoveburner 4
      observation: You pick up the pot 3 from the stoveburner 4.
  answer: pot 3
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''pot'''
  cells:
  - code: answer(["stoveburner", "diningtable", "countertop"])
  answer:
  - stoveburner
  - diningtable
  - countertop
- repl: main/cool
  description: Cool the held item.
  arguments: '''pot 3'''
  cells:
  - code: |-
      item = get_args()
      act("go to fridge 1")
      answer(act(f"cool {item} with fridge 1"))
    output: |
      You arrive at loc 25. The fridge 1 is closed.
      You cool the pot 3 using the fridge 1.
    actions:
    - number: 6
      action: go to fridge 1
      observation: You arrive at loc 25. The fridge 1 is closed.
    - number: 7
      action: cool pot 3 with fridge 1
      observation: You cool the pot 3 using the fridge 1.
  answer: You cool the pot 3 using the fridge 1.
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''pot 3'', ''countertop'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 21. On the countertop 1, you see a apple 2, a apple 1, a fork 1, a kettle 3, a knife 2, a ladle 1, a lettuce 2, a mug 2, and a pan 1.
      You put the pot 3 in/on the countertop 1.
    actions:
    - number: 8
      action: go to countertop 1
      observation: You arrive at loc 21. On the countertop 1, you see a apple 2, a apple 1, a fork 1, a kettle 3, a knife 2, a ladle 1, a lettuce 2, a mug 2, and a pan 1.
    - number: 9
      action: put pot 3 in/on countertop 1
      observation: You put the pot 3 in/on the countertop 1.
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: two-newspaper
domain: alfworld
author: model-written
verified: true
seed: 175
observation: You are in the middle of a room. Looking quickly around you, you see a armchair 1, a coffeetable 1, a garbagecan 1, a shelf 2, a shelf 1, a sidetable 1, a sofa 2, and a sofa 1.
calls:
- repl: main
  description: put two newspaper in armchair.
  cells:
  - code: |-
      room = get_obs()
      item = None
      for _ in range(2):
          item = find_and_take("newspaper", room, item)
          put(item, "armchair")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''newspaper'', ''You are in the middle of a room. Looking quickly around you, you see a armchair 1, a coffeetable 1, a garbagecan 1, a shelf 2, a shelf 1, a sidetable 1, a sofa 2, and a sofa 1.'', None'
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 4. On the coffeetable 1, you see a box 2, a creditcard 1, a houseplant 1, a newspaper 1, a plate 1, a statue 1, and a wateringcan 1.
      You pick up the newspaper 1 from the coffeetable 1.
    actions:
    - number: 1
      action: go to coffeetable 1
      observation: You arrive at loc 4. On the coffeetable 1, you see a box 2, a creditcard 1, a houseplant 1, a newspaper 1, a plate 1, a statue 1, and a wateringcan 1.
    - number: 2
      action: take newspaper 1 from coffeetable 1
      observation: You pick up the newspaper 1 from the coffeetable 1.
  answer: newspaper 1
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''newspaper'''
  cells:
  - code: answer(["diningtable", "sofa", "coffeetable"])
  answer:
  - diningtable
  - sofa
  - coffeetable
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''newspaper 1'', ''armchair'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 15. On the armchair 1, you see a laptop 2.
      You put the newspaper 1 in/on the armchair 1.
    actions:
    - number: 3
      action: go to armchair 1
      observation: You arrive at loc 15. On the armchair 1, you see a laptop 2.
    - number: 4
      action: put newspaper 1 in/on armchair 1
      observation: You put the newspaper 1 in/on the armchair 1.
  answer: You put the newspaper 1 in/on the armchair 1.
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''newspaper'', ''You are in the middle of a room. Looking quickly around you, you see a armchair 1, a coffeetable 1, a garbagecan 1, a shelf 2, a shelf 1, a sidetable 1, a sofa 2, and a sofa 1.'', ''newspaper 1'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 4. On the coffeetable 1, you see a box 2, a creditcard 1, a houseplant 1, a plate 1, a statue 1, and a wateringcan 1.
      You arrive at loc 17. On the sofa 2, you see a pillow 1.
      You arrive at loc 16. On the sofa 1, you see a box 1, and a laptop 1.
      You arrive at loc 15. On the armchair 1, you see a laptop 2, and a newspaper 1.
      You arrive at loc 8. On the garbagecan 1, you see nothing.
      You arrive at loc 7. On the shelf 2, you see a keychain 1, a plate 2, a remotecontrol 2, a statue 2, a vase 2, and a vase 1.
      You arrive at loc 3. On the shelf 1, you see a newspaper 2, a remotecontrol 3, and a statue 3.
      You pick up the newspaper 2 from the shelf 1.
    actions:
    - number: 5
      action: go to coffeetable 1
      observation: You arrive at loc 4. On the coffeetable 1, you see a box 2, a creditcard 1, a houseplant 1, a plate 1, a statue 1, and a wateringcan 1.
    - number: 6
      action: go to sofa 2
      observation: You arrive at loc 17. On the sofa 2, you see a pillow 1.
    - number: 7
      action: go to sofa 1
      observation: You arrive at loc 16. On the sofa 1, you see a box 1, and a laptop 1.
    - number: 8
      action: go to armchair 1
      observation: You arrive at loc 15. On the armchair 1, you see a laptop 2, and a newspaper 1.
    - number: 9
      action: go to garbagecan 1
      observation: You arrive at loc 8. On the garbagecan 1, you see nothing.
    - number: 10
      action: go to shelf 2
      observation: You arrive at loc 7. On the shelf 2, you see a keychain 1, a plate 2, a remotecontrol 2, a statue 2, a vase 2, and a vase 1.
    - number: 11
      action: go to shelf 1
      observation: You arrive at loc 3. On the shelf 1, you see a newspaper 2, a remotecontrol 3, and a statue 3.
    - number: 12
      action: take newspaper 2 from shelf 1
      observation: You pick up the newspaper 2 from the shelf 1.
  answer: newspaper 2
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''newspaper'''
  cells:
  - code: answer(["diningtable", "sofa", "coffeetable"])
  answer:
  - diningtable
  - sofa
  - coffeetable
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''newspaper 2'', ''armchair'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 15. On the armchair 1, you see a laptop 2, and a newspaper 1.
      You put the newspaper 2 in/on the armchair 1.
    actions:
    - number: 13
      action: go to armchair 1
      observation: You arrive at loc 15. On the armchair 1, you see a laptop 2, and a newspaper 1.
    - number: 14
      action: put newspaper 2 in/on armchair 1
      observation: You put the newspaper 2 in/on the armchair 1.
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: two-tissuebox
domain: alfworld
author: model-written
verified: true
seed: 190
observation: You are in the middle of a room. Looking quickly around you, you see a armchair 1, a coffeetable 1, a diningtable 2, a diningtable 1, a drawer 6, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a dresser 1, a garbagecan 1, a sidetable 1, a sofa 2, a sofa 1, and a tvstand 1.
calls:
- repl: main
  description: find two tissuebox and put them in coffeetable.
  cells:
  - code: |-
      room = get_obs()
      item = None
      for _ in range(2):
          item = find_and_take("tissuebox", room, item)
          put(item, "coffeetable")
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''tissuebox'', ''You are in the middle of a room. Looking quickly around you, you see a armchair 1, a coffeetable 1, a diningtable 2, a diningtable 1, a drawer 6, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a dresser 1, a garbagecan 1, a sidetable 1, a sofa 2, a sofa 1, and a tvstand 1.'', None'
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 11. On the diningtable 2, you see a creditcard 1.
      Nothing happens.
      You arrive at loc 8. On the sidetable 1, you see a houseplant 1, a tissuebox 4, and a tissuebox 1.
      You pick up the tissuebox 4 from the sidetable 1.
    actions:
    - number: 1
      action: go to diningtable 2
      observation: You arrive at loc 11. On the diningtable 2, you see a creditcard 1.
    - number: 2
      action: go to diningtable 1
      observation: Nothing happens.
    - number: 3
      action: go to sidetable 1
      observation: You arrive at loc 8. On the sidetable 1, you see a houseplant 1, a tissuebox 4, and a tissuebox 1.
    - number: 4
      action: take tissuebox 4 from sidetable 1
      observation: You pick up the tissuebox 4 from the sidetable 1.
  answer: tissuebox 4
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''tissuebox'''
  cells:
  - code: answer(["diningtable", "countertop", "sidetable"])
  answer:
  - diningtable
  - countertop
  - sidetable
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''tissuebox 4'', ''coffeetable'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 23. On the coffeetable 1, you see a box 1, a creditcard 3, a keychain 1, and a statue 1.
      You put the tissuebox 4 in/on the coffeetable 1.
    actions:
    - number: 5
      action: go to coffeetable 1
      observation: You arrive at loc 23. On the coffeetable 1, you see a box 1, a creditcard 3, a keychain 1, and a statue 1.
    - number: 6
      action: put tissuebox 4 in/on coffeetable 1
      observation: You put the tissuebox 4 in/on the coffeetable 1.
  answer: You put the tissuebox 4 in/on the coffeetable 1.
- repl: main/find_and_take
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  arguments: '''tissuebox'', ''You are in the middle of a room. Looking quickly around you, you see a armchair 1, a coffeetable 1, a diningtable 2, a diningtable 1, a drawer 6, a drawer 5, a drawer 4, a drawer 3, a drawer 2, a drawer 1, a dresser 1, a garbagecan 1, a sidetable 1, a sofa 2, a sofa 1, and a tvstand 1.'', ''tissuebox 4'''
  cells:
  - code: |-
      import re
      kind, room = get_args()[:2]
      kind = kind.replace(" ", "")
      likely = likely_places(kind)
      places = re.findall(r"a (\w+ \d+)", room)
      places.sort(key=lambda place: place.split()[0] not in likely)
      for place in places:
          seen = act(f"go to {place}")
          if "closed" in seen:
              seen = act(f"open {place}")
          found = [x for x in re.findall(rf"a ({kind} \d+)", seen) if x not in get_args()]
          if found:
              act(f"take {found[0]} from {place}")
              answer(found[0])
      fail(f"no {kind} found")
    output: |
      You arrive at loc 11. On the diningtable 2, you see a creditcard 1.
      Nothing happens.
      You arrive at loc 8. On the sidetable 1, you see a houseplant 1, and a tissuebox 1.
      You pick up the tissuebox 1 from the sidetable 1.
    actions:
    - number: 7
      action: go to diningtable 2
      observation: You arrive at loc 11. On the diningtable 2, you see a creditcard 1.
    - number: 8
      action: go to diningtable 1
      observation: Nothing happens.
    - number: 9
      action: go to sidetable 1
      observation: You arrive at loc 8. On the sidetable 1, you see a houseplant 1, and a tissuebox 1.
    - number: 10
      action: take tissuebox 1 from sidetable 1
      observation: You pick up the tissuebox 1 from the sidetable 1.
  answer: tissuebox 1
- repl: main/find_and_take/likely_places
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  arguments: '''tissuebox'''
  cells:
  - code: answer(["diningtable", "countertop", "sidetable"])
  answer:
  - diningtable
  - countertop
  - sidetable
- repl: main/put
  description: Put the held item in or on that kind of furniture.
  arguments: '''tissuebox 1'', ''coffeetable'''
  cells:
  - code: |-
      item, kind = get_args()
      kind = kind.replace(" ", "")
      if "closed" in act(f"go to {kind} 1"):
          act(f"open {kind} 1")
      answer(act(f"put {item} in/on {kind} 1"))
    output: |
      You arrive at loc 23. On the coffeetable 1, you see a box 1, a creditcard 3, a keychain 1, a statue 1, and a tissuebox 4.
      You put the tissuebox 1 in/on the coffeetable 1.
    actions:
    - number: 11
      action: go to coffeetable 1
      observation: You arrive at loc 23. On the coffeetable 1, you see a box 1, a creditcard 3, a keychain 1, a statue 1, and a tissuebox 4.
    - number: 12
      action: put tissuebox 1 in/on coffeetable 1
      observation: You put the tissuebox 1 in/on the coffeetable 1.
      reward: 1.0
      terminated: true
      success: true
