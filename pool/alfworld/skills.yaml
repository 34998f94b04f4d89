version: 2
id: alfworld-skills
domain: alfworld
author: model-written
skills:
- name: find_and_take
  parameters: kind, room, skip=None
  description: Search the room for an object of that kind, other than one given third. Take it and return its name.
  code: |
    kind, room, skip = (*get_args(), None)[:3]
    item, place = search(kind, room, skip)
    act(f"take {item} from {place}")
    answer(item)
- name: put
  parameters: item, kind
  description: Put the held item in or on that kind of furniture.
  code: |
    item, kind = get_args()
    kind = kind.lower().replace(" ", "").rstrip("0123456789")  # Names here are one word.
    seen = act(f"go to {kind} 1")
    if seen == "Nothing happens.":  # We are there already.
        seen = act(f"examine {kind} 1")
    if "is closed" in seen:
        act(f"open {kind} 1")
    if act(f"put {item} in/on {kind} 1") == "Nothing happens.":
        fail(f"cannot put {item} in {kind} 1")
    answer()
- name: clean
  parameters: item
  description: Clean the held item.
  code: |
    item = get_args()
    act("go to sinkbasin 1")
    if act(f"clean {item} with sinkbasin 1") == "Nothing happens.":
        fail(f"cannot clean {item}")
    answer(item)
- name: heat
  parameters: item
  description: Heat the held item.
  code: |
    item = get_args()
    act("go to microwave 1")
    if act(f"heat {item} with microwave 1") == "Nothing happens.":
        fail(f"cannot heat {item}")
    answer(item)
- name: cool
  parameters: item
  description: Cool the held item.
  code: |
    item = get_args()
    act("go to fridge 1")
    if act(f"cool {item} with fridge 1") == "Nothing happens.":
        fail(f"cannot cool {item}")
    answer(item)
- name: turn_on
  parameters: kind, room
  description: Find a lamp of that kind and turn it on.
  code: |
    kind, room = get_args()
    lamp, place = search(kind, room, None)
    act(f"use {lamp}")
    answer()
- name: search
  parameters: kind, room, skip
  description: Visit places until one shows such an object. Return the object and the place.
  code: |
    import re
    kind, room, skip = get_args()
    kind = kind.lower().replace(" ", "").rstrip("0123456789")  # Names here are one word.
    # Kept between calls: only the first observation lists the furniture.
    places = globals().setdefault("places", re.findall(r"an? (\w+ \d+)", room))
    shown = globals().setdefault("shown", {})  # What each place held.

    def matches(place):
        return [name for name in re.findall(rf"a ({kind} \d+)", shown.get(place, "")) if name != skip]

    likely = likely_places(kind)
    rank = {furniture: index for index, furniture in enumerate(likely)}
    places.sort(key=lambda place: (not matches(place), rank.get(place.split()[0], len(rank)), int(place.split()[1])))
    for place in places:
        if place in shown and not matches(place):
            continue
        seen = act(f"go to {place}")
        if seen == "Nothing happens.":  # It shares a spot with the last place.
            seen = act(f"examine {place}")
        if "is closed" in seen:
            seen = act(f"open {place}")
        shown[place] = seen
        if matches(place):
            answer((matches(place)[0], place))
    fail(f"there is no {kind} in this room")
- name: likely_places
  parameters: kind
  description: Return the kinds of furniture where such an object usually is, the likeliest first.
  code: |
    # From the 200 valid_train games, by benchmarks/alfworld_priors.py. The first row is for any object.
    table = """
    *: desk diningtable tvstand dresser coffeetable cart toilet countertop bed sofa sidetable ottoman towelholder bathtubbasin handtowelholder sinkbasin armchair fridge shelf garbagecan stoveburner safe toiletpaperhanger microwave coffeemachine drawer cabinet toaster
    alarmclock: desk diningtable dresser sidetable shelf
    apple: diningtable garbagecan fridge countertop sidetable sinkbasin microwave
    bathtub: bathtubbasin
    book: bed desk sofa diningtable countertop dresser tvstand coffeetable sidetable cabinet drawer shelf
    bowl: desk diningtable tvstand dresser countertop fridge sidetable sinkbasin shelf microwave cabinet
    box: diningtable coffeetable dresser sofa sidetable tvstand armchair shelf
    bread: diningtable countertop fridge sidetable microwave
    butterknife: diningtable countertop sidetable sinkbasin drawer
    candle: toilet sidetable countertop shelf dresser diningtable cart coffeetable cabinet drawer
    cd: dresser desk sidetable diningtable garbagecan shelf cabinet armchair safe drawer
    cellphone: bed desk dresser armchair countertop coffeetable diningtable sofa sidetable safe shelf drawer
    cloth: bathtubbasin countertop shelf cabinet cart sinkbasin drawer toilet
    creditcard: coffeetable countertop dresser tvstand desk sofa diningtable ottoman sidetable armchair shelf drawer
    cup: diningtable fridge countertop sinkbasin shelf microwave cabinet
    desklamp: sidetable desk dresser coffeetable shelf
    dishsponge: diningtable bathtubbasin toilet countertop cart sinkbasin shelf garbagecan drawer cabinet
    egg: garbagecan sinkbasin fridge countertop diningtable microwave
    fork: diningtable countertop sidetable sinkbasin drawer
    glassbottle: diningtable countertop sinkbasin shelf fridge garbagecan cabinet
    handtowel: handtowelholder countertop
    houseplant: desk coffeetable diningtable countertop sidetable tvstand dresser shelf cabinet
    kettle: countertop stoveburner diningtable sinkbasin cabinet
    keychain: diningtable dresser desk safe armchair sidetable sofa tvstand coffeetable shelf cabinet drawer
    knife: diningtable countertop sinkbasin drawer
    ladle: diningtable countertop drawer sinkbasin cabinet
    laptop: bed diningtable desk sofa tvstand coffeetable dresser armchair sidetable
    lettuce: diningtable countertop fridge sidetable sinkbasin
    mirror: countertop dresser
    mug: desk sidetable coffeemachine diningtable countertop dresser sinkbasin fridge shelf microwave cabinet
    newspaper: diningtable sofa coffeetable ottoman armchair shelf sidetable drawer
    pan: stoveburner countertop diningtable fridge cabinet
    papertowelroll: diningtable garbagecan countertop sidetable shelf
    pen: diningtable desk dresser countertop sidetable coffeetable shelf garbagecan drawer
    pencil: diningtable desk sidetable coffeetable dresser countertop shelf garbagecan drawer
    peppershaker: sidetable diningtable countertop shelf drawer cabinet
    pillow: bed sofa ottoman armchair
    plate: diningtable countertop coffeetable shelf fridge sidetable microwave cabinet sinkbasin
    pot: stoveburner diningtable countertop fridge cabinet
    potato: sidetable diningtable countertop sinkbasin fridge microwave garbagecan
    remotecontrol: coffeetable desk tvstand sofa dresser armchair diningtable sidetable ottoman drawer shelf
    saltshaker: diningtable sidetable countertop shelf drawer cabinet
    showerglass: countertop shelf
    sink: countertop sinkbasin
    soapbar: countertop toilet shelf sinkbasin sidetable cart garbagecan bathtubbasin cabinet drawer
    soapbottle: toilet diningtable sidetable countertop garbagecan shelf cart cabinet drawer
    spatula: diningtable countertop sidetable sinkbasin drawer
    spoon: diningtable countertop sidetable sinkbasin drawer
    spraybottle: countertop toilet cart diningtable sidetable garbagecan dresser shelf toaster cabinet
    statue: coffeetable diningtable countertop dresser sidetable tvstand shelf
    teddybear: bed
    television: tvstand dresser coffeetable
    tissuebox: diningtable countertop sidetable cart desk coffeetable dresser shelf tvstand toilet drawer
    toiletpaper: toilet shelf sidetable countertop toiletpaperhanger garbagecan cart cabinet drawer
    tomato: diningtable countertop fridge sidetable garbagecan sinkbasin
    towel: towelholder countertop
    vase: countertop diningtable dresser tvstand shelf sidetable coffeetable cabinet
    watch: tvstand dresser diningtable coffeetable sidetable shelf drawer
    wateringcan: coffeetable
    window: countertop dresser shelf
    winebottle: diningtable countertop garbagecan shelf cabinet fridge
    """
    rows = {row.split(":")[0]: row.split()[1:] for row in table.strip().splitlines()}
    answer(list(dict.fromkeys(rows.get(get_args(), []) + rows["*"])))
