version: 2
id: webshop-skills
domain: webshop
author: model-written
skills:
- name: search_shop
  parameters: query, max_price=None
  description: The items on the first page of results that are within the price.
  code: |
    import re
    query, max_price = (get_args(), None) if isinstance(get_args(), str) else get_args()
    rows = re.findall(r"^\[(\w+)\]\n.*\n\$([\d.]+)", act(f"search[{query}]"), re.M)
    affordable = [asin for asin, price in rows if max_price is None or float(price) <= float(max_price)]
    answer([(query, asin) for asin in affordable or [asin for asin, _ in rows]])
- name: count_matches
  parameters: item, wanted
  description: Read an item's pages, and count the wanted phrases that they mention.
  code: |
    import re
    item, wanted = get_args()
    pages = [open_item(item), act("click[Description]"), act("click[< Prev]"), act("click[Features]")]
    text = " ".join(re.findall(r"\w+", " ".join(pages).lower()))
    answer(sum(f" {' '.join(re.findall(r'[a-z0-9]+', phrase.lower()))} " in f" {text} " for phrase in wanted))
- name: buy
  parameters: item, wanted
  description: Choose the item's options that are most like the wanted phrases, and buy it.
  code: |
    import re
    item, wanted = get_args()

    def words(text):
        return {word.removesuffix("s") or word for word in re.findall(r"[a-z]+|\d+(?:\.\d+)?", text.lower())}

    def likeness(value):
        own = words(value)
        return max((len(own & words(phrase)) / len(own | words(phrase) or " ") for phrase in wanted), default=0)

    for group in re.findall(r"^[^\[\n]+ \[(.*)\]$", open_item(item), re.M):
        if likeness(choice := max(group.split("]["), key=likeness)):
            act(f"click[{choice}]")
    act("click[Buy Now]")
    answer()
- name: open_item
  parameters: item
  code: |
    query, asin = get_args()
    if f"[{asin}]" not in get_obs():
        act(f"search[{query}]")
    answer(act(f"click[{asin}]"))
