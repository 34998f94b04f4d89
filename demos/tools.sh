#!/bin/sh
# A file's functions as tools. Add --confirm to approve each cell and tool call.
set -e
demos=$(dirname "$0")

repl-plan solve "What do a kettle and two mugs cost, shipped to France?" --tools "$demos/shop.py" "$@"
