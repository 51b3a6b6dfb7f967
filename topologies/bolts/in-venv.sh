#!/bin/sh
# Runs Python in a virtual environment that has pystorm, and makes that first if it is not there.
set -eu
venv=$(dirname "$0")/.venv

# Several tasks start at once, so one installs while the others wait. Stdin and stdout are storm-run's.
# shellcheck disable=SC2016
flock "$0" sh -ec '
  [ ! -e "$1/ready" ] || exit 0
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check pystorm==3.1.4
  touch "$1/ready"
' sh "$venv" </dev/null >&2

exec "$venv/bin/python" "$@"
