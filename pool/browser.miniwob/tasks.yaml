version: 2
id: miniwob-button
domain: browser.miniwob
author: model-written
verified: true
seed: 1000
observation: |-
  [1] [generic] [tincidunt non nulla]
  [text] [duis faucibus ac:]
  [2] [textbox] []
  [3] [button] [yes]
  [4] [generic] [neque, auctor molestie]
  [5] [button] [yes]
  [6] [textbox] []
calls:
- repl: main
  description: Click on the "yes" button.
  observation: |-
    [1] [generic] [tincidunt non nulla]
    [text] [duis faucibus ac:]
    [2] [textbox] []
    [3] [button] [yes]
    [4] [generic] [neque, auctor molestie]
    [5] [button] [yes]
    [6] [textbox] []
  cells:
  - code: click("yes")
    step: 1
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''yes'''
  observation: |-
    [1] [generic] [tincidunt non nulla]
    [text] [duis faucibus ac:]
    [2] [textbox] []
    [3] [button] [yes]
    [4] [generic] [neque, auctor molestie]
    [5] [button] [yes]
    [6] [textbox] []
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      The task is over.
    origin: skill
    step: 1
    actions:
    - number: 1
      action: click [3]
      observation: The task is over.
      reward: 1.0
      terminated: true
      success: true
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''yes'', '''''
  observation: |-
    [1] [generic] [tincidunt non nulla]
    [text] [duis faucibus ac:]
    [2] [textbox] []
    [3] [button] [yes]
    [4] [generic] [neque, auctor molestie]
    [5] [button] [yes]
    [6] [textbox] []
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      page = read_page()
      holders = [each for each in page if inside and inside in each["text"]]
      around = min(holders, key=lambda each: len(each["text"]), default=None)
      while True:
          part = page[around["first"] : around["end"]] if around else [] if inside else page
          named = [each for each in part if each["id"] and each["name"].lower() == name.lower()]
          named = [each for each in named if each["name"] == name] or named
          named = [each for each in named if each["role"] in ("button", "link", "checkbox", "radio", "tab")] or named
          if named:
              answer(None if inside and len(named) > 1 else named[0]["id"])
          if not around or around["parent"] is None or around["role"] in ("listitem", "row", "article"):
              break
          around = page[around["parent"]]
      answer(None)
    origin: skill
    step: 1
  answer: 3
- repl: main/click/find/read_page
  description: read_page
  observation: |-
    [1] [generic] [tincidunt non nulla]
    [text] [duis faucibus ac:]
    [2] [textbox] []
    [3] [button] [yes]
    [4] [generic] [neque, auctor molestie]
    [5] [button] [yes]
    [6] [textbox] []
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: generic
    name: tincidunt non nulla
    text: tincidunt non nulla
    parent: null
    first: 0
    end: 1
  - id: null
    role: text
    name: 'duis faucibus ac:'
    text: 'duis faucibus ac:'
    parent: null
    first: 1
    end: 2
  - id: 2
    role: textbox
    name: ''
    text: ''
    parent: null
    first: 2
    end: 3
  - id: 3
    role: button
    name: 'yes'
    text: 'yes'
    parent: null
    first: 3
    end: 4
  - id: 4
    role: generic
    name: neque, auctor molestie
    text: neque, auctor molestie
    parent: null
    first: 4
    end: 5
  - id: 5
    role: button
    name: 'yes'
    text: 'yes'
    parent: null
    first: 5
    end: 6
  - id: 6
    role: textbox
    name: ''
    text: ''
    parent: null
    first: 6
    end: 7
---
version: 2
id: miniwob-checkboxes
domain: browser.miniwob
author: model-written
verified: true
seed: 1062
observation: |-
  [1] [generic] []
    [2] [generic] []
      [3] [checkbox] [FqsA]
      [text] [FqsA]
    [4] [generic] []
      [5] [checkbox] [k6M]
      [text] [k6M]
    [6] [generic] []
      [7] [checkbox] [Z2UKKYm]
      [text] [Z2UKKYm]
    [8] [generic] []
      [9] [checkbox] [9fK1]
      [text] [9fK1]
    [10] [generic] []
      [11] [checkbox] [Tz9s]
      [text] [Tz9s]
    [12] [generic] []
      [13] [checkbox] [Qi72]
      [text] [Qi72]
  [14] [button] [Submit]
calls:
- repl: main
  description: Select k6M, Qi72 and click Submit.
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M]
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72]
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |-
      click("k6M")
      click("Qi72")
      click("Submit")
    step: 1
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''k6M'''
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M]
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72]
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      [1] [generic] []
        [2] [generic] []
          [3] [checkbox] [FqsA]
          [text] [FqsA]
        [4] [generic] []
          [5] [checkbox] [k6M] (checked)
          [text] [k6M]
        [6] [generic] []
          [7] [checkbox] [Z2UKKYm]
          [text] [Z2UKKYm]
        [8] [generic] []
          [9] [checkbox] [9fK1]
          [text] [9fK1]
        [10] [generic] []
          [11] [checkbox] [Tz9s]
          [text] [Tz9s]
        [12] [generic] []
          [13] [checkbox] [Qi72]
          [text] [Qi72]
      [14] [button] [Submit]
    origin: skill
    step: 1
    actions:
    - number: 1
      action: click [5]
      observation: |-
        [1] [generic] []
          [2] [generic] []
            [3] [checkbox] [FqsA]
            [text] [FqsA]
          [4] [generic] []
            [5] [checkbox] [k6M] (checked)
            [text] [k6M]
          [6] [generic] []
            [7] [checkbox] [Z2UKKYm]
            [text] [Z2UKKYm]
          [8] [generic] []
            [9] [checkbox] [9fK1]
            [text] [9fK1]
          [10] [generic] []
            [11] [checkbox] [Tz9s]
            [text] [Tz9s]
          [12] [generic] []
            [13] [checkbox] [Qi72]
            [text] [Qi72]
        [14] [button] [Submit]
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''k6M'', '''''
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M]
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72]
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      page = read_page()
      holders = [each for each in page if inside and inside in each["text"]]
      around = min(holders, key=lambda each: len(each["text"]), default=None)
      while True:
          part = page[around["first"] : around["end"]] if around else [] if inside else page
          named = [each for each in part if each["id"] and each["name"].lower() == name.lower()]
          named = [each for each in named if each["name"] == name] or named
          named = [each for each in named if each["role"] in ("button", "link", "checkbox", "radio", "tab")] or named
          if named:
              answer(None if inside and len(named) > 1 else named[0]["id"])
          if not around or around["parent"] is None or around["role"] in ("listitem", "row", "article"):
              break
          around = page[around["parent"]]
      answer(None)
    origin: skill
    step: 1
  answer: 5
- repl: main/click/find/read_page
  description: read_page
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M]
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72]
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: generic
    name: ''
    text: FqsA FqsA k6M k6M Z2UKKYm Z2UKKYm 9fK1 9fK1 Tz9s Tz9s Qi72 Qi72
    parent: null
    first: 0
    end: 19
  - id: 2
    role: generic
    name: ''
    text: FqsA FqsA
    parent: 0
    first: 1
    end: 4
  - id: 3
    role: checkbox
    name: FqsA
    text: FqsA
    parent: 1
    first: 2
    end: 3
  - id: null
    role: text
    name: FqsA
    text: FqsA
    parent: 1
    first: 3
    end: 4
  - id: 4
    role: generic
    name: ''
    text: k6M k6M
    parent: 0
    first: 4
    end: 7
  - id: 5
    role: checkbox
    name: k6M
    text: k6M
    parent: 4
    first: 5
    end: 6
  - id: null
    role: text
    name: k6M
    text: k6M
    parent: 4
    first: 6
    end: 7
  - id: 6
    role: generic
    name: ''
    text: Z2UKKYm Z2UKKYm
    parent: 0
    first: 7
    end: 10
  - id: 7
    role: checkbox
    name: Z2UKKYm
    text: Z2UKKYm
    parent: 7
    first: 8
    end: 9
  - id: null
    role: text
    name: Z2UKKYm
    text: Z2UKKYm
    parent: 7
    first: 9
    end: 10
  - id: 8
    role: generic
    name: ''
    text: 9fK1 9fK1
    parent: 0
    first: 10
    end: 13
  - id: 9
    role: checkbox
    name: 9fK1
    text: 9fK1
    parent: 10
    first: 11
    end: 12
  - id: null
    role: text
    name: 9fK1
    text: 9fK1
    parent: 10
    first: 12
    end: 13
  - id: 10
    role: generic
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Qi72'''
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M] (checked)
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72]
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      [1] [generic] []
        [2] [generic] []
          [3] [checkbox] [FqsA]
          [text] [FqsA]
        [4] [generic] []
          [5] [checkbox] [k6M] (checked)
          [text] [k6M]
        [6] [generic] []
          [7] [checkbox] [Z2UKKYm]
          [text] [Z2UKKYm]
        [8] [generic] []
          [9] [checkbox] [9fK1]
          [text] [9fK1]
        [10] [generic] []
          [11] [checkbox] [Tz9s]
          [text] [Tz9s]
        [12] [generic] []
          [13] [checkbox] [Qi72] (checked)
          [text] [Qi72]
      [14] [button] [Submit]
    origin: skill
    step: 2
    actions:
    - number: 2
      action: click [13]
      observation: |-
        [1] [generic] []
          [2] [generic] []
            [3] [checkbox] [FqsA]
            [text] [FqsA]
          [4] [generic] []
            [5] [checkbox] [k6M] (checked)
            [text] [k6M]
          [6] [generic] []
            [7] [checkbox] [Z2UKKYm]
            [text] [Z2UKKYm]
          [8] [generic] []
            [9] [checkbox] [9fK1]
            [text] [9fK1]
          [10] [generic] []
            [11] [checkbox] [Tz9s]
            [text] [Tz9s]
          [12] [generic] []
            [13] [checkbox] [Qi72] (checked)
            [text] [Qi72]
        [14] [button] [Submit]
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Qi72'', '''''
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M] (checked)
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72]
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      page = read_page()
      holders = [each for each in page if inside and inside in each["text"]]
      around = min(holders, key=lambda each: len(each["text"]), default=None)
      while True:
          part = page[around["first"] : around["end"]] if around else [] if inside else page
          named = [each for each in part if each["id"] and each["name"].lower() == name.lower()]
          named = [each for each in named if each["name"] == name] or named
          named = [each for each in named if each["role"] in ("button", "link", "checkbox", "radio", "tab")] or named
          if named:
              answer(None if inside and len(named) > 1 else named[0]["id"])
          if not around or around["parent"] is None or around["role"] in ("listitem", "row", "article"):
              break
          around = page[around["parent"]]
      answer(None)
    origin: skill
    step: 2
  answer: 13
- repl: main/click/find/read_page
  description: read_page
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M] (checked)
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72]
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 2
  answer:
  - id: 1
    role: generic
    name: ''
    text: FqsA FqsA k6M k6M Z2UKKYm Z2UKKYm 9fK1 9fK1 Tz9s Tz9s Qi72 Qi72
    parent: null
    first: 0
    end: 19
  - id: 2
    role: generic
    name: ''
    text: FqsA FqsA
    parent: 0
    first: 1
    end: 4
  - id: 3
    role: checkbox
    name: FqsA
    text: FqsA
    parent: 1
    first: 2
    end: 3
  - id: null
    role: text
    name: FqsA
    text: FqsA
    parent: 1
    first: 3
    end: 4
  - id: 4
    role: generic
    name: ''
    text: k6M k6M
    parent: 0
    first: 4
    end: 7
  - id: 5
    role: checkbox
    name: k6M
    text: k6M
    parent: 4
    first: 5
    end: 6
  - id: null
    role: text
    name: k6M
    text: k6M
    parent: 4
    first: 6
    end: 7
  - id: 6
    role: generic
    name: ''
    text: Z2UKKYm Z2UKKYm
    parent: 0
    first: 7
    end: 10
  - id: 7
    role: checkbox
    name: Z2UKKYm
    text: Z2UKKYm
    parent: 7
    first: 8
    end: 9
  - id: null
    role: text
    name: Z2UKKYm
    text: Z2UKKYm
    parent: 7
    first: 9
    end: 10
  - id: 8
    role: generic
    name: ''
    text: 9fK1 9fK1
    parent: 0
    first: 10
    end: 13
  - id: 9
    role: checkbox
    name: 9fK1
    text: 9fK1
    parent: 10
    first: 11
    end: 12
  - id: null
    role: text
    name: 9fK1
    text: 9fK1
    parent: 10
    first: 12
    end: 13
  - id: 10
    role: generic
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Submit'''
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M] (checked)
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72] (checked)
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      The task is over.
    origin: skill
    step: 3
    actions:
    - number: 3
      action: click [14]
      observation: The task is over.
      reward: 1.0
      terminated: true
      success: true
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Submit'', '''''
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M] (checked)
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72] (checked)
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      page = read_page()
      holders = [each for each in page if inside and inside in each["text"]]
      around = min(holders, key=lambda each: len(each["text"]), default=None)
      while True:
          part = page[around["first"] : around["end"]] if around else [] if inside else page
          named = [each for each in part if each["id"] and each["name"].lower() == name.lower()]
          named = [each for each in named if each["name"] == name] or named
          named = [each for each in named if each["role"] in ("button", "link", "checkbox", "radio", "tab")] or named
          if named:
              answer(None if inside and len(named) > 1 else named[0]["id"])
          if not around or around["parent"] is None or around["role"] in ("listitem", "row", "article"):
              break
          around = page[around["parent"]]
      answer(None)
    origin: skill
    step: 3
  answer: 14
- repl: main/click/find/read_page
  description: read_page
  observation: |-
    [1] [generic] []
      [2] [generic] []
        [3] [checkbox] [FqsA]
        [text] [FqsA]
      [4] [generic] []
        [5] [checkbox] [k6M] (checked)
        [text] [k6M]
      [6] [generic] []
        [7] [checkbox] [Z2UKKYm]
        [text] [Z2UKKYm]
      [8] [generic] []
        [9] [checkbox] [9fK1]
        [text] [9fK1]
      [10] [generic] []
        [11] [checkbox] [Tz9s]
        [text] [Tz9s]
      [12] [generic] []
        [13] [checkbox] [Qi72] (checked)
        [text] [Qi72]
    [14] [button] [Submit]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 3
  answer:
  - id: 1
    role: generic
    name: ''
    text: FqsA FqsA k6M k6M Z2UKKYm Z2UKKYm 9fK1 9fK1 Tz9s Tz9s Qi72 Qi72
    parent: null
    first: 0
    end: 19
  - id: 2
    role: generic
    name: ''
    text: FqsA FqsA
    parent: 0
    first: 1
    end: 4
  - id: 3
    role: checkbox
    name: FqsA
    text: FqsA
    parent: 1
    first: 2
    end: 3
  - id: null
    role: text
    name: FqsA
    text: FqsA
    parent: 1
    first: 3
    end: 4
  - id: 4
    role: generic
    name: ''
    text: k6M k6M
    parent: 0
    first: 4
    end: 7
  - id: 5
    role: checkbox
    name: k6M
    text: k6M
    parent: 4
    first: 5
    end: 6
  - id: null
    role: text
    name: k6M
    text: k6M
    parent: 4
    first: 6
    end: 7
  - id: 6
    role: generic
    name: ''
    text: Z2UKKYm Z2UKKYm
    parent: 0
    first: 7
    end: 10
  - id: 7
    role: checkbox
    name: Z2UKKYm
    text: Z2UKKYm
    parent: 7
    first: 8
    end: 9
  - id: null
    role: text
    name: Z2UKKYm
    text: Z2UKKYm
    parent: 7
    first: 9
    end: 10
  - id: 8
    role: generic
    name: ''
    text: 9fK1 9fK1
    parent: 0
    first: 10
    end: 13
  - id: 9
    role: checkbox
    name: 9fK1
    text: 9fK1
    parent: 10
    first: 11
    end: 12
  - id: null
    role: text
    name: 9fK1
    text: 9fK1
    parent: 10
    first: 12
    end: 13
  - id: 10
    role: generic
---
version: 2
id: miniwob-dialog
domain: browser.miniwob
author: model-written
verified: true
seed: 1004
observation: |-
  [1] [dialog] []
    [2] [button] [Close]
    [3] [paragraph] [In nisl et molestie in sagittis vitae.]
calls:
- repl: main
  description: Close the dialog box by clicking the "x".
  observation: |-
    [1] [dialog] []
      [2] [button] [Close]
      [3] [paragraph] [In nisl et molestie in sagittis vitae.]
  cells:
  - code: click("Close")
    step: 1
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Close'''
  observation: |-
    [1] [dialog] []
      [2] [button] [Close]
      [3] [paragraph] [In nisl et molestie in sagittis vitae.]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      The task is over.
    origin: skill
    step: 1
    actions:
    - number: 1
      action: click [2]
      observation: The task is over.
      reward: 1.0
      terminated: true
      success: true
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Close'', '''''
  observation: |-
    [1] [dialog] []
      [2] [button] [Close]
      [3] [paragraph] [In nisl et molestie in sagittis vitae.]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      page = read_page()
      holders = [each for each in page if inside and inside in each["text"]]
      around = min(holders, key=lambda each: len(each["text"]), default=None)
      while True:
          part = page[around["first"] : around["end"]] if around else [] if inside else page
          named = [each for each in part if each["id"] and each["name"].lower() == name.lower()]
          named = [each for each in named if each["name"] == name] or named
          named = [each for each in named if each["role"] in ("button", "link", "checkbox", "radio", "tab")] or named
          if named:
              answer(None if inside and len(named) > 1 else named[0]["id"])
          if not around or around["parent"] is None or around["role"] in ("listitem", "row", "article"):
              break
          around = page[around["parent"]]
      answer(None)
    origin: skill
    step: 1
  answer: 2
- repl: main/click/find/read_page
  description: read_page
  observation: |-
    [1] [dialog] []
      [2] [button] [Close]
      [3] [paragraph] [In nisl et molestie in sagittis vitae.]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: dialog
    name: ''
    text: Close In nisl et molestie in sagittis vitae.
    parent: null
    first: 0
    end: 3
  - id: 2
    role: button
    name: Close
    text: Close
    parent: 0
    first: 1
    end: 2
  - id: 3
    role: paragraph
    name: In nisl et molestie in sagittis vitae.
    text: In nisl et molestie in sagittis vitae.
    parent: 0
    first: 2
    end: 3
---
version: 2
id: miniwob-tab
domain: browser.miniwob
author: model-written
verified: true
seed: 1005
observation: |-
  [1] [tablist] []
    [2] [tab] [] (selected) (expanded)
      [3] [link] [Tab #1]
    [4] [tab] []
      [5] [link] [Tab #2]
    [6] [tab] []
      [7] [link] [Tab #3]
  [8] [tabpanel] [Tab #1]
    [9] [paragraph] [Est nisl imperdiet sed dictum id adipiscing velit. Convallis non. At dolor ac egestas. Quisque. Volutpat donec viverra fermentum, dolor.]
calls:
- repl: main
  description: 'Click on Tab #3.'
  observation: |-
    [1] [tablist] []
      [2] [tab] [] (selected) (expanded)
        [3] [link] [Tab #1]
      [4] [tab] []
        [5] [link] [Tab #2]
      [6] [tab] []
        [7] [link] [Tab #3]
    [8] [tabpanel] [Tab #1]
      [9] [paragraph] [Est nisl imperdiet sed dictum id adipiscing velit. Convallis non. At dolor ac egestas. Quisque. Volutpat donec viverra fermentum, dolor.]
  cells:
  - code: 'click("Tab #3")'
    step: 1
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Tab #3'''
  observation: |-
    [1] [tablist] []
      [2] [tab] [] (selected) (expanded)
        [3] [link] [Tab #1]
      [4] [tab] []
        [5] [link] [Tab #2]
      [6] [tab] []
        [7] [link] [Tab #3]
    [8] [tabpanel] [Tab #1]
      [9] [paragraph] [Est nisl imperdiet sed dictum id adipiscing velit. Convallis non. At dolor ac egestas. Quisque. Volutpat donec viverra fermentum, dolor.]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      The task is over.
    origin: skill
    step: 1
    actions:
    - number: 1
      action: click [7]
      observation: The task is over.
      reward: 1.0
      terminated: true
      success: true
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Tab #3'', '''''
  observation: |-
    [1] [tablist] []
      [2] [tab] [] (selected) (expanded)
        [3] [link] [Tab #1]
      [4] [tab] []
        [5] [link] [Tab #2]
      [6] [tab] []
        [7] [link] [Tab #3]
    [8] [tabpanel] [Tab #1]
      [9] [paragraph] [Est nisl imperdiet sed dictum id adipiscing velit. Convallis non. At dolor ac egestas. Quisque. Volutpat donec viverra fermentum, dolor.]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      page = read_page()
      holders = [each for each in page if inside and inside in each["text"]]
      around = min(holders, key=lambda each: len(each["text"]), default=None)
      while True:
          part = page[around["first"] : around["end"]] if around else [] if inside else page
          named = [each for each in part if each["id"] and each["name"].lower() == name.lower()]
          named = [each for each in named if each["name"] == name] or named
          named = [each for each in named if each["role"] in ("button", "link", "checkbox", "radio", "tab")] or named
          if named:
              answer(None if inside and len(named) > 1 else named[0]["id"])
          if not around or around["parent"] is None or around["role"] in ("listitem", "row", "article"):
              break
          around = page[around["parent"]]
      answer(None)
    origin: skill
    step: 1
  answer: 7
- repl: main/click/find/read_page
  description: read_page
  observation: |-
    [1] [tablist] []
      [2] [tab] [] (selected) (expanded)
        [3] [link] [Tab #1]
      [4] [tab] []
        [5] [link] [Tab #2]
      [6] [tab] []
        [7] [link] [Tab #3]
    [8] [tabpanel] [Tab #1]
      [9] [paragraph] [Est nisl imperdiet sed dictum id adipiscing velit. Convallis non. At dolor ac egestas. Quisque. Volutpat donec viverra fermentum, dolor.]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: tablist
    name: ''
    text: 'Tab #1 Tab #2 Tab #3'
    parent: null
    first: 0
    end: 7
  - id: 2
    role: tab
    name: ''
    text: 'Tab #1'
    parent: 0
    first: 1
    end: 3
  - id: 3
    role: link
    name: 'Tab #1'
    text: 'Tab #1'
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: tab
    name: ''
    text: 'Tab #2'
    parent: 0
    first: 3
    end: 5
  - id: 5
    role: link
    name: 'Tab #2'
    text: 'Tab #2'
    parent: 3
    first: 4
    end: 5
  - id: 6
    role: tab
    name: ''
    text: 'Tab #3'
    parent: 0
    first: 5
    end: 7
  - id: 7
    role: link
    name: 'Tab #3'
    text: 'Tab #3'
    parent: 5
    first: 6
    end: 7
  - id: 8
    role: tabpanel
    name: 'Tab #1'
    text: 'Tab #1 Est nisl imperdiet sed dictum id adipiscing velit. Convallis non. At dolor ac egestas. Quisque. Volutpat donec viverra fermentum, dolor.'
    parent: null
    first: 7
    end: 9
  - id: 9
    role: paragraph
    name: Est nisl imperdiet sed dictum id adipiscing velit. Convallis non. At dolor ac egestas. Quisque. Volutpat donec viverra fermentum, dolor.
    text: Est nisl imperdiet sed dictum id adipiscing velit. Convallis non. At dolor ac egestas. Quisque. Volutpat donec viverra fermentum, dolor.
    parent: 7
    first: 8
    end: 9
---
version: 2
id: miniwob-list
domain: browser.miniwob
author: model-written
verified: true
seed: 1006
observation: |-
  [1] [combobox] []
    [option] [Adrian] (selected)
    [option] [Briana]
    [option] [Carlotta]
    [option] [Maddy]
    [option] [Shirleen]
    [option] [Malanie]
  [2] [button] [Submit]
calls:
- repl: main
  description: Select Briana from the list and click Submit.
  observation: |-
    [1] [combobox] []
      [option] [Adrian] (selected)
      [option] [Briana]
      [option] [Carlotta]
      [option] [Maddy]
      [option] [Shirleen]
      [option] [Malanie]
    [2] [button] [Submit]
  cells:
  - code: |-
      select(1, "Briana")
      click("Submit")
    step: 1
- repl: main/select
  description: Choose an option of a list, given by its label or by its number from 1.
  arguments: 1, 'Briana'
  observation: |-
    [1] [combobox] []
      [option] [Adrian] (selected)
      [option] [Briana]
      [option] [Carlotta]
      [option] [Maddy]
      [option] [Shirleen]
      [option] [Malanie]
    [2] [button] [Submit]
  cells:
  - code: |
      field, option = get_args()
      if (found := find_field(field, ("combobox", "listbox"))) is None:
          fail(f"the page has no list {field!r}")
      if (seen := act(f"select [{found}] [{option}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      [1] [combobox] []
        [option] [Adrian]
        [option] [Briana] (selected)
        [option] [Carlotta]
        [option] [Maddy]
        [option] [Shirleen]
        [option] [Malanie]
      [2] [button] [Submit]
    origin: skill
    step: 1
    actions:
    - number: 1
      action: select [1] [Briana]
      observation: |-
        [1] [combobox] []
          [option] [Adrian]
          [option] [Briana] (selected)
          [option] [Carlotta]
          [option] [Maddy]
          [option] [Shirleen]
          [option] [Malanie]
        [2] [button] [Submit]
- repl: main/select/find_field
  description: find_field
  arguments: 1, ('combobox', 'listbox')
  observation: |-
    [1] [combobox] []
      [option] [Adrian] (selected)
      [option] [Briana]
      [option] [Carlotta]
      [option] [Maddy]
      [option] [Shirleen]
      [option] [Malanie]
    [2] [button] [Submit]
  cells:
  - code: |
      field, roles = get_args()
      page = read_page()
      fields = [each for each in page if each["role"] in roles]
      if isinstance(field, int):
          answer(fields[field - 1]["id"] if 1 <= field <= len(fields) else None)
      label = field.lower().strip(" :")
      for each in fields:
          if label == (each["name"] or page[each["first"] - 1]["name"]).lower().strip(" :"):
              answer(each["id"])
      answer(fields[0]["id"] if len(fields) == 1 and not fields[0]["name"] else None)
    origin: skill
    step: 1
  answer: 1
- repl: main/select/find_field/read_page
  description: read_page
  observation: |-
    [1] [combobox] []
      [option] [Adrian] (selected)
      [option] [Briana]
      [option] [Carlotta]
      [option] [Maddy]
      [option] [Shirleen]
      [option] [Malanie]
    [2] [button] [Submit]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: combobox
    name: ''
    text: Adrian Briana Carlotta Maddy Shirleen Malanie
    parent: null
    first: 0
    end: 7
  - id: null
    role: option
    name: Adrian
    text: Adrian
    parent: 0
    first: 1
    end: 2
  - id: null
    role: option
    name: Briana
    text: Briana
    parent: 0
    first: 2
    end: 3
  - id: null
    role: option
    name: Carlotta
    text: Carlotta
    parent: 0
    first: 3
    end: 4
  - id: null
    role: option
    name: Maddy
    text: Maddy
    parent: 0
    first: 4
    end: 5
  - id: null
    role: option
    name: Shirleen
    text: Shirleen
    parent: 0
    first: 5
    end: 6
  - id: null
    role: option
    name: Malanie
    text: Malanie
    parent: 0
    first: 6
    end: 7
  - id: 2
    role: button
    name: Submit
    text: Submit
    parent: null
    first: 7
    end: 8
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Submit'''
  observation: |-
    [1] [combobox] []
      [option] [Adrian]
      [option] [Briana] (selected)
      [option] [Carlotta]
      [option] [Maddy]
      [option] [Shirleen]
      [option] [Malanie]
    [2] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      The task is over.
    origin: skill
    step: 1
    actions:
    - number: 2
      action: click [2]
      observation: The task is over.
      reward: 1.0
      terminated: true
      success: true
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Submit'', '''''
  observation: |-
    [1] [combobox] []
      [option] [Adrian]
      [option] [Briana] (selected)
      [option] [Carlotta]
      [option] [Maddy]
      [option] [Shirleen]
      [option] [Malanie]
    [2] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      page = read_page()
      holders = [each for each in page if inside and inside in each["text"]]
      around = min(holders, key=lambda each: len(each["text"]), default=None)
      while True:
          part = page[around["first"] : around["end"]] if around else [] if inside else page
          named = [each for each in part if each["id"] and each["name"].lower() == name.lower()]
          named = [each for each in named if each["name"] == name] or named
          named = [each for each in named if each["role"] in ("button", "link", "checkbox", "radio", "tab")] or named
          if named:
              answer(None if inside and len(named) > 1 else named[0]["id"])
          if not around or around["parent"] is None or around["role"] in ("listitem", "row", "article"):
              break
          around = page[around["parent"]]
      answer(None)
    origin: skill
    step: 1
  answer: 2
- repl: main/click/find/read_page
  description: read_page
  observation: |-
    [1] [combobox] []
      [option] [Adrian]
      [option] [Briana] (selected)
      [option] [Carlotta]
      [option] [Maddy]
      [option] [Shirleen]
      [option] [Malanie]
    [2] [button] [Submit]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: combobox
    name: ''
    text: Adrian Briana Carlotta Maddy Shirleen Malanie
    parent: null
    first: 0
    end: 7
  - id: null
    role: option
    name: Adrian
    text: Adrian
    parent: 0
    first: 1
    end: 2
  - id: null
    role: option
    name: Briana
    text: Briana
    parent: 0
    first: 2
    end: 3
  - id: null
    role: option
    name: Carlotta
    text: Carlotta
    parent: 0
    first: 3
    end: 4
  - id: null
    role: option
    name: Maddy
    text: Maddy
    parent: 0
    first: 4
    end: 5
  - id: null
    role: option
    name: Shirleen
    text: Shirleen
    parent: 0
    first: 5
    end: 6
  - id: null
    role: option
    name: Malanie
    text: Malanie
    parent: 0
    first: 6
    end: 7
  - id: 2
    role: button
    name: Submit
    text: Submit
    parent: null
    first: 7
    end: 8
---
version: 2
id: miniwob-text
domain: browser.miniwob
author: model-written
verified: true
seed: 1007
observation: |-
  [1] [textbox] []
  [2] [button] [Submit]
calls:
- repl: main
  description: Enter "Dannie" into the text field and press Submit.
  observation: |-
    [1] [textbox] []
    [2] [button] [Submit]
  cells:
  - code: |-
      type_in(1, "Dannie")
      click("Submit")
    step: 1
- repl: main/type_in
  description: Fill a text field, given by its label or by its number from 1.
  arguments: 1, 'Dannie'
  observation: |-
    [1] [textbox] []
    [2] [button] [Submit]
  cells:
  - code: |
      field, text = get_args()
      if (found := find_field(field, ("textbox", "searchbox", "spinbutton"))) is None:
          fail(f"the page has no text field {field!r}")
      if (seen := act(f"type [{found}] [{text}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      [1] [textbox] [] value: Dannie
      [2] [button] [Submit]
    origin: skill
    step: 1
    actions:
    - number: 1
      action: type [1] [Dannie]
      observation: |-
        [1] [textbox] [] value: Dannie
        [2] [button] [Submit]
- repl: main/type_in/find_field
  description: find_field
  arguments: 1, ('textbox', 'searchbox', 'spinbutton')
  observation: |-
    [1] [textbox] []
    [2] [button] [Submit]
  cells:
  - code: |
      field, roles = get_args()
      page = read_page()
      fields = [each for each in page if each["role"] in roles]
      if isinstance(field, int):
          answer(fields[field - 1]["id"] if 1 <= field <= len(fields) else None)
      label = field.lower().strip(" :")
      for each in fields:
          if label == (each["name"] or page[each["first"] - 1]["name"]).lower().strip(" :"):
              answer(each["id"])
      answer(fields[0]["id"] if len(fields) == 1 and not fields[0]["name"] else None)
    origin: skill
    step: 1
  answer: 1
- repl: main/type_in/find_field/read_page
  description: read_page
  observation: |-
    [1] [textbox] []
    [2] [button] [Submit]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: textbox
    name: ''
    text: ''
    parent: null
    first: 0
    end: 1
  - id: 2
    role: button
    name: Submit
    text: Submit
    parent: null
    first: 1
    end: 2
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Submit'''
  observation: |-
    [1] [textbox] [] value: Dannie
    [2] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      The task is over.
    origin: skill
    step: 1
    actions:
    - number: 2
      action: click [2]
      observation: The task is over.
      reward: 1.0
      terminated: true
      success: true
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Submit'', '''''
  observation: |-
    [1] [textbox] [] value: Dannie
    [2] [button] [Submit]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      page = read_page()
      holders = [each for each in page if inside and inside in each["text"]]
      around = min(holders, key=lambda each: len(each["text"]), default=None)
      while True:
          part = page[around["first"] : around["end"]] if around else [] if inside else page
          named = [each for each in part if each["id"] and each["name"].lower() == name.lower()]
          named = [each for each in named if each["name"] == name] or named
          named = [each for each in named if each["role"] in ("button", "link", "checkbox", "radio", "tab")] or named
          if named:
              answer(None if inside and len(named) > 1 else named[0]["id"])
          if not around or around["parent"] is None or around["role"] in ("listitem", "row", "article"):
              break
          around = page[around["parent"]]
      answer(None)
    origin: skill
    step: 1
  answer: 2
- repl: main/click/find/read_page
  description: read_page
  observation: |-
    [1] [textbox] [] value: Dannie
    [2] [button] [Submit]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: textbox
    name: ''
    text: ''
    parent: null
    first: 0
    end: 1
  - id: 2
    role: button
    name: Submit
    text: Submit
    parent: null
    first: 1
    end: 2
---
version: 2
id: miniwob-login
domain: browser.miniwob
author: model-written
verified: true
seed: 1009
observation: |-
  [1] [paragraph] []
    [text] [Username]
    [2] [textbox] []
  [3] [paragraph] []
    [text] [Password]
    [4] [textbox] []
  [5] [button] [Login]
calls:
- repl: main
  description: Enter the username "emile" and the password "Mm" into the text fields and press login.
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] []
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] []
    [5] [button] [Login]
  cells:
  - code: |-
      type_in("Username", "emile")
      type_in("Password", "Mm")
      click("Login")
    step: 1
- repl: main/type_in
  description: Fill a text field, given by its label or by its number from 1.
  arguments: '''Username'', ''emile'''
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] []
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] []
    [5] [button] [Login]
  cells:
  - code: |
      field, text = get_args()
      if (found := find_field(field, ("textbox", "searchbox", "spinbutton"))) is None:
          fail(f"the page has no text field {field!r}")
      if (seen := act(f"type [{found}] [{text}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      [1] [paragraph] []
        [text] [Username]
        [2] [textbox] [] value: emile
      [3] [paragraph] []
        [text] [Password]
        [4] [textbox] []
      [5] [button] [Login]
    origin: skill
    step: 1
    actions:
    - number: 1
      action: type [2] [emile]
      observation: |-
        [1] [paragraph] []
          [text] [Username]
          [2] [textbox] [] value: emile
        [3] [paragraph] []
          [text] [Password]
          [4] [textbox] []
        [5] [button] [Login]
- repl: main/type_in/find_field
  description: find_field
  arguments: '''Username'', (''textbox'', ''searchbox'', ''spinbutton'')'
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] []
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] []
    [5] [button] [Login]
  cells:
  - code: |
      field, roles = get_args()
      page = read_page()
      fields = [each for each in page if each["role"] in roles]
      if isinstance(field, int):
          answer(fields[field - 1]["id"] if 1 <= field <= len(fields) else None)
      label = field.lower().strip(" :")
      for each in fields:
          if label == (each["name"] or page[each["first"] - 1]["name"]).lower().strip(" :"):
              answer(each["id"])
      answer(fields[0]["id"] if len(fields) == 1 and not fields[0]["name"] else None)
    origin: skill
    step: 1
  answer: 2
- repl: main/type_in/find_field/read_page
  description: read_page
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] []
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] []
    [5] [button] [Login]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: paragraph
    name: ''
    text: Username
    parent: null
    first: 0
    end: 3
  - id: null
    role: text
    name: Username
    text: Username
    parent: 0
    first: 1
    end: 2
  - id: 2
    role: textbox
    name: ''
    text: ''
    parent: 0
    first: 2
    end: 3
  - id: 3
    role: paragraph
    name: ''
    text: Password
    parent: null
    first: 3
    end: 6
  - id: null
    role: text
    name: Password
    text: Password
    parent: 3
    first: 4
    end: 5
  - id: 4
    role: textbox
    name: ''
    text: ''
    parent: 3
    first: 5
    end: 6
  - id: 5
    role: button
    name: Login
    text: Login
    parent: null
    first: 6
    end: 7
- repl: main/type_in
  description: Fill a text field, given by its label or by its number from 1.
  arguments: '''Password'', ''Mm'''
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] [] value: emile
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] []
    [5] [button] [Login]
  cells:
  - code: |
      field, text = get_args()
      if (found := find_field(field, ("textbox", "searchbox", "spinbutton"))) is None:
          fail(f"the page has no text field {field!r}")
      if (seen := act(f"type [{found}] [{text}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      [1] [paragraph] []
        [text] [Username]
        [2] [textbox] [] value: emile
      [3] [paragraph] []
        [text] [Password]
        [4] [textbox] [] value: Mm
      [5] [button] [Login]
    origin: skill
    step: 2
    actions:
    - number: 2
      action: type [4] [Mm]
      observation: |-
        [1] [paragraph] []
          [text] [Username]
          [2] [textbox] [] value: emile
        [3] [paragraph] []
          [text] [Password]
          [4] [textbox] [] value: Mm
        [5] [button] [Login]
- repl: main/type_in/find_field
  description: find_field
  arguments: '''Password'', (''textbox'', ''searchbox'', ''spinbutton'')'
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] [] value: emile
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] []
    [5] [button] [Login]
  cells:
  - code: |
      field, roles = get_args()
      page = read_page()
      fields = [each for each in page if each["role"] in roles]
      if isinstance(field, int):
          answer(fields[field - 1]["id"] if 1 <= field <= len(fields) else None)
      label = field.lower().strip(" :")
      for each in fields:
          if label == (each["name"] or page[each["first"] - 1]["name"]).lower().strip(" :"):
              answer(each["id"])
      answer(fields[0]["id"] if len(fields) == 1 and not fields[0]["name"] else None)
    origin: skill
    step: 2
  answer: 4
- repl: main/type_in/find_field/read_page
  description: read_page
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] [] value: emile
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] []
    [5] [button] [Login]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 2
  answer:
  - id: 1
    role: paragraph
    name: ''
    text: Username
    parent: null
    first: 0
    end: 3
  - id: null
    role: text
    name: Username
    text: Username
    parent: 0
    first: 1
    end: 2
  - id: 2
    role: textbox
    name: ''
    text: ''
    parent: 0
    first: 2
    end: 3
  - id: 3
    role: paragraph
    name: ''
    text: Password
    parent: null
    first: 3
    end: 6
  - id: null
    role: text
    name: Password
    text: Password
    parent: 3
    first: 4
    end: 5
  - id: 4
    role: textbox
    name: ''
    text: ''
    parent: 3
    first: 5
    end: 6
  - id: 5
    role: button
    name: Login
    text: Login
    parent: null
    first: 6
    end: 7
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Login'''
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] [] value: emile
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] [] value: Mm
    [5] [button] [Login]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      The task is over.
    origin: skill
    step: 1
    actions:
    - number: 3
      action: click [5]
      observation: The task is over.
      reward: 1.0
      terminated: true
      success: true
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Login'', '''''
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] [] value: emile
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] [] value: Mm
    [5] [button] [Login]
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      page = read_page()
      holders = [each for each in page if inside and inside in each["text"]]
      around = min(holders, key=lambda each: len(each["text"]), default=None)
      while True:
          part = page[around["first"] : around["end"]] if around else [] if inside else page
          named = [each for each in part if each["id"] and each["name"].lower() == name.lower()]
          named = [each for each in named if each["name"] == name] or named
          named = [each for each in named if each["role"] in ("button", "link", "checkbox", "radio", "tab")] or named
          if named:
              answer(None if inside and len(named) > 1 else named[0]["id"])
          if not around or around["parent"] is None or around["role"] in ("listitem", "row", "article"):
              break
          around = page[around["parent"]]
      answer(None)
    origin: skill
    step: 1
  answer: 5
- repl: main/click/find/read_page
  description: read_page
  observation: |-
    [1] [paragraph] []
      [text] [Username]
      [2] [textbox] [] value: emile
    [3] [paragraph] []
      [text] [Password]
      [4] [textbox] [] value: Mm
    [5] [button] [Login]
  cells:
  - code: |
      import re
      page, open_elements = [], []
      line = r"^( *)(?:\[(\d+)\] )?\[(\w+)\] \[(.*?)\](?: value: .*)?(?: \(\w+\))*$"
      for indent, key, role, name in re.findall(line, get_obs(), re.M):
          del open_elements[len(indent) // 2 :]
          parent = open_elements[-1]["first"] if open_elements else None
          element = {"id": int(key) if key else None, "role": role, "name": name, "text": "", "parent": parent}
          page.append(element := element | {"first": len(page)})
          open_elements.append(element)
          for each in open_elements:
              each["text"], each["end"] = f"{each['text']} {name}".strip(), len(page)
      answer(page)
    origin: skill
    step: 1
  answer:
  - id: 1
    role: paragraph
    name: ''
    text: Username
    parent: null
    first: 0
    end: 3
  - id: null
    role: text
    name: Username
    text: Username
    parent: 0
    first: 1
    end: 2
  - id: 2
    role: textbox
    name: ''
    text: ''
    parent: 0
    first: 2
    end: 3
  - id: 3
    role: paragraph
    name: ''
    text: Password
    parent: null
    first: 3
    end: 6
  - id: null
    role: text
    name: Password
    text: Password
    parent: 3
    first: 4
    end: 5
  - id: 4
    role: textbox
    name: ''
    text: ''
    parent: 3
    first: 5
    end: 6
  - id: 5
    role: button
    name: Login
    text: Login
    parent: null
    first: 6
    end: 7
