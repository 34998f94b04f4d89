version: 2
id: spam
author: model-written
verified: true
inputs:
  emails: |
    WIN a FREE cruise, click now!
    Lunch is moved to 1 pm.
calls:
- repl: main
  description: How many of the emails are spam?
  arguments: 'emails = ''WIN a FREE cruise, click now!\nLunch is moved to 1 pm.\n''  # str, 2 lines'
  cells:
  - code: answer(sum(1 for email in emails.splitlines() if is_spam(email)))
  answer: 1
- repl: main/is_spam
  description: Return True if the email is spam, else False.
  arguments: '''WIN a FREE cruise, click now!'''
  cells:
  - code: answer(True)
  answer: true
- repl: main/is_spam
  description: Return True if the email is spam, else False.
  arguments: '''Lunch is moved to 1 pm.'''
  cells:
  - code: answer(False)
  answer: false
---
version: 2
id: edible
author: model-written
verified: true
inputs:
  things: |
    brick
    bread
calls:
- repl: main
  description: List the things that are edible.
  arguments: 'things = ''brick\nbread\n''  # str, 2 lines'
  cells:
  - code: answer([thing for thing in things.splitlines() if is_edible(thing)])
  answer:
  - bread
- repl: main/is_edible
  description: Return True if the thing is edible, else False.
  arguments: '''brick'''
  cells:
  - code: answer(False)
  answer: false
- repl: main/is_edible
  description: Return True if the thing is edible, else False.
  arguments: '''bread'''
  cells:
  - code: answer(True)
  answer: true
---
version: 2
id: polite
author: model-written
verified: true
inputs:
  comments: |
    Get lost, you fool.
    Thanks, that was kind of you.
calls:
- repl: main
  description: How many of the comments are polite?
  arguments: 'comments = ''Get lost, you fool.\nThanks, that was kind of you.\n''  # str, 2 lines'
  cells:
  - code: answer(sum(1 for comment in comments.splitlines() if is_polite(comment)))
  answer: 1
- repl: main/is_polite
  description: Return True if the comment is polite, else False.
  arguments: '''Get lost, you fool.'''
  cells:
  - code: answer(False)
  answer: false
- repl: main/is_polite
  description: Return True if the comment is polite, else False.
  arguments: '''Thanks, that was kind of you.'''
  cells:
  - code: answer(True)
  answer: true
---
version: 2
id: requests
author: model-written
verified: true
inputs:
  notes: |
    Could you send me the file?
    The office is closed on Friday.
calls:
- repl: main
  description: List the notes that are requests.
  arguments: 'notes = ''Could you send me the file?\nThe office is closed on Friday.\n''  # str, 2 lines'
  cells:
  - code: answer([note for note in notes.splitlines() if is_request(note)])
  answer:
  - Could you send me the file?
- repl: main/is_request
  description: Return True if the note is a request, else False.
  arguments: '''Could you send me the file?'''
  cells:
  - code: answer(True)
  answer: true
- repl: main/is_request
  description: Return True if the note is a request, else False.
  arguments: '''The office is closed on Friday.'''
  cells:
  - code: answer(False)
  answer: false
---
version: 2
id: rivers
author: model-written
verified: true
inputs:
  entries: |
    Everest
    Nile
calls:
- repl: main
  description: How many of the entries name a river?
  arguments: 'entries = ''Everest\nNile\n''  # str, 2 lines'
  cells:
  - code: answer(sum(1 for entry in entries.splitlines() if is_river(entry)))
  answer: 1
- repl: main/is_river
  description: Return True if the entry names a river, else False.
  arguments: '''Everest'''
  cells:
  - code: answer(False)
  answer: false
- repl: main/is_river
  description: Return True if the entry names a river, else False.
  arguments: '''Nile'''
  cells:
  - code: answer(True)
  answer: true
---
version: 2
id: topics
author: model-written
verified: true
inputs:
  headlines: |
    Heavy snow expected tonight
    Late goal wins the cup
calls:
- repl: main
  description: Label each headline as sport, politics or weather.
  arguments: 'headlines = ''Heavy snow expected tonight\nLate goal wins the cup\n''  # str, 2 lines'
  cells:
  - code: answer([topic_of(headline) for headline in headlines.splitlines()])
  answer:
  - weather
  - sport
- repl: main/topic_of
  description: 'Return the topic of the headline: "sport", "politics" or "weather".'
  arguments: '''Heavy snow expected tonight'''
  cells:
  - code: answer("weather")
  answer: weather
- repl: main/topic_of
  description: 'Return the topic of the headline: "sport", "politics" or "weather".'
  arguments: '''Late goal wins the cup'''
  cells:
  - code: answer("sport")
  answer: sport
---
version: 2
id: authors
author: model-written
verified: true
inputs:
  titles: |
    Hamlet
    Emma
calls:
- repl: main
  description: Give the author of each of the titles, as a list.
  arguments: 'titles = ''Hamlet\nEmma\n''  # str, 2 lines'
  cells:
  - code: answer([author_of(title) for title in titles.splitlines()])
  answer:
  - William Shakespeare
  - Jane Austen
- repl: main/author_of
  description: Return the name of the author of the title.
  arguments: '''Hamlet'''
  cells:
  - code: answer("William Shakespeare")
  answer: William Shakespeare
- repl: main/author_of
  description: Return the name of the author of the title.
  arguments: '''Emma'''
  cells:
  - code: answer("Jane Austen")
  answer: Jane Austen
---
version: 2
id: translate
author: model-written
verified: true
inputs:
  phrases: |
    good morning
    thank you
calls:
- repl: main
  description: Translate each of the phrases into Spanish.
  arguments: 'phrases = ''good morning\nthank you\n''  # str, 2 lines'
  cells:
  - code: answer([in_spanish(phrase) for phrase in phrases.splitlines()])
  answer:
  - buenos días
  - gracias
- repl: main/in_spanish
  description: Return the phrase translated into Spanish.
  arguments: '''good morning'''
  cells:
  - code: answer("buenos días")
  answer: buenos días
- repl: main/in_spanish
  description: Return the phrase translated into Spanish.
  arguments: '''thank you'''
  cells:
  - code: answer("gracias")
  answer: gracias
---
version: 2
id: ticket-teams
author: model-written
verified: true
inputs:
  tickets: |
    id,text
    1,The app crashes on start
    2,Please refund my last invoice
calls:
- repl: main
  description: Sort the tickets into billing or technical, and count each kind.
  arguments: 'tickets = ''id,text\n1,The app crashes on start\n2,Please refund my last invoice\n''  # str, 3 lines'
  cells:
  - code: |-
      import csv
      from collections import Counter
      rows = list(csv.DictReader(tickets.splitlines()))
      answer(Counter(kind_of(row["text"]) for row in rows))
  answer:
    technical: 1
    billing: 1
- repl: main/kind_of
  description: 'Return the kind of the ticket: "billing" or "technical".'
  arguments: '''The app crashes on start'''
  cells:
  - code: answer("technical")
  answer: technical
- repl: main/kind_of
  description: 'Return the kind of the ticket: "billing" or "technical".'
  arguments: '''Please refund my last invoice'''
  cells:
  - code: answer("billing")
  answer: billing
