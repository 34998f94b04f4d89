#!/bin/sh
# One child for each review, all at once.
set -e
demos=$(dirname "$0")

repl-plan solve "Judge the reviews in parallel. How many are positive?" \
    --input reviews="$demos/reviews.txt" --concurrency 8 "$@"
