# Twelve everyday tasks, model-written, with model-labelled answers. Tune nothing on them: they are for peers.py.
- {id: fuel, answer: 41.99,
   task: "A car uses 6.5 litres per 100 km, and fuel costs 1.70 a litre. What does a trip of 380 km cost?"}
- {id: weekday, answer: Thursday, task: "Which day of the week was 2021-09-16? Give its English name."}
- {id: primes, answer: 21, task: "How many prime numbers lie between 100 and 200?"}
- id: distinct-words
  task: How many different words does the note have, ignoring case?
  inputs: {note: "Buy milk and bread\nbuy stamps and MILK\ncall the plumber\n"}
  answer: 8
- id: meeting-minutes
  task: How many minutes do the meetings in the diary last in all?
  inputs: {diary: "09:00-09:45 planning\n11:30-12:10 review\n15:05-16:00 hiring\n"}
  answer: 140
- id: median-rent
  task: What is the median rent of the flats?
  inputs: {flats: "street,rooms,rent\nElm,2,910\nOak,3,1240\nAsh,1,640\nFir,2,880\nYew,4,1500\n"}
  answer: 910
- id: low-stock
  task: List the parts whose stock is below their minimum.
  inputs: {parts: "part,stock,minimum\nbolt,120,50\nhinge,8,20\nwasher,35,100\nlatch,14,10\n"}
  answer: [hinge, washer]
- id: top-author
  task: Which author has the most pages in all?
  inputs: {books: "title,author,pages\nTides,Noor,310\nEmber,Silva,420\nDrift,Noor,205\nQuartz,Berg,480\n"}
  answer: Noor
- id: open-tickets
  task: How many tickets are open and have a high priority?
  inputs:
    tickets: >-
      [{"id": 1, "state": "open", "priority": "high"}, {"id": 2, "state": "closed", "priority": "high"},
      {"id": 3, "state": "open", "priority": "low"}, {"id": 4, "state": "open", "priority": "high"}]
  answer: 2
- id: nested-port
  task: Which port does the cache service use?
  inputs: {config: '{"services": {"web": {"port": 8080}, "cache": {"port": 6390, "size": 64}}}'}
  answer: 6390
- id: edible
  task: How many of the things on the list are food?
  inputs: {things: "lentils\nscrewdriver\napricot\ncandle\nrye bread\numbrella\n"}
  answer: 3
- id: refunds
  task: How many of the messages ask for money back?
  inputs:
    messages: |
      Please return what I paid, the lamp never worked.
      Do you ship to Portugal?
      I was charged twice and want one payment reversed.
      Thanks, the parcel came early.
  answer: 2
