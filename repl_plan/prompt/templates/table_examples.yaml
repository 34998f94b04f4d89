# Model-written. They are the same for every task, so that a prefix cache hits, and many share a table, to be short.
rule: sql(query) runs SQLite on the tables and gives a list. The column row is the position in the table.
tables:
- name: orders
  text: |
    Day,Customer,City,Total ($)
    2 May,Ada Brun,Lyon,120
    2 May,Ben Oke,Graz,45
    3 May,Cy Lund,Lyon,80
    5 May,Ada Brun,Turku,15
  preview: |-
    Table orders, 4 rows, from the str orders:
    row | day | customer | city | total
    1 | 2 May | Ada Brun | Lyon | 120
    2 | 2 May | Ben Oke | Graz | 45
    The task names: city = 'Lyon'
  tasks:
  - task: When was the last order from Lyon?
    code: answer(sql("SELECT day FROM orders WHERE city = 'Lyon' ORDER BY row DESC LIMIT 1"))
    answer: 3 May
  - task: Who placed the largest order?
    code: answer(sql("SELECT customer FROM orders ORDER BY total DESC LIMIT 1"))
    answer: Ada Brun
  - task: Which city comes up most often?
    code: answer(sql("SELECT city FROM orders GROUP BY city ORDER BY COUNT(*) DESC LIMIT 1"))
    answer: Lyon
  - task: Who ordered right after Oke?
    code: answer(sql("SELECT customer FROM orders WHERE row = (SELECT row FROM orders WHERE customer LIKE '%Oke%') + 1"))
    answer: Cy Lund
  - task: Which order came just before the one from Turku?
    code: answer(sql("SELECT customer FROM orders WHERE row = (SELECT row FROM orders WHERE city = 'Turku') - 1"))
    answer: Cy Lund
  - task: How much did Ada Brun spend in all?
    code: answer(sql("SELECT SUM(total) FROM orders WHERE customer = 'Ada Brun'"))
    answer: 135
- name: films
  text: |
    Title,Director,Minutes,Review
    Tide,Ames,95,A joy
    Ember,Roth,141,Trash
    North,Ames,128,Superb
  preview: |-
    Table films, 3 rows, from the str films:
    row | title | director | minutes | review
    1 | Tide | Ames | 95 | A joy
    2 | Ember | Roth | 141 | Trash
  tasks:
  - task: How many of the reviews are rude?
    code: answer(sum(parallel(is_rude, sql("SELECT review FROM films"))))
    answer: 1
  - task: How many more minutes does Ember have than North?
    code: answer(sql("SELECT ABS((SELECT minutes FROM films WHERE title = 'Ember') - (SELECT minutes FROM films WHERE title = 'North'))"))
    answer: 13
