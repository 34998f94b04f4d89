version: 2
id: webshop-react-cookies
domain: webshop.react
method: react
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
  - code: act('search[pack of 3 gluten free cookies sea salt caramel flavor]')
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
  - code: act('click[X000000004]')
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
    step: 2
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
  - code: act('click[sea salt caramel]')
    output: |
      You have clicked sea salt caramel.
    step: 3
    actions:
    - number: 3
      action: click[sea salt caramel]
      observation: You have clicked sea salt caramel.
  - code: act('click[6 ounce (pack of 3)]')
    output: |
      You have clicked 6 ounce (pack of 3).
    step: 4
    actions:
    - number: 4
      action: click[6 ounce (pack of 3)]
      observation: You have clicked 6 ounce (pack of 3).
  - code: act('click[Buy Now]')
    output: |
      Your score (min 0.0, max 1.0): 1.0
    step: 5
    actions:
    - number: 5
      action: click[Buy Now]
      observation: 'Your score (min 0.0, max 1.0): 1.0'
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: webshop-react-shampoo
domain: webshop.react
method: react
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
  - code: act('search[sulfate free shampoo for dry hair]')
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
  - code: act('click[X000000006]')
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
    step: 2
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
  - code: act('click[Buy Now]')
    output: |
      Your score (min 0.0, max 1.0): 1.0
    step: 3
    actions:
    - number: 3
      action: click[Buy Now]
      observation: 'Your score (min 0.0, max 1.0): 1.0'
      reward: 1.0
      terminated: true
      success: true
---
version: 2
id: webshop-react-shirt
domain: webshop.react
method: react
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
  - code: act("search[machine wash men's shirts long sleeve moss green x-large]")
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
  - code: act('click[X000000001]')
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
    step: 2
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
  - code: act('click[moss green]')
    output: |
      You have clicked moss green.
    step: 3
    actions:
    - number: 3
      action: click[moss green]
      observation: You have clicked moss green.
  - code: act('click[x-large]')
    output: |
      You have clicked x-large.
    step: 4
    actions:
    - number: 4
      action: click[x-large]
      observation: You have clicked x-large.
  - code: act('click[Buy Now]')
    output: |
      Your score (min 0.0, max 1.0): 1.0
    step: 5
    actions:
    - number: 5
      action: click[Buy Now]
      observation: 'Your score (min 0.0, max 1.0): 1.0'
      reward: 1.0
      terminated: true
      success: true
