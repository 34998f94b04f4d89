# Without these, a small model rambles, or describes the caller's job.
- task: Label each hobby as indoor or outdoor.
  cells: ["answer([place_of(hobby) for hobby in hobbies])"]
  name: place_of
  arguments: "'chess'"
  description: 'Return the place of the hobby: "indoor" or "outdoor".'
  returns: Literal["indoor", "outdoor"]
- task: List the notes that are urgent.
  cells: ["answer([note for note in notes if is_urgent(note)])"]
  name: is_urgent
  arguments: "'Call me now!'"
  description: Return True if the note is urgent, else False.
  returns: bool
