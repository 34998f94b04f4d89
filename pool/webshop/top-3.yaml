version: 2
id: webshop-shampoo
domain: webshop
author: model-written
verified: true
observation: |-
  WebShop
  Instruction:
  i am looking for a sulfate free shampoo that is good for dry hair, and price lower than 50.00 dollars
  [Search]
calls:
- repl: main
  description: i am looking for a sulfate free shampoo that is good for dry hair, and price lower than 50.00 dollars
  cells:
  - code: |-
      wanted = ["sulfate free", "dry hair"]
      items = search_shop("sulfate free shampoo for dry hair", max_price=50)
      best = max(items, key=lambda item: count_matches(item, wanted))
      buy(best, wanted)
    step: 1
- repl: main/search_shop
  description: The items on the first page of results that are within the price.
  arguments: '''sulfate free shampoo for dry hair'', max_price=50'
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
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [X000000007]
      Brisk Daily Shampoo
      $6.0
      [X000000003]
      Regent Silk Shirt for Men
      $120.0
    origin: skill
    step: 1
    actions:
    - number: 1
      action: search[sulfate free shampoo for dry hair]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000006]
        Fernway Argan Shampoo
        $14.0
        [X000000007]
        Brisk Daily Shampoo
        $6.0
        [X000000003]
        Regent Silk Shirt for Men
        $120.0
  answer:
  - - sulfate free shampoo for dry hair
    - X000000006
  - - sulfate free shampoo for dry hair
    - X000000007
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('sulfate free shampoo for dry hair', 'X000000006'), ['sulfate free', 'dry hair']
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
    step: 1
    actions:
    - number: 3
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A mild shampoo for dry hair.
    - number: 4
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
    - number: 5
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Sulfate free
        Not tested on animals
  answer: 2
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('sulfate free shampoo for dry hair', 'X000000006')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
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
    step: 1
    actions:
    - number: 2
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
  arguments: ('sulfate free shampoo for dry hair', 'X000000007'), ['sulfate free', 'dry hair']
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
      A strong shampoo for oily hair.
      [Back to Search]
      [< Prev]
      Brisk Daily Shampoo
      Price: $6.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Sulfate based
    origin: skill
    step: 2
    actions:
    - number: 8
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A strong shampoo for oily hair.
    - number: 9
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        Brisk Daily Shampoo
        Price: $6.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 10
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Sulfate based
  answer: 0
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('sulfate free shampoo for dry hair', 'X000000007')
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
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [X000000007]
      Brisk Daily Shampoo
      $6.0
      [X000000003]
      Regent Silk Shirt for Men
      $120.0
      [Back to Search]
      [< Prev]
      Brisk Daily Shampoo
      Price: $6.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 2
    actions:
    - number: 6
      action: search[sulfate free shampoo for dry hair]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000006]
        Fernway Argan Shampoo
        $14.0
        [X000000007]
        Brisk Daily Shampoo
        $6.0
        [X000000003]
        Regent Silk Shirt for Men
        $120.0
    - number: 7
      action: click[X000000007]
      observation: |-
        [Back to Search]
        [< Prev]
        Brisk Daily Shampoo
        Price: $6.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    Brisk Daily Shampoo
    Price: $6.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/buy
  description: Choose the item's options that are most like the wanted phrases, and buy it.
  arguments: ('sulfate free shampoo for dry hair', 'X000000006'), ['sulfate free', 'dry hair']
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
      Your score (min 0.0, max 1.0): 1.0
    origin: skill
    step: 1
    actions:
    - number: 13
      action: click[Buy Now]
      observation: 'Your score (min 0.0, max 1.0): 1.0'
      reward: 1.0
      terminated: true
      success: true
- repl: main/buy/open_item
  description: open_item
  arguments: ('sulfate free shampoo for dry hair', 'X000000006')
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
      [X000000006]
      Fernway Argan Shampoo
      $14.0
      [X000000007]
      Brisk Daily Shampoo
      $6.0
      [X000000003]
      Regent Silk Shirt for Men
      $120.0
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
    step: 1
    actions:
    - number: 11
      action: search[sulfate free shampoo for dry hair]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000006]
        Fernway Argan Shampoo
        $14.0
        [X000000007]
        Brisk Daily Shampoo
        $6.0
        [X000000003]
        Regent Silk Shirt for Men
        $120.0
    - number: 12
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
---
version: 2
id: webshop-cookies
domain: webshop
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
  answer:
  - - pack of 3 gluten free cookies sea salt caramel flavor
    - X000000004
  - - pack of 3 gluten free cookies sea salt caramel flavor
    - X000000005
  - - pack of 3 gluten free cookies sea salt caramel flavor
    - X000000010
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
    - number: 3
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        Crisp cookies from a small bakery.
    - number: 4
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
    - number: 5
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
    - number: 2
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
    - number: 8
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        Wheat cookies with caramel, in a tin.
    - number: 9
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
    - number: 10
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
    - number: 6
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
    - number: 7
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
    - number: 13
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A high speed cable for television.
    - number: 14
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
    - number: 15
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
    - number: 11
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
    - number: 12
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
    - number: 18
      action: click[sea salt caramel]
      observation: You have clicked sea salt caramel.
    - number: 19
      action: click[6 ounce (pack of 3)]
      observation: You have clicked 6 ounce (pack of 3).
    - number: 20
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
    - number: 16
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
    - number: 17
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
---
version: 2
id: webshop-table
domain: webshop
author: model-written
verified: true
seed: 2
observation: |-
  WebShop
  Instruction:
  i need a solid wood side table for my living room. it should be white, and price lower than 100.00 dollars
  [Search]
calls:
- repl: main
  description: i need a solid wood side table for my living room. it should be white, and price lower than 100.00 dollars
  cells:
  - code: |-
      wanted = ["solid wood", "living room", "white"]
      items = search_shop("solid wood side table for living room white", max_price=100)
      best = max(items, key=lambda item: count_matches(item, wanted))
      buy(best, wanted)
    step: 1
- repl: main/search_shop
  description: The items on the first page of results that are within the price.
  arguments: '''solid wood side table for living room white'', max_price=100'
  cells:
  - code: |
      import re
      query, max_price = (get_args(), None) if isinstance(get_args(), str) else get_args()
      rows = re.findall(r"^\[(\w+)\]\n.*\n\$([\d.]+)", act(f"search[{query}]"), re.M)
      affordable = [asin for asin, price in rows if max_price is None or float(price) <= float(max_price)]
      answer([(query, asin) for asin in affordable or [asin for asin, _ in rows]])
    output: |
      [Back to Search]
      Page 1 (Total results: 2)
      [Next >]
      [X000000008]
      Alder Side Table
      $74.0
      [X000000009]
      Foundry Side Table
      $52.0
    origin: skill
    step: 1
    actions:
    - number: 1
      action: search[solid wood side table for living room white]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 2)
        [Next >]
        [X000000008]
        Alder Side Table
        $74.0
        [X000000009]
        Foundry Side Table
        $52.0
  answer:
  - - solid wood side table for living room white
    - X000000008
  - - solid wood side table for living room white
    - X000000009
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('solid wood side table for living room white', 'X000000008'), ['solid wood', 'living room', 'white']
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
      A small table for the living room.
      [Back to Search]
      [< Prev]
      color [walnut][white]
      Alder Side Table
      Price: $74.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Solid wood
      Easy to assemble
    origin: skill
    step: 1
    actions:
    - number: 3
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A small table for the living room.
    - number: 4
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        color [walnut][white]
        Alder Side Table
        Price: $74.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 5
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Solid wood
        Easy to assemble
  answer: 3
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('solid wood side table for living room white', 'X000000008')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      [< Prev]
      color [walnut][white]
      Alder Side Table
      Price: $74.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 1
    actions:
    - number: 2
      action: click[X000000008]
      observation: |-
        [Back to Search]
        [< Prev]
        color [walnut][white]
        Alder Side Table
        Price: $74.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    color [walnut][white]
    Alder Side Table
    Price: $74.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('solid wood side table for living room white', 'X000000009'), ['solid wood', 'living room', 'white']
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
      A steel table in white.
      [Back to Search]
      [< Prev]
      Foundry Side Table
      Price: $52.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Comes assembled
    origin: skill
    step: 2
    actions:
    - number: 8
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A steel table in white.
    - number: 9
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        Foundry Side Table
        Price: $52.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 10
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Comes assembled
  answer: 1
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('solid wood side table for living room white', 'X000000009')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      Page 1 (Total results: 2)
      [Next >]
      [X000000008]
      Alder Side Table
      $74.0
      [X000000009]
      Foundry Side Table
      $52.0
      [Back to Search]
      [< Prev]
      Foundry Side Table
      Price: $52.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 2
    actions:
    - number: 6
      action: search[solid wood side table for living room white]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 2)
        [Next >]
        [X000000008]
        Alder Side Table
        $74.0
        [X000000009]
        Foundry Side Table
        $52.0
    - number: 7
      action: click[X000000009]
      observation: |-
        [Back to Search]
        [< Prev]
        Foundry Side Table
        Price: $52.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    Foundry Side Table
    Price: $52.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/buy
  description: Choose the item's options that are most like the wanted phrases, and buy it.
  arguments: ('solid wood side table for living room white', 'X000000008'), ['solid wood', 'living room', 'white']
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
      You have clicked white.
      Your score (min 0.0, max 1.0): 1.0
    origin: skill
    step: 1
    actions:
    - number: 13
      action: click[white]
      observation: You have clicked white.
    - number: 14
      action: click[Buy Now]
      observation: 'Your score (min 0.0, max 1.0): 1.0'
      reward: 1.0
      terminated: true
      success: true
- repl: main/buy/open_item
  description: open_item
  arguments: ('solid wood side table for living room white', 'X000000008')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      Page 1 (Total results: 2)
      [Next >]
      [X000000008]
      Alder Side Table
      $74.0
      [X000000009]
      Foundry Side Table
      $52.0
      [Back to Search]
      [< Prev]
      color [walnut][white]
      Alder Side Table
      Price: $74.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 1
    actions:
    - number: 11
      action: search[solid wood side table for living room white]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 2)
        [Next >]
        [X000000008]
        Alder Side Table
        $74.0
        [X000000009]
        Foundry Side Table
        $52.0
    - number: 12
      action: click[X000000008]
      observation: |-
        [Back to Search]
        [< Prev]
        color [walnut][white]
        Alder Side Table
        Price: $74.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    color [walnut][white]
    Alder Side Table
    Price: $74.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
---
version: 2
id: webshop-cable
domain: webshop
author: model-written
verified: true
observation: |-
  WebShop
  Instruction:
  Find me high speed, gold plated hdmi cables with size: 3 feet, and style: 2 pack, and price lower than 40.00 dollars
  [Search]
calls:
- repl: main
  description: 'Find me high speed, gold plated hdmi cables with size: 3 feet, and style: 2 pack, and price lower than 40.00 dollars'
  cells:
  - code: |-
      wanted = ["high speed", "gold plated", "3 feet", "2 pack"]
      items = search_shop("high speed gold plated hdmi cables 3 feet 2 pack", max_price=40)
      best = max(items, key=lambda item: count_matches(item, wanted))
      buy(best, wanted)
    step: 1
- repl: main/search_shop
  description: The items on the first page of results that are within the price.
  arguments: '''high speed gold plated hdmi cables 3 feet 2 pack'', max_price=40'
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
      [X000000010]
      Linkwell HDMI Cable
      $8.0 to $15.0
      [X000000011]
      Linkwell Audio Cable
      $5.0
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
    origin: skill
    step: 1
    actions:
    - number: 1
      action: search[high speed gold plated hdmi cables 3 feet 2 pack]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 3)
        [Next >]
        [X000000010]
        Linkwell HDMI Cable
        $8.0 to $15.0
        [X000000011]
        Linkwell Audio Cable
        $5.0
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
  answer:
  - - high speed gold plated hdmi cables 3 feet 2 pack
    - X000000010
  - - high speed gold plated hdmi cables 3 feet 2 pack
    - X000000011
  - - high speed gold plated hdmi cables 3 feet 2 pack
    - X000000004
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('high speed gold plated hdmi cables 3 feet 2 pack', 'X000000010'), ['high speed', 'gold plated', '3 feet', '2 pack']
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
    step: 1
    actions:
    - number: 3
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A high speed cable for television.
    - number: 4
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
    - number: 5
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Gold plated
  answer: 4
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('high speed gold plated hdmi cables 3 feet 2 pack', 'X000000010')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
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
    step: 1
    actions:
    - number: 2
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
  arguments: ('high speed gold plated hdmi cables 3 feet 2 pack', 'X000000011'), ['high speed', 'gold plated', '3 feet', '2 pack']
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
      A cable for speakers, 10 feet long.
      [Back to Search]
      [< Prev]
      Linkwell Audio Cable
      Price: $5.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Nickel plugs
    origin: skill
    step: 2
    actions:
    - number: 8
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A cable for speakers, 10 feet long.
    - number: 9
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        Linkwell Audio Cable
        Price: $5.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 10
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Nickel plugs
  answer: 0
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('high speed gold plated hdmi cables 3 feet 2 pack', 'X000000011')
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
      [X000000010]
      Linkwell HDMI Cable
      $8.0 to $15.0
      [X000000011]
      Linkwell Audio Cable
      $5.0
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
      [Back to Search]
      [< Prev]
      Linkwell Audio Cable
      Price: $5.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 2
    actions:
    - number: 6
      action: search[high speed gold plated hdmi cables 3 feet 2 pack]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 3)
        [Next >]
        [X000000010]
        Linkwell HDMI Cable
        $8.0 to $15.0
        [X000000011]
        Linkwell Audio Cable
        $5.0
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
    - number: 7
      action: click[X000000011]
      observation: |-
        [Back to Search]
        [< Prev]
        Linkwell Audio Cable
        Price: $5.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    Linkwell Audio Cable
    Price: $5.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ('high speed gold plated hdmi cables 3 feet 2 pack', 'X000000004'), ['high speed', 'gold plated', '3 feet', '2 pack']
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
    step: 3
    actions:
    - number: 13
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        Crisp cookies from a small bakery.
    - number: 14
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
    - number: 15
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Gluten free
        No added sugar
  answer: 0
- repl: main/count_matches/open_item
  description: open_item
  arguments: ('high speed gold plated hdmi cables 3 feet 2 pack', 'X000000004')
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
      [X000000010]
      Linkwell HDMI Cable
      $8.0 to $15.0
      [X000000011]
      Linkwell Audio Cable
      $5.0
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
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
    step: 3
    actions:
    - number: 11
      action: search[high speed gold plated hdmi cables 3 feet 2 pack]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 3)
        [Next >]
        [X000000010]
        Linkwell HDMI Cable
        $8.0 to $15.0
        [X000000011]
        Linkwell Audio Cable
        $5.0
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
    - number: 12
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
- repl: main/buy
  description: Choose the item's options that are most like the wanted phrases, and buy it.
  arguments: ('high speed gold plated hdmi cables 3 feet 2 pack', 'X000000010'), ['high speed', 'gold plated', '3 feet', '2 pack']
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
      You have clicked 3 feet.
      You have clicked 2 pack.
      Your score (min 0.0, max 1.0): 1.0
    origin: skill
    step: 1
    actions:
    - number: 18
      action: click[3 feet]
      observation: You have clicked 3 feet.
    - number: 19
      action: click[2 pack]
      observation: You have clicked 2 pack.
    - number: 20
      action: click[Buy Now]
      observation: 'Your score (min 0.0, max 1.0): 1.0'
      reward: 1.0
      terminated: true
      success: true
- repl: main/buy/open_item
  description: open_item
  arguments: ('high speed gold plated hdmi cables 3 feet 2 pack', 'X000000010')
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
      [X000000010]
      Linkwell HDMI Cable
      $8.0 to $15.0
      [X000000011]
      Linkwell Audio Cable
      $5.0
      [X000000004]
      Oakfield Oat Cookies
      $9.9 to $24.0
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
    step: 1
    actions:
    - number: 16
      action: search[high speed gold plated hdmi cables 3 feet 2 pack]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 3)
        [Next >]
        [X000000010]
        Linkwell HDMI Cable
        $8.0 to $15.0
        [X000000011]
        Linkwell Audio Cable
        $5.0
        [X000000004]
        Oakfield Oat Cookies
        $9.9 to $24.0
    - number: 17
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
---
version: 2
id: webshop-shirt
domain: webshop
author: model-written
verified: true
seed: 1
observation: |-
  WebShop
  Instruction:
  Find me machine wash men's shirts with long sleeve with color: moss green, and size: x-large, and price lower than 50.00 dollars
  [Search]
calls:
- repl: main
  description: 'Find me machine wash men''s shirts with long sleeve with color: moss green, and size: x-large, and price lower than 50.00 dollars'
  cells:
  - code: |-
      wanted = ["machine wash", "long sleeve", "moss green", "x-large"]
      items = search_shop("machine wash men's shirts long sleeve moss green x-large", max_price=50)
      best = max(items, key=lambda item: count_matches(item, wanted))
      buy(best, wanted)
    step: 1
- repl: main/search_shop
  description: The items on the first page of results that are within the price.
  arguments: '"machine wash men''s shirts long sleeve moss green x-large", max_price=50'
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
      [X000000001]
      Harbor Flannel Shirt for Men
      $34.0
      [X000000002]
      Dune Linen Shirt for Men
      $28.5
      [X000000003]
      Regent Silk Shirt for Men
      $120.0
    origin: skill
    step: 1
    actions:
    - number: 1
      action: search[machine wash men's shirts long sleeve moss green x-large]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000001]
        Harbor Flannel Shirt for Men
        $34.0
        [X000000002]
        Dune Linen Shirt for Men
        $28.5
        [X000000003]
        Regent Silk Shirt for Men
        $120.0
  answer:
  - - machine wash men's shirts long sleeve moss green x-large
    - X000000001
  - - machine wash men's shirts long sleeve moss green x-large
    - X000000002
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ("machine wash men's shirts long sleeve moss green x-large", 'X000000001'), ['machine wash', 'long sleeve', 'moss green', 'x-large']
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
      A warm shirt for cold days.
      [Back to Search]
      [< Prev]
      color [navy][moss green]
      size [small][large][x-large]
      Harbor Flannel Shirt for Men
      Price: $34.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Long sleeve
      Machine wash
    origin: skill
    step: 1
    actions:
    - number: 3
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A warm shirt for cold days.
    - number: 4
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        color [navy][moss green]
        size [small][large][x-large]
        Harbor Flannel Shirt for Men
        Price: $34.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 5
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Long sleeve
        Machine wash
  answer: 4
- repl: main/count_matches/open_item
  description: open_item
  arguments: ("machine wash men's shirts long sleeve moss green x-large", 'X000000001')
  cells:
  - code: |
      query, asin = get_args()
      if f"[{asin}]" not in get_obs():
          act(f"search[{query}]")
      answer(act(f"click[{asin}]"))
    output: |
      [Back to Search]
      [< Prev]
      color [navy][moss green]
      size [small][large][x-large]
      Harbor Flannel Shirt for Men
      Price: $34.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 1
    actions:
    - number: 2
      action: click[X000000001]
      observation: |-
        [Back to Search]
        [< Prev]
        color [navy][moss green]
        size [small][large][x-large]
        Harbor Flannel Shirt for Men
        Price: $34.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    color [navy][moss green]
    size [small][large][x-large]
    Harbor Flannel Shirt for Men
    Price: $34.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/count_matches
  description: Read an item's pages, and count the wanted phrases that they mention.
  arguments: ("machine wash men's shirts long sleeve moss green x-large", 'X000000002'), ['machine wash', 'long sleeve', 'moss green', 'x-large']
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
      A light shirt in navy.
      [Back to Search]
      [< Prev]
      size [small][large]
      Dune Linen Shirt for Men
      Price: $28.5
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
      [Back to Search]
      [< Prev]
      Short sleeve
      Dry clean
    origin: skill
    step: 2
    actions:
    - number: 8
      action: click[Description]
      observation: |-
        [Back to Search]
        [< Prev]
        A light shirt in navy.
    - number: 9
      action: click[< Prev]
      observation: |-
        [Back to Search]
        [< Prev]
        size [small][large]
        Dune Linen Shirt for Men
        Price: $28.5
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
    - number: 10
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Short sleeve
        Dry clean
  answer: 0
- repl: main/count_matches/open_item
  description: open_item
  arguments: ("machine wash men's shirts long sleeve moss green x-large", 'X000000002')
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
      [X000000001]
      Harbor Flannel Shirt for Men
      $34.0
      [X000000002]
      Dune Linen Shirt for Men
      $28.5
      [X000000003]
      Regent Silk Shirt for Men
      $120.0
      [Back to Search]
      [< Prev]
      size [small][large]
      Dune Linen Shirt for Men
      Price: $28.5
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 2
    actions:
    - number: 6
      action: search[machine wash men's shirts long sleeve moss green x-large]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000001]
        Harbor Flannel Shirt for Men
        $34.0
        [X000000002]
        Dune Linen Shirt for Men
        $28.5
        [X000000003]
        Regent Silk Shirt for Men
        $120.0
    - number: 7
      action: click[X000000002]
      observation: |-
        [Back to Search]
        [< Prev]
        size [small][large]
        Dune Linen Shirt for Men
        Price: $28.5
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    size [small][large]
    Dune Linen Shirt for Men
    Price: $28.5
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
- repl: main/buy
  description: Choose the item's options that are most like the wanted phrases, and buy it.
  arguments: ("machine wash men's shirts long sleeve moss green x-large", 'X000000001'), ['machine wash', 'long sleeve', 'moss green', 'x-large']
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
      You have clicked moss green.
      You have clicked x-large.
      Your score (min 0.0, max 1.0): 1.0
    origin: skill
    step: 1
    actions:
    - number: 13
      action: click[moss green]
      observation: You have clicked moss green.
    - number: 14
      action: click[x-large]
      observation: You have clicked x-large.
    - number: 15
      action: click[Buy Now]
      observation: 'Your score (min 0.0, max 1.0): 1.0'
      reward: 1.0
      terminated: true
      success: true
- repl: main/buy/open_item
  description: open_item
  arguments: ("machine wash men's shirts long sleeve moss green x-large", 'X000000001')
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
      [X000000001]
      Harbor Flannel Shirt for Men
      $34.0
      [X000000002]
      Dune Linen Shirt for Men
      $28.5
      [X000000003]
      Regent Silk Shirt for Men
      $120.0
      [Back to Search]
      [< Prev]
      color [navy][moss green]
      size [small][large][x-large]
      Harbor Flannel Shirt for Men
      Price: $34.0
      Rating: N.A.
      [Description]
      [Features]
      [Reviews]
      [Buy Now]
    origin: skill
    step: 1
    actions:
    - number: 11
      action: search[machine wash men's shirts long sleeve moss green x-large]
      observation: |-
        [Back to Search]
        Page 1 (Total results: 4)
        [Next >]
        [X000000001]
        Harbor Flannel Shirt for Men
        $34.0
        [X000000002]
        Dune Linen Shirt for Men
        $28.5
        [X000000003]
        Regent Silk Shirt for Men
        $120.0
    - number: 12
      action: click[X000000001]
      observation: |-
        [Back to Search]
        [< Prev]
        color [navy][moss green]
        size [small][large][x-large]
        Harbor Flannel Shirt for Men
        Price: $34.0
        Rating: N.A.
        [Description]
        [Features]
        [Reviews]
        [Buy Now]
  answer: |-
    [Back to Search]
    [< Prev]
    color [navy][moss green]
    size [small][large][x-large]
    Harbor Flannel Shirt for Men
    Price: $34.0
    Rating: N.A.
    [Description]
    [Features]
    [Reviews]
    [Buy Now]
