#!/usr/bin/env bash
# Remakes the shipped weights, in place. It takes about 100 minutes on two cores, and resumes.
# Usage: scripts/train_shipped.sh TRAIN.json WORK_FOLDER
set -euo pipefail
data=$1
work=$2
weights=$(dirname "$0")/../numhg/weights

numhg train headline "$data" -o "$work/headline-base" --base google/flan-t5-base \
    --epochs 1 --article-tokens 144
mkdir -p "$weights/headline-base" "$weights/ranker"
cp "$work"/headline-base/{manifest.json,adapter_config.json,adapter_model.safetensors} \
    "$weights/headline-base"

# The ranker learns to blend in the headline model's likelihood, so it comes second.
numhg train ranker "$data" -o "$work/ranker"
cp "$work"/ranker/{manifest.json,trees.txt.gz} "$weights/ranker"
