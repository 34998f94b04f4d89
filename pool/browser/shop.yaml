version: 2
id: browser-loop
domain: browser
author: model-written
verified: true
observation: |-
  url: http://127.0.0.1:34513/
  [1] [heading] [Shop]
  [2] [generic] []
    [3] [textbox] [Search]
    [4] [button] [Go]
  [5] [paragraph] [In the cart: 0]
  [6] [list] []
    [7] [listitem] []
      [8] [heading] [Tin mug]
      [9] [paragraph] [$6.50]
      [10] [button] [Add to cart]
    [11] [listitem] []
      [12] [heading] [Wool scarf]
      [13] [paragraph] [$31.00]
      [14] [button] [Add to cart]
  [15] [link] [Next]
judged: false
calls:
- repl: main
  description: Add every product under $10 to the cart, from all the pages.
  cells:
  - code: print(get_obs()[:1000])
    output: |
      url: http://127.0.0.1:34513/
      [1] [heading] [Shop]
      [2] [generic] []
        [3] [textbox] [Search]
        [4] [button] [Go]
      [5] [paragraph] [In the cart: 0]
      [6] [list] []
        [7] [listitem] []
          [8] [heading] [Tin mug]
          [9] [paragraph] [$6.50]
          [10] [button] [Add to cart]
        [11] [listitem] []
          [12] [heading] [Wool scarf]
          [13] [paragraph] [$31.00]
          [14] [button] [Add to cart]
      [15] [link] [Next]
    step: 1
  - code: |-
      import re
      added = []
      while True:
          for item in texts("listitem"):
              price = re.search(r"\$([\d.]+)", item)
              if price and float(price[1]) < 10:
                  click("Add to cart", inside=item)
                  added.append(item)
          if not find("Next"):
              break
          click("Next")
      answer(len(added))
    step: 2
  answer: 2
- repl: main/texts
  description: The whole text of each element with that role, such as "listitem", "row" or "generic".
  arguments: '''listitem'''
  cells:
  - code: |
      answer([element["text"] for element in read_page() if element["role"] == get_args()])
    origin: skill
    step: 1
  answer:
  - Tin mug $6.50 Add to cart
  - Wool scarf $31.00 Add to cart
- repl: main/texts/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 0'
    text: 'In the cart: 0'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Tin mug $6.50 Add to cart Wool scarf $31.00 Add to cart
    parent: null
    first: 5
    end: 14
  - id: 7
    role: listitem
    name: ''
    text: Tin mug $6.50 Add to cart
    parent: 5
    first: 6
    end: 10
  - id: 8
    role: heading
    name: Tin mug
    text: Tin mug
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: $6.50
    text: $6.50
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: button
    name: Add to cart
    text: Add to cart
    parent: 6
    first: 9
    end: 10
  - id: 11
    role: listitem
    name: ''
    text: Wool scarf $31.00 Add to cart
    parent: 5
    first: 10
    end: 14
  - id: 12
    role: heading
    name: Wool scarf
    text: Wool scarf
    parent: 10
    first: 11
    end: 12
  - id: 13
    role: paragraph
    name: $31.00
    text: $31.00
    parent: 10
    first: 12
    end: 13
  - id: 14
    role: button
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Add to cart'', inside=''Tin mug $6.50 Add to cart'''
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      url: http://127.0.0.1:34513/?page=1
      [1] [heading] [Shop]
      [2] [generic] []
        [3] [textbox] [Search]
        [4] [button] [Go]
      [5] [paragraph] [In the cart: 1]
      [6] [list] []
        [7] [listitem] []
          [8] [heading] [Tin mug]
          [9] [paragraph] [$6.50]
          [10] [button] [Add to cart]
        [11] [listitem] []
          [12] [heading] [Wool scarf]
          [13] [paragraph] [$31.00]
          [14] [button] [Add to cart]
      [15] [link] [Next]
    origin: skill
    step: 1
    actions:
    - number: 1
      action: click [10]
      observation: |-
        url: http://127.0.0.1:34513/?page=1
        [1] [heading] [Shop]
        [2] [generic] []
          [3] [textbox] [Search]
          [4] [button] [Go]
        [5] [paragraph] [In the cart: 1]
        [6] [list] []
          [7] [listitem] []
            [8] [heading] [Tin mug]
            [9] [paragraph] [$6.50]
            [10] [button] [Add to cart]
          [11] [listitem] []
            [12] [heading] [Wool scarf]
            [13] [paragraph] [$31.00]
            [14] [button] [Add to cart]
        [15] [link] [Next]
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Add to cart'', ''Tin mug $6.50 Add to cart'''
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
  answer: 10
- repl: main/click/find/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 0'
    text: 'In the cart: 0'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Tin mug $6.50 Add to cart Wool scarf $31.00 Add to cart
    parent: null
    first: 5
    end: 14
  - id: 7
    role: listitem
    name: ''
    text: Tin mug $6.50 Add to cart
    parent: 5
    first: 6
    end: 10
  - id: 8
    role: heading
    name: Tin mug
    text: Tin mug
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: $6.50
    text: $6.50
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: button
    name: Add to cart
    text: Add to cart
    parent: 6
    first: 9
    end: 10
  - id: 11
    role: listitem
    name: ''
    text: Wool scarf $31.00 Add to cart
    parent: 5
    first: 10
    end: 14
  - id: 12
    role: heading
    name: Wool scarf
    text: Wool scarf
    parent: 10
    first: 11
    end: 12
  - id: 13
    role: paragraph
    name: $31.00
    text: $31.00
    parent: 10
    first: 12
    end: 13
  - id: 14
    role: button
- repl: main/find
  description: The id of the element of that name, or None.
  arguments: '''Next'''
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
  answer: 15
- repl: main/find/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 1'
    text: 'In the cart: 1'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Tin mug $6.50 Add to cart Wool scarf $31.00 Add to cart
    parent: null
    first: 5
    end: 14
  - id: 7
    role: listitem
    name: ''
    text: Tin mug $6.50 Add to cart
    parent: 5
    first: 6
    end: 10
  - id: 8
    role: heading
    name: Tin mug
    text: Tin mug
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: $6.50
    text: $6.50
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: button
    name: Add to cart
    text: Add to cart
    parent: 6
    first: 9
    end: 10
  - id: 11
    role: listitem
    name: ''
    text: Wool scarf $31.00 Add to cart
    parent: 5
    first: 10
    end: 14
  - id: 12
    role: heading
    name: Wool scarf
    text: Wool scarf
    parent: 10
    first: 11
    end: 12
  - id: 13
    role: paragraph
    name: $31.00
    text: $31.00
    parent: 10
    first: 12
    end: 13
  - id: 14
    role: button
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Next'''
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      url: http://127.0.0.1:34513/?page=2&q=
      [1] [heading] [Shop]
      [2] [generic] []
        [3] [textbox] [Search]
        [4] [button] [Go]
      [5] [paragraph] [In the cart: 1]
      [6] [list] []
        [7] [listitem] []
          [8] [heading] [Clay mug]
          [9] [paragraph] [Sold out]
        [10] [listitem] []
          [11] [heading] [Pencil set]
          [12] [paragraph] [$4.00]
          [13] [button] [Add to cart]
    origin: skill
    step: 2
    actions:
    - number: 2
      action: click [15]
      observation: |-
        url: http://127.0.0.1:34513/?page=2&q=
        [1] [heading] [Shop]
        [2] [generic] []
          [3] [textbox] [Search]
          [4] [button] [Go]
        [5] [paragraph] [In the cart: 1]
        [6] [list] []
          [7] [listitem] []
            [8] [heading] [Clay mug]
            [9] [paragraph] [Sold out]
          [10] [listitem] []
            [11] [heading] [Pencil set]
            [12] [paragraph] [$4.00]
            [13] [button] [Add to cart]
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Next'', '''''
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
  answer: 15
- repl: main/click/find/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 1'
    text: 'In the cart: 1'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Tin mug $6.50 Add to cart Wool scarf $31.00 Add to cart
    parent: null
    first: 5
    end: 14
  - id: 7
    role: listitem
    name: ''
    text: Tin mug $6.50 Add to cart
    parent: 5
    first: 6
    end: 10
  - id: 8
    role: heading
    name: Tin mug
    text: Tin mug
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: $6.50
    text: $6.50
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: button
    name: Add to cart
    text: Add to cart
    parent: 6
    first: 9
    end: 10
  - id: 11
    role: listitem
    name: ''
    text: Wool scarf $31.00 Add to cart
    parent: 5
    first: 10
    end: 14
  - id: 12
    role: heading
    name: Wool scarf
    text: Wool scarf
    parent: 10
    first: 11
    end: 12
  - id: 13
    role: paragraph
    name: $31.00
    text: $31.00
    parent: 10
    first: 12
    end: 13
  - id: 14
    role: button
- repl: main/texts
  description: The whole text of each element with that role, such as "listitem", "row" or "generic".
  arguments: '''listitem'''
  cells:
  - code: |
      answer([element["text"] for element in read_page() if element["role"] == get_args()])
    origin: skill
    step: 2
  answer:
  - Clay mug Sold out
  - Pencil set $4.00 Add to cart
- repl: main/texts/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 1'
    text: 'In the cart: 1'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Clay mug Sold out Pencil set $4.00 Add to cart
    parent: null
    first: 5
    end: 13
  - id: 7
    role: listitem
    name: ''
    text: Clay mug Sold out
    parent: 5
    first: 6
    end: 9
  - id: 8
    role: heading
    name: Clay mug
    text: Clay mug
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: Sold out
    text: Sold out
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: listitem
    name: ''
    text: Pencil set $4.00 Add to cart
    parent: 5
    first: 9
    end: 13
  - id: 11
    role: heading
    name: Pencil set
    text: Pencil set
    parent: 9
    first: 10
    end: 11
  - id: 12
    role: paragraph
    name: $4.00
    text: $4.00
    parent: 9
    first: 11
    end: 12
  - id: 13
    role: button
    name: Add to cart
    text: Add to cart
    parent: 9
    first: 12
    end: 13
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Add to cart'', inside=''Pencil set $4.00 Add to cart'''
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      url: http://127.0.0.1:34513/?page=2
      [1] [heading] [Shop]
      [2] [generic] []
        [3] [textbox] [Search]
        [4] [button] [Go]
      [5] [paragraph] [In the cart: 2]
      [6] [list] []
        [7] [listitem] []
          [8] [heading] [Clay mug]
          [9] [paragraph] [Sold out]
        [10] [listitem] []
          [11] [heading] [Pencil set]
          [12] [paragraph] [$4.00]
          [13] [button] [Add to cart]
    origin: skill
    step: 3
    actions:
    - number: 3
      action: click [13]
      observation: |-
        url: http://127.0.0.1:34513/?page=2
        [1] [heading] [Shop]
        [2] [generic] []
          [3] [textbox] [Search]
          [4] [button] [Go]
        [5] [paragraph] [In the cart: 2]
        [6] [list] []
          [7] [listitem] []
            [8] [heading] [Clay mug]
            [9] [paragraph] [Sold out]
          [10] [listitem] []
            [11] [heading] [Pencil set]
            [12] [paragraph] [$4.00]
            [13] [button] [Add to cart]
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Add to cart'', ''Pencil set $4.00 Add to cart'''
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
  answer: 13
- repl: main/click/find/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 1'
    text: 'In the cart: 1'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Clay mug Sold out Pencil set $4.00 Add to cart
    parent: null
    first: 5
    end: 13
  - id: 7
    role: listitem
    name: ''
    text: Clay mug Sold out
    parent: 5
    first: 6
    end: 9
  - id: 8
    role: heading
    name: Clay mug
    text: Clay mug
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: Sold out
    text: Sold out
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: listitem
    name: ''
    text: Pencil set $4.00 Add to cart
    parent: 5
    first: 9
    end: 13
  - id: 11
    role: heading
    name: Pencil set
    text: Pencil set
    parent: 9
    first: 10
    end: 11
  - id: 12
    role: paragraph
    name: $4.00
    text: $4.00
    parent: 9
    first: 11
    end: 12
  - id: 13
    role: button
    name: Add to cart
    text: Add to cart
    parent: 9
    first: 12
    end: 13
- repl: main/find
  description: The id of the element of that name, or None.
  arguments: '''Next'''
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
- repl: main/find/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 2'
    text: 'In the cart: 2'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Clay mug Sold out Pencil set $4.00 Add to cart
    parent: null
    first: 5
    end: 13
  - id: 7
    role: listitem
    name: ''
    text: Clay mug Sold out
    parent: 5
    first: 6
    end: 9
  - id: 8
    role: heading
    name: Clay mug
    text: Clay mug
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: Sold out
    text: Sold out
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: listitem
    name: ''
    text: Pencil set $4.00 Add to cart
    parent: 5
    first: 9
    end: 13
  - id: 11
    role: heading
    name: Pencil set
    text: Pencil set
    parent: 9
    first: 10
    end: 11
  - id: 12
    role: paragraph
    name: $4.00
    text: $4.00
    parent: 9
    first: 11
    end: 12
  - id: 13
    role: button
    name: Add to cart
    text: Add to cart
    parent: 9
    first: 12
    end: 13
---
version: 2
id: browser-search
domain: browser
author: model-written
verified: true
observation: |-
  url: http://127.0.0.1:34513/
  [1] [heading] [Shop]
  [2] [generic] []
    [3] [textbox] [Search]
    [4] [button] [Go]
  [5] [paragraph] [In the cart: 0]
  [6] [list] []
    [7] [listitem] []
      [8] [heading] [Tin mug]
      [9] [paragraph] [$6.50]
      [10] [button] [Add to cart]
    [11] [listitem] []
      [12] [heading] [Wool scarf]
      [13] [paragraph] [$31.00]
      [14] [button] [Add to cart]
  [15] [link] [Next]
judged: false
calls:
- repl: main
  description: Search for a scarf. What does it cost?
  cells:
  - code: print(get_obs()[:1000])
    output: |
      url: http://127.0.0.1:34513/
      [1] [heading] [Shop]
      [2] [generic] []
        [3] [textbox] [Search]
        [4] [button] [Go]
      [5] [paragraph] [In the cart: 0]
      [6] [list] []
        [7] [listitem] []
          [8] [heading] [Tin mug]
          [9] [paragraph] [$6.50]
          [10] [button] [Add to cart]
        [11] [listitem] []
          [12] [heading] [Wool scarf]
          [13] [paragraph] [$31.00]
          [14] [button] [Add to cart]
      [15] [link] [Next]
    step: 1
  - code: |-
      type_in("Search", "scarf")
      click("Go")
      print(texts("listitem"))
    output: |
      ['Wool scarf $31.00 Add to cart']
    step: 2
  - code: answer("$31.00")
    step: 3
  answer: $31.00
- repl: main/type_in
  description: Fill a text field, given by its label or by its number from 1.
  arguments: '''Search'', ''scarf'''
  cells:
  - code: |
      field, text = get_args()
      if (found := find_field(field, ("textbox", "searchbox", "spinbutton"))) is None:
          fail(f"the page has no text field {field!r}")
      if (seen := act(f"type [{found}] [{text}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      url: http://127.0.0.1:34513/
      [1] [heading] [Shop]
      [2] [generic] []
        [3] [textbox] [Search] value: scarf
        [4] [button] [Go]
      [5] [paragraph] [In the cart: 0]
      [6] [list] []
        [7] [listitem] []
          [8] [heading] [Tin mug]
          [9] [paragraph] [$6.50]
          [10] [button] [Add to cart]
        [11] [listitem] []
          [12] [heading] [Wool scarf]
          [13] [paragraph] [$31.00]
          [14] [button] [Add to cart]
      [15] [link] [Next]
    origin: skill
    step: 1
    actions:
    - number: 1
      action: type [3] [scarf]
      observation: |-
        url: http://127.0.0.1:34513/
        [1] [heading] [Shop]
        [2] [generic] []
          [3] [textbox] [Search] value: scarf
          [4] [button] [Go]
        [5] [paragraph] [In the cart: 0]
        [6] [list] []
          [7] [listitem] []
            [8] [heading] [Tin mug]
            [9] [paragraph] [$6.50]
            [10] [button] [Add to cart]
          [11] [listitem] []
            [12] [heading] [Wool scarf]
            [13] [paragraph] [$31.00]
            [14] [button] [Add to cart]
        [15] [link] [Next]
- repl: main/type_in/find_field
  description: find_field
  arguments: '''Search'', (''textbox'', ''searchbox'', ''spinbutton'')'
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
  answer: 3
- repl: main/type_in/find_field/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 0'
    text: 'In the cart: 0'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Tin mug $6.50 Add to cart Wool scarf $31.00 Add to cart
    parent: null
    first: 5
    end: 14
  - id: 7
    role: listitem
    name: ''
    text: Tin mug $6.50 Add to cart
    parent: 5
    first: 6
    end: 10
  - id: 8
    role: heading
    name: Tin mug
    text: Tin mug
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: $6.50
    text: $6.50
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: button
    name: Add to cart
    text: Add to cart
    parent: 6
    first: 9
    end: 10
  - id: 11
    role: listitem
    name: ''
    text: Wool scarf $31.00 Add to cart
    parent: 5
    first: 10
    end: 14
  - id: 12
    role: heading
    name: Wool scarf
    text: Wool scarf
    parent: 10
    first: 11
    end: 12
  - id: 13
    role: paragraph
    name: $31.00
    text: $31.00
    parent: 10
    first: 12
    end: 13
  - id: 14
    role: button
- repl: main/click
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  arguments: '''Go'''
  cells:
  - code: |
      name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
      if (found := find(name, inside)) is None:
          fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
      if (seen := act(f"click [{found}]")).startswith("Invalid action"):
          fail(seen.splitlines()[0])
      answer()
    output: |
      url: http://127.0.0.1:34513/?q=scarf
      [1] [heading] [Shop]
      [2] [generic] []
        [3] [textbox] [Search]
        [4] [button] [Go]
      [5] [paragraph] [In the cart: 0]
      [6] [list] []
        [7] [listitem] []
          [8] [heading] [Wool scarf]
          [9] [paragraph] [$31.00]
          [10] [button] [Add to cart]
    origin: skill
    step: 1
    actions:
    - number: 2
      action: click [4]
      observation: |-
        url: http://127.0.0.1:34513/?q=scarf
        [1] [heading] [Shop]
        [2] [generic] []
          [3] [textbox] [Search]
          [4] [button] [Go]
        [5] [paragraph] [In the cart: 0]
        [6] [list] []
          [7] [listitem] []
            [8] [heading] [Wool scarf]
            [9] [paragraph] [$31.00]
            [10] [button] [Add to cart]
- repl: main/click/find
  description: The id of the element of that name, or None.
  arguments: '''Go'', '''''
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
  answer: 4
- repl: main/click/find/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 0'
    text: 'In the cart: 0'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Tin mug $6.50 Add to cart Wool scarf $31.00 Add to cart
    parent: null
    first: 5
    end: 14
  - id: 7
    role: listitem
    name: ''
    text: Tin mug $6.50 Add to cart
    parent: 5
    first: 6
    end: 10
  - id: 8
    role: heading
    name: Tin mug
    text: Tin mug
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: $6.50
    text: $6.50
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: button
    name: Add to cart
    text: Add to cart
    parent: 6
    first: 9
    end: 10
  - id: 11
    role: listitem
    name: ''
    text: Wool scarf $31.00 Add to cart
    parent: 5
    first: 10
    end: 14
  - id: 12
    role: heading
    name: Wool scarf
    text: Wool scarf
    parent: 10
    first: 11
    end: 12
  - id: 13
    role: paragraph
    name: $31.00
    text: $31.00
    parent: 10
    first: 12
    end: 13
  - id: 14
    role: button
- repl: main/texts
  description: The whole text of each element with that role, such as "listitem", "row" or "generic".
  arguments: '''listitem'''
  cells:
  - code: |
      answer([element["text"] for element in read_page() if element["role"] == get_args()])
    origin: skill
    step: 1
  answer:
  - Wool scarf $31.00 Add to cart
- repl: main/texts/read_page
  description: read_page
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
    role: heading
    name: Shop
    text: Shop
    parent: null
    first: 0
    end: 1
  - id: 2
    role: generic
    name: ''
    text: Search Go
    parent: null
    first: 1
    end: 4
  - id: 3
    role: textbox
    name: Search
    text: Search
    parent: 1
    first: 2
    end: 3
  - id: 4
    role: button
    name: Go
    text: Go
    parent: 1
    first: 3
    end: 4
  - id: 5
    role: paragraph
    name: 'In the cart: 0'
    text: 'In the cart: 0'
    parent: null
    first: 4
    end: 5
  - id: 6
    role: list
    name: ''
    text: Wool scarf $31.00 Add to cart
    parent: null
    first: 5
    end: 10
  - id: 7
    role: listitem
    name: ''
    text: Wool scarf $31.00 Add to cart
    parent: 5
    first: 6
    end: 10
  - id: 8
    role: heading
    name: Wool scarf
    text: Wool scarf
    parent: 6
    first: 7
    end: 8
  - id: 9
    role: paragraph
    name: $31.00
    text: $31.00
    parent: 6
    first: 8
    end: 9
  - id: 10
    role: button
    name: Add to cart
    text: Add to cart
    parent: 6
    first: 9
    end: 10
