version: 2
id: webshop-flat
domain: webshop.no-children
children: false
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
      import re
      wanted = ["pack of 3", "gluten free", "sea salt caramel"]
      page = act("search[pack of 3 gluten free cookies sea salt caramel flavor]")
      counts = {}
      for asin, price in re.findall(r"\[(\w+)\]\n.*\n\$([\d.]+)", page):
          if float(price) <= 50:
              text = act(f"click[{asin}]") + act("click[Features]")
              counts[asin] = sum(phrase in text.lower() for phrase in wanted)
              act("click[< Prev]")
              act("click[< Prev]")
      page = act(f"click[{max(counts, key=counts.get)}]")
      for label in re.findall(r"\[(.*?)\]", page):
          if any(phrase in label for phrase in wanted):
              act(f"click[{label}]")
      act("click[Buy Now]")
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
      [Back to Search]
      [< Prev]
      Gluten free
      No added sugar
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
      [Back to Search]
      [< Prev]
      Keeps for a year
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
      [Back to Search]
      [< Prev]
      Gold plated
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
      You have clicked sea salt caramel.
      You have clicked 6 ounce (pack of 3).
      Your score (min 0.0, max 1.0): 1.0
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
    - number: 3
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Gluten free
        No added sugar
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
      action: click[< Prev]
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
    - number: 6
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
    - number: 7
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Keeps for a year
    - number: 8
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
    - number: 9
      action: click[< Prev]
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
    - number: 10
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
    - number: 11
      action: click[Features]
      observation: |-
        [Back to Search]
        [< Prev]
        Gold plated
    - number: 12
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
    - number: 13
      action: click[< Prev]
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
    - number: 14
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
    - number: 15
      action: click[sea salt caramel]
      observation: You have clicked sea salt caramel.
    - number: 16
      action: click[6 ounce (pack of 3)]
      observation: You have clicked 6 ounce (pack of 3).
    - number: 17
      action: click[Buy Now]
      observation: 'Your score (min 0.0, max 1.0): 1.0'
      reward: 1.0
      terminated: true
      success: true
