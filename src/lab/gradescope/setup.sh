#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd "$(dirname "$0")/swell"

command -v make >/dev/null || { apt-get update -qq && apt-get install -y -qq make; }
make CUDA=no CFLAGS="${CFLAGS:--O1}" autograder

# Better that the image fails to build than that students find out.
cd ..
swell/build/swell lab grade "$(cat lab-name)" swell/labs/01-* --in-container >/dev/null
