#!/usr/bin/env bash
# Trains weights like the shipped ones, in place. It takes about twenty hours on two cores, and resumes.
# The shipped headline adapters' excerpts were chosen by the gold headline, and these are not.
# Usage: scripts/train_shipped.sh TRAIN.json EXTRA.json NEWS.jsonl MODERN-TRAIN.jsonl.xz \
#            PAIRS.jsonl.xz TABLES-TRAIN.jsonl WORK_FOLDER
set -euo pipefail
data=$1
extra=$2
news=$3
modern=$4
ready=$5
tables=$6
work=$7
scripts=$(dirname "$0")
weights=$scripts/../numhg/weights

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

# The two sizes learn the same trees, so large keeps only its manifest.
share_trees() {
    local folder=$weights/$1-large
    rm "$folder/trees.txt.gz" "$folder/categories.json"
    sed -i.old "s|\"trees_folder\": null|\"trees_folder\": \"../$1-base\"|" "$folder/manifest.json"
    rm "$folder/manifest.json.old"
}

# Each manifest has its model's own command. Where that gives minutes, these epochs are what the
# minutes came to, so that a faster machine makes the same model.
short=(--article-tokens 144)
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

# Base learns its cues, then to rank its own hypotheses, and then from large.
numhg train headline "$data" -o "$work/first-base" --base google/flan-t5-base --epochs 1 "${short[@]}"
python "$scripts/headline_rows.py" "$data" "$extra" "$modern" "$work"
numhg train headline "$work/cues.jsonl" -o "$work/cued" --base "$work/first-base" --figures \
    --plain-voice "$work/plain-1.jsonl" --article-tokens 176 --learning-rate 0.0006 --int8
[ -f "$work/ranked.jsonl" ] || numhg hypotheses "$work/to-rank.jsonl" --model "$work/first-base" \
    --searches beam:4,cool-sampling:6 -o "$work/ranked.jsonl" --resume
numhg train headline "$work/ranked.jsonl" -o "$work/ranked" --base "$work/cued" --rank --figures \
    --plain-voice "$work/plain-2.jsonl" --article-tokens 256 --learning-rate 0.0004 --int8
[ -f "$work/by-large.jsonl" ] || numhg generate "$work/to-teach.jsonl" --size large --method plain \
    --beams 4 -o "$work/by-large.jsonl" --resume
# `verify` exits with 1 when it flags a row.
[ -f "$work/checked.jsonl" ] || numhg verify "$work/by-large.jsonl" -o "$work/checked.jsonl" || [ $? = 1 ]
python "$scripts/taught_rows.py" "$work/to-teach.jsonl" "$work/checked.jsonl" |
    cat - "$work/untaught.jsonl" >"$work/taught.jsonl"
data=$work/taught.jsonl ship headline-base headline --base "$work/ranked" --figures \
    --plain-voice "$work/plain-3.jsonl" --article-tokens 256 --learning-rate 0.0004 --int8

python "$scripts/formula_rows.py" "$data" -o "$work/formula-rows.jsonl"
numhg train formula "$work/formula-rows.jsonl" -o "$work/first-formula" --base google/flan-t5-base \
    --epochs 0.7444 --article-tokens 224 --int8
python "$scripts/formula_rows.py" "$data" --extra "$extra" -o "$work/formula-rows-2.jsonl"
data=$work/formula-rows-2.jsonl ship formula formula --base "$work/first-formula" \
    --article-tokens 256 --learning-rate 0.0005 --int8

python "$scripts/value_rows.py" "$data" "$extra" -o "$work/value-rows.jsonl"
data=$work/value-rows.jsonl ship value value --encoder-layers 12 --batch-size 32 \
    --learning-rate 0.002 --epochs 2 --validate-every 1

# The paper's network, and a control that gets the same further training with no hypotheses.
[ -f "$work/hypotheses.jsonl" ] || numhg hypotheses "$work/fit-and-stack.jsonl" -o "$work/hypotheses.jsonl" --resume
further=(--no-split --article-tokens 256 --learning-rate 0.0004 --int8)
data=$work/hypotheses.jsonl ship fusion-base mhnhg --setting paper --joint-layers 4 --gated "${further[@]}"
numhg train headline "$work/hypotheses.jsonl" -o "$work/control" --base shipped:base "${further[@]}"

# These learn from the models above.
ship_votes base --epochs 2 --searches greedy,sampling,beam,stochastic-beam,cool-sampling:12
ship_votes large --epochs 0.2 --batch-size 4 --searches greedy,sampling,beam,stochastic-beam,cool-sampling:8
ship planner-base planner --base shipped:base --plain-voice "$work/plain-choice.jsonl"
ship planner-large planner --base shipped:large
share_trees planner

python "$scripts/ranker_rows.py" "$data" "$extra" "$news" -o "$work/rows.jsonl"
data=$work/rows.jsonl
ship ranker-base ranker --base shipped:base
ship ranker-large ranker --base shipped:large
share_trees ranker

# The reader warms up on pairs that a script made. It then learns model-written headlines, then
# editors' own, and last the sums and the tables.
xz --decompress --stdout "$modern" >"$work/modern.jsonl"
xz --decompress --stdout "$ready" >"$work/ready.jsonl"
written=$scripts/../data/reader
pairs=(python "$scripts/reader_pairs.py" "$data" "$news" "$work/modern.jsonl" --tables "$tables")
add=(--add "$work/ready.jsonl")
"${pairs[@]}" "${add[@]}" --stories 1000 300 1200 -o "$work/script-pairs.jsonl"
"${pairs[@]}" "${add[@]}" --stories 1100 300 1300 --each 400 --seed 1 -o "$work/pairs.jsonl" \
    --written "$written-headlines.txt"
"${pairs[@]}" --stories 1500 500 1500 --seed 2 -o "$work/editors-pairs.jsonl"
"${pairs[@]}" --stories 0 0 0 --written "$written-headlines.txt" -o "$work/written.jsonl"
"${pairs[@]}" "${add[@]}" --stories 1000 150 550 --each 250 --seed 3 -o "$work/sums.jsonl" \
    --written "$written"-{editors,sums,tables}.txt
awk 'NR % 6 == 0' "$work/written.jsonl" | cat "$work/editors-pairs.jsonl" - >"$work/pairsA.jsonl"
awk 'NR % 3 == 0' "$work/written.jsonl" | cat "$work/sums.jsonl" - >"$work/pairsB.jsonl"
steps=(--batch-size 16 --learning-rate 0.0003)
numhg train reader "$work/script-pairs.jsonl" -o "$work/first-reader" --epochs 0.3 "${steps[@]}" \
    --base MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli --lora-rank 16 --encoder-layers 12
numhg train reader "$work/pairs.jsonl" -o "$work/second-reader" --base "$work/first-reader" "${steps[@]}"
numhg train reader "$work/pairsA.jsonl" -o "$work/readerA" --base "$work/second-reader" "${steps[@]}"
numhg train reader "$work/pairsB.jsonl" -o "$work/readerB" --base "$work/readerA" "${steps[@]}"
# One negligible step, after which `support` is calibrated on editors' own headlines and their slips.
data=$work/editors-pairs.jsonl ship reader reader --base "$work/readerB" --epochs 0.001 \
    --learning-rate 0.000001
