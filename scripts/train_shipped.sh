#!/usr/bin/env bash
# Remakes the shipped weights, in place. It takes about five hours on two cores, and resumes.
# Usage: scripts/train_shipped.sh TRAIN.json WORK_FOLDER
set -euo pipefail
data=$1
work=$2
weights=$(dirname "$0")/../numhg/weights

ship() {
    local name=$1 task=$2
    shift 2
    numhg train "$task" "$data" -o "$work/$name" "$@"
    mkdir -p "$weights/$name"
    find "$work/$name" -type f ! -name 'checkpoint.*' -exec cp {} "$weights/$name" \;
}

# Each manifest has its model's own command. Where that gives minutes, these epochs are what the
# minutes came to, so that a faster machine makes the same model.
short=(--article-tokens 144)
ship headline-base headline --base google/flan-t5-base --epochs 1 "${short[@]}"
ship headline-large headline --base google/flan-t5-large --epochs 0.174 "${short[@]}" --int8
ship formula formula --base google/flan-t5-small --epochs 0.275 "${short[@]}" --int8

# These learn from the shipped models above.
ship mhnhg-base mhnhg --base shipped:headline-base --epochs 0.33 "${short[@]}" --int8
# The shipped trees took rounding and hedge as ordered numbers, and these take them as categories.
ship ranker-base ranker --base shipped:base
ship ranker-large ranker --base shipped:large

# mhnhg-large holds a longer-trained adapter. The shipped one is this run's checkpoint at 91%.
numhg train headline "$data" -o "$work/headline-large-continued" --base shipped:large --epochs 0.4 \
    "${short[@]}" --learning-rate 0.0008 --int8 --seed 1
ship mhnhg-large mhnhg --base "$work/headline-large-continued" --epochs 0.048 "${short[@]}" \
    --learning-rate 0.0003 --int8
