#!/bin/sh
# A file outside the working folder is closed to cells, until --allow-read opens it.
set -e
outside=$(mktemp -d)
trap 'rm -r "$outside"' EXIT
echo "The spare key is under the blue pot." > "$outside/note.txt"
ln -s "$outside/note.txt" linked-note.txt
trap 'rm -r "$outside" linked-note.txt' EXIT

task="What does the file linked-note.txt say?"
repl-plan solve "$task" --sandbox require --no-learn "$@" || echo "Refused."
repl-plan solve "$task" --sandbox require --no-learn --allow-read "$outside" "$@"
