#!/usr/bin/env bash
# Builds the wheel, and runs the three jobs from it in another folder.
# Usage: scripts/check_wheel.sh PYTHON [git], where PYTHON has `build` and the dependencies.
# With `git`, it installs the last commit from a git+file URL instead.
set -euo pipefail
python=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

if [ "${2:-}" = git ]; then
    package=git+file://$root
else
    "$python" -m build --wheel --outdir . "$root" >/dev/null
    package=$(echo ./*.whl)
fi
"$python" -m pip install --quiet --no-deps --target site "$package"
export PYTHONPATH=$scratch/site
ls site/{calc,mhnhg,numhg}/py.typed site/numhg/audits/page.{html,css,js} site/numhg/service/page/index.html
"$python" -c "import numhg; assert numhg.__file__.startswith('$scratch'), numhg.__file__"

article="A barn fire killed fourteen cows on Monday, and caused \$200,000 in damage."
site/bin/numhg blank --text "$article" --headline "Barn Fire Kills ____ Cows" | grep '"ans": "14"'
site/bin/numhg generate --text "$article" | grep -i '"headline": ".*fire'
site/bin/numhg verify --text "$article" --headline "Fire Does \$200K Damage" | grep '"supported"'
