#!/usr/bin/env bash
# Tries an installed storm-run from a new folder. Usage: installed.sh PREFIX [--with-adapter]
set -euo pipefail

prefix=$1
share=$prefix/share
samples=$share/storm-run/topologies
PATH=$prefix/bin:$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "$0:$LINENO: this failed: $BASH_COMMAND" >&2' ERR
cd "$folder"

[[ $(command -v storm-run) == "$prefix/bin/storm-run" ]]
[[ $(storm-run "$samples/word-count.yaml" <<<'To be, or not to be') == $'be\t2\nto\t2\nnot\t1\nor\t1' ]]
storm-run test "$samples/word-count.test.yaml" "$samples/revenue-by-country.test.yaml"
[[ -x $samples/bolts/in-venv.sh && -f $share/storm-run/docs/installing.md ]]

# What is loaded only on demand: the HTTP server, and the libraries of operators, which checking loads.
storm-run "$samples/word-count.yaml" --metrics-port $((20000 + RANDOM % 10000)) </dev/null
for sample in "$samples"/*.yaml; do
  [[ $sample == *.test.yaml ]] || storm-run check "$sample" >/dev/null
done

storm-run generate schema | cmp - "$share/storm-run/topology.schema.json"
storm-run generate man | cmp - <(gzip -cd "$share/man/man1/storm-run.1.gz")
storm-run generate bash | cmp - "$share/bash-completion/completions/storm-run"
storm-run generate zsh | cmp - "$share"/zsh/*/_storm-run

if [[ ${2:-} == --with-adapter ]]; then
  storm-run submit "$samples/word-count.yaml" "$samples/data/storm.txt" --jar topology.jar
  [[ -s topology.jar ]]
fi
