# A changed copy of each everyday task's input, with its answer. They are model-written and model-labelled.
# The last five tasks are not among the everyday ones, so each names the task whose input it first gets.
longest-word: {inputs: {passage: "a quiet neighbourhood woke to the sound of distant bells\n"}, answer: neighbourhood}
addresses: {inputs: {memo: "Write to omar@example.org first.\nThen tell kim.lee@example.com about it.\n"}, answer: [omar@example.org, kim.lee@example.com]}
log-errors: {inputs: {log: "08:00 ERROR no route\n08:01 INFO up\n08:07 WARN slow\n08:30 ERROR no route\n09:00 INFO done\n"}, answer: 2}
revenue:
  inputs: &orders
    orders: |
      id,city,product,quantity,price
      13,Oslo,lamp,1,19.5
      14,Oslo,desk,2,120
      15,Lyon,chair,2,45
      16,Graz,shelf,1,60
      17,Oslo,chair,3,45
      18,Porto,lamp,4,19.5
  answer: 622.5
busiest-city: {inputs: *orders, answer: Oslo}
mean-salary:
  inputs: &staff
    staff: |
      name,department,salary,age
      Gita,Sales,61000,47
      Hugo,Support,41000,23
      Ines,Sales,55000,31
      Jonas,Engineering,78000,58
      Kemal,Engineering,69000,40
  answer: 58000
over-forty: {inputs: *staff, answer: [Gita, Jonas]}
open-todos: {inputs: {todos: '[{"title": "water plants", "done": false}, {"title": "file taxes", "done": true}, {"title": "pack", "done": true}]'}, answer: 1}
db-port: {inputs: {config: '{"web": {"host": "0.0.0.0", "port": 8000}, "database": {"host": "pg", "port": 6432}, "debug": true}'}, answer: 6432}
cheapest: {inputs: {catalogue: '{"products": [{"name": "pen", "price": 3}, {"name": "clip", "price": 0.4}, {"name": "box", "price": 9}]}'}, answer: clip}
team-points: {inputs: {players: '[{"name": "Lea", "points": [1, 9]}, {"name": "Max", "points": [6, 2, 3]}]'}, answer: 21}
animals: {inputs: {words: "horse\nspoon\neagle\nwindow\nbrick\n"}, answer: 2}
complaints:
  inputs: {messages: "The lamp broke on the first day and nobody replies.\nLovely service, thank you!\nI waited an hour and was then cut off.\n"}
  answer: [The lamp broke on the first day and nobody replies., I waited an hour and was then cut off.]
languages: {inputs: {sentences: "Das Wetter ist heute schön.\nWhere is the station?\nIl pleut depuis ce matin.\n"}, answer: [German, English, French]}
capitals: {inputs: {countries: "Kenya\nChile\nSpain\n"}, answer: [Nairobi, Santiago, Madrid]}
units-sold: {task: "How many units were ordered in all?", first: revenue, first_answer: 31, inputs: *orders, answer: 13}
lamp-orders: {task: "How many orders are for a lamp?", first: revenue, first_answer: 4, inputs: *orders, answer: 2}
oldest: {task: "What is the name of the oldest member of staff?", first: over-forty, first_answer: Dara, inputs: *staff, answer: Jonas}
top-salary: {task: "What is the highest salary?", first: over-forty, first_answer: 83000, inputs: *staff, answer: 78000}
engineers: {task: "How many of the staff work in Engineering?", first: over-forty, first_answer: 2, inputs: {staff: "name,department,salary,age\nLena,Engineering,70000,30\nMilo,Sales,50000,44\n"}, answer: 1}
