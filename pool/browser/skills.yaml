version: 2
id: browser-skills
domain: browser
author: model-written
skills:
- name: click
  parameters: name, inside=""
  description: Click the element of that name; if there are several, the one in the part of the page with that text.
  code: |
    name, inside = (get_args(), "") if isinstance(get_args(), str) else get_args()
    if (found := find(name, inside)) is None:
        fail(f"no element is named {name!r}" + (" there, or several are" if inside else ""))
    if (seen := act(f"click [{found}]")).startswith("Invalid action"):
        fail(seen.splitlines()[0])
    answer()
- name: type_in
  parameters: field, text
  description: Fill a text field, given by its label or by its number from 1.
  code: |
    field, text = get_args()
    if (found := find_field(field, ("textbox", "searchbox", "spinbutton"))) is None:
        fail(f"the page has no text field {field!r}")
    if (seen := act(f"type [{found}] [{text}]")).startswith("Invalid action"):
        fail(seen.splitlines()[0])
    answer()
- name: select
  parameters: field, option
  description: Choose an option of a list, given by its label or by its number from 1.
  code: |
    field, option = get_args()
    if (found := find_field(field, ("combobox", "listbox"))) is None:
        fail(f"the page has no list {field!r}")
    if (seen := act(f"select [{found}] [{option}]")).startswith("Invalid action"):
        fail(seen.splitlines()[0])
    answer()
- name: texts
  parameters: role
  description: The whole text of each element with that role, such as "listitem", "row" or "generic".
  code: |
    answer([element["text"] for element in read_page() if element["role"] == get_args()])
- name: find
  parameters: name, inside=""
  description: The id of the element of that name, or None.
  code: |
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
- name: find_field
  parameters: field, roles
  code: |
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
- name: read_page
  parameters: ''
  code: |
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
