#!/bin/sh
# A second task that uses the variables of the first.
set -e
demos=$(dirname "$0")

first=$(repl-plan solve "What are the total sales?" --input sales="$demos/sales.csv" --json "$@")
run=$(printf %s "$first" | python -c 'import json, sys; print(json.load(sys.stdin)["run"])')
repl-plan solve "And in March alone?" --continue "$run" "$@"
