#!/usr/bin/env bash
# Tries the ways to install storm-run on bare Debian systems. Each is a chroot, so this takes root.
set -euo pipefail

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
repository=$(realpath "$here/../..")
store=${STORM_CHROOTS:-/var/tmp/storm-chroots}

usage() {
  cat <<'END'
Usage: tests/install/check.sh [STEP...]

  readme     On a bare Debian 12, clone HEAD and run the README's first commands
  install    In that clone, run the manual's commands that install it and make the .deb; then try what is installed
  deb        On another bare Debian 12, install and try those packages, or the ones in the folder STORM_DEBS
  debian13   On Debian 13, build HEAD unoptimised with warnings as errors, and run the tests
  prepare    Only make the system for the next `readme`, and install its packages

Without a step it takes the first four. All commands run as a user who is not root, with sudo for apt.
The systems and a cache of packages stay in STORM_CHROOTS, by default /var/tmp/storm-chroots.
CMAKE_BUILD_PARALLEL_LEVEL limits the number of compilers.
END
}

say() { echo "== $* (at ${SECONDS}s)"; }

# shellcheck disable=SC2016
mirror() { apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p; }

# Usage: as_root SYSTEM COMMAND...
# The mounts and the processes are in namespaces of their own, and so end with the command.
as_root() {
  # shellcheck disable=SC2016
  unshare --mount --pid --kill-child sh -ec '
    system=$1 cache=$2
    shift 2
    mount -t proc proc "$system/proc"
    mount --rbind /dev "$system/dev"
    mount --bind "$cache" "$system/var/cache/apt/archives"
    chroot "$system" /usr/bin/env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"
  ' sh "$store/$1" "$store/cache/$(<"$store/$1/etc/debian_release")" "${@:2}" </dev/null
}

# Usage: as_user SYSTEM SCRIPT
as_user() {
  as_root "$1" runuser --login user -c \
    "export LANG=C.UTF-8 CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}; set -ex; $2"
}

# The smallest system that has apt, with sudo and a user. It is made once, and only ever copied.
bootstrap() {
  local release=$1 system=$store/$1 cache=$store/cache/$1
  [[ ! -e $system.ready ]] || return 0
  say "Making a bare $release"
  rm -rf --one-file-system "$system"
  mkdir -p "$cache"
  # It mounts things, which must not outlive it if it is interrupted.
  unshare --mount debootstrap --variant=minbase --include=sudo --cache-dir="$cache" \
    "$release" "$system" "$(mirror)" >/dev/null
  echo "$release" >"$system/etc/debian_release"
  as_root "$release" useradd --create-home --shell /bin/bash user
  printf '%s\n' 'Defaults !fqdn' 'user ALL=(ALL) NOPASSWD: ALL' >"$system/etc/sudoers.d/user"
  echo force-unsafe-io >"$system/etc/dpkg/dpkg.cfg.d/no-sync"
  echo 'APT::Get::Assume-Yes "true";' >"$system/etc/apt/apt.conf.d/yes"
  # Behind a proxy, pip and Maven need the certificates that this machine has been given.
  cp -a /usr/local/share/ca-certificates "$system/usr/local/share/"
  cp /etc/hosts "$system/etc/"
  touch "$system.ready"
}

# Usage: new_system NAME RELEASE
new_system() {
  bootstrap "$2"
  rm -rf --one-file-system "${store:?}/$1"
  cp -a "$store/$2" "$store/$1"
  as_root "$1" apt-get update -qq
}

# Gives the user ~/storm-run, at HEAD of this repository.
clone_into() {
  local origin=$store/$1/srv/storm-run.git
  as_root "$1" apt-get install -qq --no-install-recommends git ca-certificates >/dev/null
  git init --quiet --bare --initial-branch main "$origin"
  git -C "$repository" push --quiet --force "$origin" HEAD:refs/heads/main
  as_user "$1" 'git config --global safe.directory /srv/storm-run.git
    [ -d storm-run ] || git clone --quiet file:///srv/storm-run.git
    git -C storm-run fetch --quiet
    git -C storm-run reset --quiet --hard origin/main'
}

# Usage: commands_of PAGE NEED
commands_of() { /usr/bin/python3 -B "$repository/tests/docs/blocks.py" "$repository/$1" "$2"; }

# Usage: try_installed SYSTEM PREFIX
try_installed() {
  install -m 755 "$here/installed.sh" "$store/$1/srv/"
  as_user "$1" "/srv/installed.sh $2 --with-adapter"
}

step_prepare() {
  new_system clone bookworm
  clone_into clone
  as_user clone 'storm-run/dev setup; rm -rf storm-run'
  touch "$store/clone/prepared"
}

step_readme() {
  local commands
  commands=$(commands_of README.md clone)
  rm "$store/clone/prepared" 2>/dev/null || new_system clone bookworm
  clone_into clone
  as_user clone "cd storm-run; $commands"
}

step_install() {
  local commands home=$store/clone/home/user
  commands=$(commands_of docs/installing.md clone)
  clone_into clone
  as_user clone "cd storm-run; $commands"
  rm -rf "$store/packages"
  install -D --target-directory "$store/packages" "$home"/storm-run/build/storm-run*.deb
  # What is installed must not lean on the clone.
  rm -rf "$home/moved"
  mv "$home/storm-run" "$home/moved"
  try_installed clone /home/user/.local
  mv "$home/moved" "$home/storm-run"
}

step_deb() {
  local commands
  commands=$(commands_of docs/installing.md package)
  new_system deb bookworm
  install -m 644 "${STORM_DEBS:-$store/packages}"/storm-run*.deb "$store/deb/home/user"
  as_user deb "$commands"
  try_installed deb /usr
  as_user deb 'sudo apt-get purge -qq storm-run storm-run-java; test ! -e /usr/share/storm-run'
}

# This system is kept, so that a second try compiles only what has changed.
step_debian13() {
  [[ -d $store/debian13 ]] || new_system debian13 trixie
  clone_into debian13
  as_user debian13 'cd storm-run
    ./dev setup
    cmake -B build -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DSTORM_WERROR=ON \
      -DSTORM_TESTS=ON
    cmake --build build -- -k 0
    ./dev test --exclude-regex docs'
}

(($# > 0)) || set -- readme install deb debian13
for step; do
  if ! declare -F "step_$step" >/dev/null; then
    usage >&2
    exit 2
  fi
done
if ((EUID != 0)); then
  echo "$0: a chroot takes root; run this with sudo" >&2
  exit 2
fi
umask 022
for step; do
  say "$step"
  "step_$step"
done
say Passed
