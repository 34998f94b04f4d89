version: 2
id: webshop-top-20
domain: webshop.top-20
author: model-written
verified: true
seed: 1
observation: |-
  WebShop
  Instruction:
  i would like a pack of 3 gluten free cookies in the sea salt caramel flavor, and price lower than 50.00 dollars
  [Search]
calls:
- repl: main
  description: i would like a pack of 3 gluten free cookies in the sea salt caramel flavor, and price lower than 50.00 dollars
  cells:
  - code: |-
      wanted = ["pack of 3", "gluten free", "sea salt caramel"]
      items = search_shop("pack of 3 gluten free cookies sea salt caramel flavor", max_price=50)
      items += search_shop("gluten free cookies", max_price=50)
      best = max(items, key=lambda item: count_matches(item, wanted))
      buy(best, wanted)
    step: 1
- repl: main/search_shop
  description: The items on the first page of results that are within the price.
  arguments: '''pack of 3 gluten free cookies sea salt caramel flavor'', max_price=50'
  cells:
  - code: |
      import re
      query, max_price = (get_args(), None) if isinstance(get_args(), str) else get_args()
      rows = re.findall(r"^\[(\w+)\]\n.*\n\$([\d.]+)", act(f"search[{query}]"), re.M)
      affordable = [asin for asin, price in rows if max_price is None or float(price) <= float(max_price)]
      answer([(query, asin) for asin in affordable or [asin for asin, _ in rows]])
    output: |
      [Back to Search]
      Page 1 (Total results: 4)
      [Next >]
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [X000000005]
      Millbrook Butter Cookies
      $7.25
      [X000000010]
      Linkwell HDMI Cable
      $8.0 to $15.0
      [X000000006]
      Fernway Argan Shampoo
      $14.0
    origin: skill
    step: 1
    actions:
    - number: 1
      action: search[pack of 3 gluten free cookies sea salt caramel flavor]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
        [X000000005]
        Millbrook Butter Cookies
        $7.25
        [X000000010]
        Linkwell HDMI Cable
        $8.0 to $15.0
        [X000000006]
        Fernway Argan Shampoo
        $14.0
  answer:
  - - pack of 3 gluten free cookies sea salt caramel flavor
    - X000000004
  - - pack of 3 gluten free cookies sea salt caramel flavor
    - X000000005
  - - pack of 3 gluten free cookies sea salt caramel flavor
    - X000000010
  - - pack of 3 gluten free cookies sea salt caramel flavor
    - X000000006
- repl: main/search_shop
  description: The items on the first page of results that are within the price.
  arguments: '''gluten free cookies'', max_price=50'
  cells:
  - code: |
      import re
      query, max_price = (get_args(), None) if isinstance(get_args(), str) else get_args()
      rows = re.findall(r"^\[(\w+)\]\n.*\n\$([\d.]+)", act(f"search[{query}]"), re.M)
      affordable = [asin for asin, price in rows if max_price is None or float(price) <= float(max_price)]
      answer([(query, asin) for asin in affordable or [asin for asin, _ in rows]])
    output: |
      [Back to Search]
      Page 1 (Total results: 3)
      [Next >]
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [X000000005]
      Millbrook Butter Cookies
      $7.25
      [X000000006]
      Fernway Argan Shampoo
      $14.0
    origin: skill
    step: 2
    actions:
    - number: 2
      action: search[gluten free cookies]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 3)
        [Next >]
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
        [X000000005]
        Millbrook Butter Cookies
        $7.25
        [X000000006]
        Fernway Argan Shampoo
        $14.0
  answer:
  - - gluten free cookies
    - X000000004
  - - gluten free cookies
    - X000000005
  - - gluten free cookies
    - X000000006
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000004'), ['pack of 3', 'gluten free', 'sea salt caramel']
  cells:
  - code: |
      import re
      item, wanted = get_args()
      pages = [open_item(item), act("click[Description]"), act("click[< Prev]"), act("click[Features]")]
      text = " ".join(re.findall(r"\w+", " ".join(pages).lower()))
      answer(sum(f" {' '.join(re.findall(r'[a-z0-9]+', phrase.lower()))} " in f" {text} " for phrase in wanted))
    output: |
      [Back to Search]
      [< Prev]
      Crisp cookies from a small bakery.
      [Back to Search]
      [< Prev]
      flavor [ginger][sea salt caramel]
      size [6 ounce (pack of 1)][6 ounce (pack of 3)]
      Oakfield Oat Cookies
      Price: $9.9 to $24.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Gluten free
      No added sugar
    origin: skill
    step: 1
    actions:
    - number: 4
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        Crisp cookies from a small bakery.
    - number: 5
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        flavor [ginger][sea salt caramel]
        size [6 ounce (pack of 1)][6 ounce (pack of 3)]
        Oakfield Oat Cookies
        Price: $9.9 to $24.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 6
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Gluten free
        No added sugar
  answer: 3
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000004')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      [< Prev]
      flavor [ginger][sea salt caramel]
      size [6 ounce (pack of 1)][6 ounce (pack of 3)]
      Oakfield Oat Cookies
      Price: $9.9 to $24.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 1
    actions:
    - number: 3
      action: click[X000000004]
      observation: |-
        [Back to Search]
        [< Prev]
        flavor [ginger][sea salt caramel]
        size [6 ounce (pack of 1)][6 ounce (pack of 3)]
        Oakfield Oat Cookies
        Price: $9.9 to $24.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    flavor [ginger][sea salt caramel]
    size [6 ounce (pack of 1)][6 ounce (pack of 3)]
    Oakfield Oat Cookies
    Price: $9.9 to $24.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000005'), ['pack of 3', 'gluten free', 'sea salt caramel']
  cells:
  - code: |
      import re
      item, wanted = get_args()
      pages = [open_item(item), act("click[Description]"), act("click[< Prev]"), act("click[Features]")]
      text = " ".join(re.findall(r"\w+", " ".join(pages).lower()))
      answer(sum(f" {' '.join(re.findall(r'[a-z0-9]+', phrase.lower()))} " in f" {text} " for phrase in wanted))
    output: |
      [Back to Search]
      [< Prev]
      Wheat cookies with caramel, in a tin.
      [Back to Search]
      [< Prev]
      Millbrook Butter Cookies
      Price: $7.25
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Keeps for a year
    origin: skill
    step: 2
    actions:
    - number: 9
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        Wheat cookies with caramel, in a tin.
    - number: 10
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        Millbrook Butter Cookies
        Price: $7.25
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 11
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Keeps for a year
  answer: 0
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000005')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      Page 1 (Total results: 4)
      [Next >]
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [X000000005]
      Millbrook Butter Cookies
      $7.25
      [X000000010]
      Linkwell HDMI Cable
      $8.0 to $15.0
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [Back to Search]
      [< Prev]
      Millbrook Butter Cookies
      Price: $7.25
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 2
    actions:
    - number: 7
      action: search[pack of 3 gluten free cookies sea salt caramel flavor]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
        [X000000005]
        Millbrook Butter Cookies
        $7.25
        [X000000010]
        Linkwell HDMI Cable
        $8.0 to $15.0
        [X000000006]
        Fernway Argan Shampoo
        $14.0
    - number: 8
      action: click[X000000005]
      observation: |-
        [Back to Search]
        [< Prev]
        Millbrook Butter Cookies
        Price: $7.25
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    Millbrook Butter Cookies
    Price: $7.25
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000010'), ['pack of 3', 'gluten free', 'sea salt caramel']
  cells:
  - code: |
      import re
      item, wanted = get_args()
      pages = [open_item(item), act("click[Description]"), act("click[< Prev]"), act("click[Features]")]
      text = " ".join(re.findall(r"\w+", " ".join(pages).lower()))
      answer(sum(f" {' '.join(re.findall(r'[a-z0-9]+', phrase.lower()))} " in f" {text} " for phrase in wanted))
    output: |
      [Back to Search]
      [< Prev]
      A high speed cable for television.
      [Back to Search]
      [< Prev]
      size [3 feet][10 feet]
      style [1 pack][2 pack]
      Linkwell HDMI Cable
      Price: $8.0 to $15.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Gold plated
    origin: skill
    step: 3
    actions:
    - number: 14
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A high speed cable for television.
    - number: 15
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        size [3 feet][10 feet]
        style [1 pack][2 pack]
        Linkwell HDMI Cable
        Price: $8.0 to $15.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 16
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Gold plated
  answer: 0
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000010')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      Page 1 (Total results: 4)
      [Next >]
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [X000000005]
      Millbrook Butter Cookies
      $7.25
      [X000000010]
      Linkwell HDMI Cable
      $8.0 to $15.0
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [Back to Search]
      [< Prev]
      size [3 feet][10 feet]
      style [1 pack][2 pack]
      Linkwell HDMI Cable
      Price: $8.0 to $15.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 3
    actions:
    - number: 12
      action: search[pack of 3 gluten free cookies sea salt caramel flavor]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
        [X000000005]
        Millbrook Butter Cookies
        $7.25
        [X000000010]
        Linkwell HDMI Cable
        $8.0 to $15.0
        [X000000006]
        Fernway Argan Shampoo
        $14.0
    - number: 13
      action: click[X000000010]
      observation: |-
        [Back to Search]
        [< Prev]
        size [3 feet][10 feet]
        style [1 pack][2 pack]
        Linkwell HDMI Cable
        Price: $8.0 to $15.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    size [3 feet][10 feet]
    style [1 pack][2 pack]
    Linkwell HDMI Cable
    Price: $8.0 to $15.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000006'), ['pack of 3', 'gluten free', 'sea salt caramel']
  cells:
  - code: |
      import re
      item, wanted = get_args()
      pages = [open_item(item), act("click[Description]"), act("click[< Prev]"), act("click[Features]")]
      text = " ".join(re.findall(r"\w+", " ".join(pages).lower()))
      answer(sum(f" {' '.join(re.findall(r'[a-z0-9]+', phrase.lower()))} " in f" {text} " for phrase in wanted))
    output: |
      [Back to Search]
      [< Prev]
      A mild shampoo for dry hair.
      [Back to Search]
      [< Prev]
      Fernway Argan Shampoo
      Price: $14.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Sulfate free
      Not tested on animals
    origin: skill
    step: 4
    actions:
    - number: 19
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A mild shampoo for dry hair.
    - number: 20
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        Fernway Argan Shampoo
        Price: $14.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 21
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Sulfate free
        Not tested on animals
  answer: 0
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000006')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      Page 1 (Total results: 4)
      [Next >]
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [X000000005]
      Millbrook Butter Cookies
      $7.25
      [X000000010]
      Linkwell HDMI Cable
      $8.0 to $15.0
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [Back to Search]
      [< Prev]
      Fernway Argan Shampoo
      Price: $14.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 4
    actions:
    - number: 17
      action: search[pack of 3 gluten free cookies sea salt caramel flavor]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
        [X000000005]
        Millbrook Butter Cookies
        $7.25
        [X000000010]
        Linkwell HDMI Cable
        $8.0 to $15.0
        [X000000006]
        Fernway Argan Shampoo
        $14.0
    - number: 18
      action: click[X000000006]
      observation: |-
        [Back to Search]
        [< Prev]
        Fernway Argan Shampoo
        Price: $14.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    Fernway Argan Shampoo
    Price: $14.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('gluten free cookies', 'X000000004'), ['pack of 3', 'gluten free', 'sea salt caramel']
  cells:
  - code: |
      import re
      item, wanted = get_args()
      pages = [open_item(item), act("click[Description]"), act("click[< Prev]"), act("click[Features]")]
      text = " ".join(re.findall(r"\w+", " ".join(pages).lower()))
      answer(sum(f" {' '.join(re.findall(r'[a-z0-9]+', phrase.lower()))} " in f" {text} " for phrase in wanted))
    output: |
      [Back to Search]
      [< Prev]
      Crisp cookies from a small bakery.
      [Back to Search]
      [< Prev]
      flavor [ginger][sea salt caramel]
      size [6 ounce (pack of 1)][6 ounce (pack of 3)]
      Oakfield Oat Cookies
      Price: $9.9 to $24.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Gluten free
      No added sugar
    origin: skill
    step: 5
    actions:
    - number: 24
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        Crisp cookies from a small bakery.
    - number: 25
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        flavor [ginger][sea salt caramel]
        size [6 ounce (pack of 1)][6 ounce (pack of 3)]
        Oakfield Oat Cookies
        Price: $9.9 to $24.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 26
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Gluten free
        No added sugar
  answer: 3
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('gluten free cookies', 'X000000004')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      Page 1 (Total results: 3)
      [Next >]
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [X000000005]
      Millbrook Butter Cookies
      $7.25
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [Back to Search]
      [< Prev]
      flavor [ginger][sea salt caramel]
      size [6 ounce (pack of 1)][6 ounce (pack of 3)]
      Oakfield Oat Cookies
      Price: $9.9 to $24.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 5
    actions:
    - number: 22
      action: search[gluten free cookies]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 3)
        [Next >]
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
        [X000000005]
        Millbrook Butter Cookies
        $7.25
        [X000000006]
        Fernway Argan Shampoo
        $14.0
    - number: 23
      action: click[X000000004]
      observation: |-
        [Back to Search]
        [< Prev]
        flavor [ginger][sea salt caramel]
        size [6 ounce (pack of 1)][6 ounce (pack of 3)]
        Oakfield Oat Cookies
        Price: $9.9 to $24.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    flavor [ginger][sea salt caramel]
    size [6 ounce (pack of 1)][6 ounce (pack of 3)]
    Oakfield Oat Cookies
    Price: $9.9 to $24.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('gluten free cookies', 'X000000005'), ['pack of 3', 'gluten free', 'sea salt caramel']
  cells:
  - code: |
      import re
      item, wanted = get_args()
      pages = [open_item(item), act("click[Description]"), act("click[< Prev]"), act("click[Features]")]
      text = " ".join(re.findall(r"\w+", " ".join(pages).lower()))
      answer(sum(f" {' '.join(re.findall(r'[a-z0-9]+', phrase.lower()))} " in f" {text} " for phrase in wanted))
    output: |
      [Back to Search]
      [< Prev]
      Wheat cookies with caramel, in a tin.
      [Back to Search]
      [< Prev]
      Millbrook Butter Cookies
      Price: $7.25
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Keeps for a year
    origin: skill
    step: 6
    actions:
    - number: 29
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        Wheat cookies with caramel, in a tin.
    - number: 30
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        Millbrook Butter Cookies
        Price: $7.25
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 31
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Keeps for a year
  answer: 0
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('gluten free cookies', 'X000000005')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      Page 1 (Total results: 3)
      [Next >]
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [X000000005]
      Millbrook Butter Cookies
      $7.25
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [Back to Search]
      [< Prev]
      Millbrook Butter Cookies
      Price: $7.25
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 6
    actions:
    - number: 27
      action: search[gluten free cookies]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 3)
        [Next >]
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
        [X000000005]
        Millbrook Butter Cookies
        $7.25
        [X000000006]
        Fernway Argan Shampoo
        $14.0
    - number: 28
      action: click[X000000005]
      observation: |-
        [Back to Search]
        [< Prev]
        Millbrook Butter Cookies
        Price: $7.25
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    Millbrook Butter Cookies
    Price: $7.25
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('gluten free cookies', 'X000000006'), ['pack of 3', 'gluten free', 'sea salt caramel']
  cells:
  - code: |
      import re
      item, wanted = get_args()
      pages = [open_item(item), act("click[Description]"), act("click[< Prev]"), act("click[Features]")]
      text = " ".join(re.findall(r"\w+", " ".join(pages).lower()))
      answer(sum(f" {' '.join(re.findall(r'[a-z0-9]+', phrase.lower()))} " in f" {text} " for phrase in wanted))
    output: |
      [Back to Search]
      [< Prev]
      A mild shampoo for dry hair.
      [Back to Search]
      [< Prev]
      Fernway Argan Shampoo
      Price: $14.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Sulfate free
      Not tested on animals
    origin: skill
    step: 7
    actions:
    - number: 34
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A mild shampoo for dry hair.
    - number: 35
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        Fernway Argan Shampoo
        Price: $14.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 36
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Sulfate free
        Not tested on animals
  answer: 0
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('gluten free cookies', 'X000000006')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      Page 1 (Total results: 3)
      [Next >]
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [X000000005]
      Millbrook Butter Cookies
      $7.25
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [Back to Search]
      [< Prev]
      Fernway Argan Shampoo
      Price: $14.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 7
    actions:
    - number: 32
      action: search[gluten free cookies]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 3)
        [Next >]
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
        [X000000005]
        Millbrook Butter Cookies
        $7.25
        [X000000006]
        Fernway Argan Shampoo
        $14.0
    - number: 33
      action: click[X000000006]
      observation: |-
        [Back to Search]
        [< Prev]
        Fernway Argan Shampoo
        Price: $14.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    Fernway Argan Shampoo
    Price: $14.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/buy
  description: Choose the item's options that are most like the wanted phrases, and buy it.
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000004'), ['pack of 3', 'gluten free', 'sea salt caramel']
  cells:
  - code: |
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
    output: |
      You have clicked sea salt caramel.
      You have clicked 6 ounce (pack of 3).
      Your score (min 0.0, max 1.0): 1.0
    origin: skill
    step: 1
    actions:
    - number: 39
      action: click[sea salt caramel]
      observation: You have clicked sea salt caramel.
    - number: 40
      action: click[6 ounce (pack of 3)]
      observation: You have clicked 6 ounce (pack of 3).
    - number: 41
      action: click[Buy Now]
      observation: 'Your score (min 0.0, max 1.0): 1.0'
      reward: 1.0
      terminated: true
      success: true
- repl: main/buy/open_item
  description: open_item
  arguments: ('pack of 3 gluten free cookies sea salt caramel flavor', 'X000000004')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      Page 1 (Total results: 4)
      [Next >]
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [X000000005]
      Millbrook Butter Cookies
      $7.25
      [X000000010]
      Linkwell HDMI Cable
      $8.0 to $15.0
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [Back to Search]
      [< Prev]
      flavor [ginger][sea salt caramel]
      size [6 ounce (pack of 1)][6 ounce (pack of 3)]
      Oakfield Oat Cookies
      Price: $9.9 to $24.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 1
    actions:
    - number: 37
      action: search[pack of 3 gluten free cookies sea salt caramel flavor]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
        [X000000005]
        Millbrook Butter Cookies
        $7.25
        [X000000010]
        Linkwell HDMI Cable
        $8.0 to $15.0
        [X000000006]
        Fernway Argan Shampoo
        $14.0
    - number: 38
      action: click[X000000004]
      observation: |-
        [Back to Search]
        [< Prev]
        flavor [ginger][sea salt caramel]
        size [6 ounce (pack of 1)][6 ounce (pack of 3)]
        Oakfield Oat Cookies
        Price: $9.9 to $24.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    flavor [ginger][sea salt caramel]
    size [6 ounce (pack of 1)][6 ounce (pack of 3)]
    Oakfield Oat Cookies
    Price: $9.9 to $24.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
