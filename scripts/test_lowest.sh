#!/usr/bin/env bash
# Runs the quick tests with each dependency at the lowest version that pyproject.toml allows.
# Usage: scripts/test_lowest.sh [PYTEST_ARGUMENT ...]
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

python3 - >"$folder/lowest.txt" <<'PYTHON'
import re
import tomllib

with open("pyproject.toml", "rb") as file:
    for requirement in tomllib.load(file)["project"]["dependencies"]:
        print(re.sub(r">=([^,]+).*", r"==\1", requirement))
PYTHON
python3 -m venv "$folder/venv"
"$folder/venv/bin/pip" install --quiet --no-compile --requirement "$folder/lowest.txt" \
    --editable . hypothesis playwright pytest
"$folder/venv/bin/pytest" -m "not models and not slow" --ignore tests/numhg/running/test_cluster.py "$@"
