#!/usr/bin/env bash
# Has Gemini CLI, Codex and OpenCode list their servers from the files that `rutter init` wrote, with an empty
# environment, a scratch home, no account and no network. Linux only.
# Usage: bench/hosts/list.sh [BINARY]
set -euo pipefail

binary=$(realpath "${1:-target/release/rutter}")
hosts=$(realpath "$(dirname "$0")")/node_modules/.bin
node=$(dirname "$(command -v node)")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0

alone() {
    unshare --net --map-root-user env -i HOME="$home" PATH="$hosts:$node:/usr/bin:/bin" NO_COLOR=1 timeout 300 "$@" </dev/null
}

# check HOST PATTERN: the host's list must match the pattern.
check() {
    alone "$binary" init "$1" --scope "$scope" >/dev/null
    listed=$(alone "$1" mcp list 2>&1) || true
    if grep -qE "$2" <<<"$listed"; then verdict=ok; else verdict=FAILED status=1; fi
    printf '== %s, %s scope: %s\n%s\n' "$1" "$scope" "$verdict" "$listed"
}

for scope in project user; do
    home=$scratch/$scope/home project=$scratch/$scope/project
    mkdir -p "$home/.codex" "$home/.gemini" "$project"
    cd "$project"
    git init --quiet
    echo "def total(): pass" >cart.py
    # What each writes when its user says that they trust the folder.
    printf '[projects."%s"]\ntrust_level = "trusted"\n' "$project" >"$home/.codex/config.toml"
    printf '{"%s": "TRUST_FOLDER"}\n' "$project" >"$home/.gemini/trustedFolders.json"

    check gemini 'rutter.* - Connected'
    check codex 'rutter.* mcp .* enabled'
    check opencode '✓ rutter.*connected'
done
exit $status
