#!/bin/sh
# Data work. It writes sales.png into the working folder.
set -e
demos=$(dirname "$0")

repl-plan solve "Draw each city's total sales as a bar chart in sales.png. Which city sold the most?" \
    --input sales="$demos/sales.csv" "$@"
