version: 2
id: active-users
author: model-written
verified: true
inputs:
  users: '[{"id": 1, "active": true}, {"id": 2, "active": false}]'
calls:
- repl: main
  description: How many of the users are active?
  arguments: 'users = ''[{"id": 1, "active": true}, {"id": 2, "active": false}]''  # str, 1 line'
  cells:
  - code: |-
      import json
      data = json.loads(users)
      answer(sum(1 for user in data if user["active"]))
  answer: 1
---
version: 2
id: nested-field
author: model-written
verified: true
inputs:
  profile: '{"home": {"city": "Bern"}, "office": {"city": "Basel"}}'
calls:
- repl: main
  description: Which city is the office in, according to the profile?
  arguments: 'profile = ''{"home": {"city": "Bern"}, "office": {"city": "Basel"}}''  # str, 1 line'
  cells:
  - code: |-
      import json
      data = json.loads(profile)
      answer(data["office"]["city"])
  answer: Basel
---
version: 2
id: fastest-car
author: model-written
verified: true
inputs:
  garage: '{"cars": [{"model": "A1", "speed": 180}, {"model": "B2", "speed": 210}]}'
calls:
- repl: main
  description: What is the model of the fastest car in the garage?
  arguments: 'garage = ''{"cars": [{"model": "A1", "speed": 180}, {"model": "B2", "speed": 210}]}''  # str, 1 line'
  cells:
  - code: |-
      import json
      data = json.loads(garage)
      fastest = max(data["cars"], key=lambda car: car["speed"])
      answer(fastest["model"])
  answer: B2
---
version: 2
id: all-tracks
author: model-written
verified: true
inputs:
  albums: '[{"year": 1999, "tracks": ["a", "b"]}, {"year": 2004, "tracks": ["c"]}]'
calls:
- repl: main
  description: What is the total number of tracks on all albums?
  arguments: 'albums = ''[{"year": 1999, "tracks": ["a", "b"]}, {"year": 2004, "tracks": ["c"]}]''  # str, 1 line'
  cells:
  - code: |-
      import json
      data = json.loads(albums)
      answer(sum(len(album["tracks"]) for album in data))
  answer: 3
