# Twenty everyday tasks, model-written, with model-labelled answers. None is a demonstration.
- {id: tip, kind: arithmetic, answer: 33.04,
   task: "Three friends share a bill of 84 dollars plus an 18% tip equally. How much does each pay?"}
- {id: multiples, kind: arithmetic, answer: 71071,
   task: "What is the sum of all multiples of 7 below 1000?"}
- {id: savings, kind: arithmetic, answer: 3163.3,
   task: "2500 euros earn 4% compound interest a year. What is the balance after 6 years, rounded to 2 decimals?"}
- {id: deadline, kind: arithmetic, answer: 138,
   task: "How many days are there from 2024-01-15 to 2024-06-01?"}

- id: longest-word
  kind: text
  task: What is the longest word in the passage?
  inputs: {passage: "the lighthouse keeper watched an extraordinary storm gather beyond the harbour wall\n"}
  answer: extraordinary
- id: letter-count
  kind: text
  task: How many times does the letter s occur in "mississippi assassins"?
  answer: 9
- id: addresses
  kind: text
  task: List the email addresses in the memo.
  inputs: {memo: "Send the draft to ana@example.org by Monday.\nCopy li.wei@example.com and ask sales@example.net for prices.\n"}
  answer: [ana@example.org, li.wei@example.com, sales@example.net]
- id: log-errors
  kind: text
  task: How many lines of the log contain ERROR?
  inputs:
    log: |
      09:00 INFO service started
      09:02 ERROR disk full
      09:03 WARN retrying
      09:04 ERROR disk full
      09:10 INFO cleanup done
      09:30 ERROR timeout talking to db
      09:31 INFO reconnected
      09:45 WARN slow query
      10:15 ERROR timeout talking to db
      10:16 INFO reconnected
      11:00 INFO backup started
      11:20 ERROR backup failed
  answer: 5

- id: revenue
  kind: csv
  task: What is the total revenue (quantity times price) of all orders?
  inputs: &orders
    orders: |
      id,city,product,quantity,price
      1,Lyon,lamp,2,19.5
      2,Porto,desk,1,120
      3,Lyon,chair,4,45
      4,Graz,lamp,1,19.5
      5,Porto,chair,2,45
      6,Lyon,desk,1,120
      7,Graz,shelf,3,60
      8,Lyon,lamp,5,19.5
      9,Porto,shelf,1,60
      10,Graz,chair,6,45
      11,Lyon,shelf,2,60
      12,Porto,lamp,3,19.5
  answer: 1354.5
- {id: busiest-city, kind: csv, task: "Which city has the most orders?", inputs: *orders, answer: Lyon}
- id: mean-salary
  kind: csv
  task: What is the average salary in the Sales department?
  inputs: &staff
    staff: |
      name,department,salary,age
      Amara,Sales,52000,34
      Bo,Engineering,71000,45
      Chen,Sales,48000,29
      Dara,Support,39000,52
      Emil,Engineering,83000,38
      Farah,Sales,56000,41
  answer: 52000
- {id: over-forty, kind: csv, task: "List the names of the staff who are older than 40.", inputs: *staff,
   answer: [Bo, Dara, Farah]}

- id: open-todos
  kind: json
  task: How many of the todos are not done?
  inputs:
    todos: '[{"title": "pay rent", "done": true}, {"title": "call bank", "done": false}, {"title": "fix bike", "done": false}, {"title": "buy milk", "done": true}, {"title": "book dentist", "done": false}]'
  answer: 3
- id: db-port
  kind: json
  task: Which port does the database use in the config?
  inputs:
    config: '{"web": {"host": "0.0.0.0", "port": 8080}, "database": {"host": "db", "port": 5433}, "debug": false}'
  answer: 5433
- id: cheapest
  kind: json
  task: What is the name of the cheapest product in the catalogue?
  inputs:
    catalogue: '{"products": [{"name": "mug", "price": 7.5}, {"name": "pen", "price": 1.2}, {"name": "bag", "price": 24}, {"name": "cap", "price": 11}]}'
  answer: pen
- id: team-points
  kind: json
  task: What is the sum of all the points of all players?
  inputs:
    players: '[{"name": "Ivo", "points": [3, 5, 2]}, {"name": "Jun", "points": [7, 1]}, {"name": "Kai", "points": [4, 4, 4, 6]}]'
  answer: 36

- id: animals
  kind: judgement
  task: How many of the words name an animal?
  inputs: {words: "tiger\nhammer\nsparrow\ncloud\nsalmon\nviolin\nrabbit\n"}
  answer: 4
- id: complaints
  kind: judgement
  task: List the messages that are complaints.
  inputs:
    messages: |
      My parcel arrived crushed and two weeks late.
      Thank you for the quick help yesterday!
      You charged my card twice and I am furious.
      The new app design is wonderful.
      Your driver was rude to my neighbour.
  answer:
  - My parcel arrived crushed and two weeks late.
  - You charged my card twice and I am furious.
  - Your driver was rude to my neighbour.
- id: languages
  kind: judgement
  task: Label each sentence as English, French or German. Give the list of labels.
  inputs: {sentences: "Je voudrais un café, s'il vous plaît.\nThe train leaves at noon.\nIch habe meinen Schlüssel verloren.\nNous allons à la plage demain.\n"}
  answer: [French, English, German, French]
- id: capitals
  kind: judgement
  task: Give the capital of each of the countries, as a list.
  inputs: {countries: "Japan\nEgypt\nPeru\nNorway\n"}
  answer: [Tokyo, Cairo, Lima, Oslo]
