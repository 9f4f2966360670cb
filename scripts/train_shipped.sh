#!/usr/bin/env bash
# Trains weights like the shipped ones, in place. It takes about fourteen hours on two cores, and resumes.
# The shipped headline adapters' excerpts were chosen by the gold headline, and these are not.
# Usage: scripts/train_shipped.sh TRAIN.json NEWS.jsonl WORK_FOLDER [MORE_STORIES ...]
set -euo pipefail
data=$1
news=$2
work=$3
shift 3
weights=$(dirname "$0")/../numhg/weights

ship() {
    local name=$1 task=$2
    shift 2
    numhg train "$task" "$data" -o "$work/$name" "$@"
    mkdir -p "$weights/$name"
    find "$work/$name" -type f ! -name 'checkpoint*' ! -name losses.jsonl ! -name README.md -exec cp {} "$weights/$name" \;
}

# A shipped MH-NHG uses its headline model's adapter, and keeps no copy.
ship_votes() {
    local size=$1 folder=$weights/mhnhg-$1
    shift
    ship "mhnhg-$size" mhnhg --base "shipped:headline-$size" --int8 "$@"
    rm "$folder"/adapter_*
    sed -i.old "s|\"adapter_folder\": null|\"adapter_folder\": \"../headline-$size\"|" "$folder/manifest.json"
    rm "$folder/manifest.json.old"
}

# Each manifest has its model's own command. Where that gives minutes, these epochs are what the
# minutes came to, so that a faster machine makes the same model.
short=(--article-tokens 144)
ship headline-base headline --base google/flan-t5-base --epochs 1 "${short[@]}"
python "$(dirname "$0")/formula_rows.py" "$data" -o "$work/formula-rows.jsonl"
data=$work/formula-rows.jsonl ship formula formula --base google/flan-t5-base --epochs 0.7444 \
    --article-tokens 224 --int8
numhg train headline "$data" -o "$work/first-large" --base google/flan-t5-large --epochs 0.174 \
    "${short[@]}" --int8
numhg train headline "$data" -o "$work/excerpts-large" --base "$work/first-large" --epochs 0.3625 \
    "${short[@]}" --learning-rate 0.0008 --int8 --seed 1
numhg train headline "$data" -o "$work/whole-large" --base "$work/excerpts-large" --epochs 0.339 \
    --learning-rate 0.0006 --int8
numhg train headline "$data" -o "$work/rivals-large" --base "$work/whole-large" --epochs 0.216 \
    --learning-rate 0.0004 --int8 --rivals
ship headline-large headline --base "$work/rivals-large" --epochs 0.445 --learning-rate 0.00027 \
    --int8 --rivals

# These learn from the models above.
ship_votes base --epochs 2 --searches greedy,sampling,beam,stochastic-beam,cool-sampling:12
ship_votes large --epochs 0.2 --batch-size 4
ship planner planner --base shipped:base

python "$(dirname "$0")/reader_pairs.py" "$data" "$news" "$@" --stories 3600 -o "$work/pairs.jsonl"
python "$(dirname "$0")/ranker_rows.py" "$data" "$news" -o "$work/rows.jsonl"
data=$work/rows.jsonl
ship ranker-base ranker --base shipped:base
ship ranker-large ranker --base shipped:large

data=$work/pairs.jsonl ship reader reader --base MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli \
    --lora-rank 16 --encoder-layers 6 --batch-size 16 --learning-rate 0.0004 --int8
