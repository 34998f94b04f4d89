version: 2
id: save-lines
author: model-written
verified: true
inputs:
  names: |
    Ada
    Ben
    Amir
calls:
- repl: main
  description: Write the names that start with A to the file a_names.txt.
  arguments: 'names = ''Ada\nBen\nAmir\n''  # str, 3 lines'
  cells:
  - code: |-
      chosen = [name for name in names.splitlines() if name.startswith("A")]
      with open("a_names.txt", "w") as file:
          file.write("\n".join(chosen) + "\n")
      answer("a_names.txt")
  answer: a_names.txt
