#!/bin/sh
# Usage: install-cpu-torch.sh PIP INDEX, in the folder of constraints.txt.
# PyPI's PyTorch for Linux brings 3 GB of CUDA. This installs the CPU build in its place, unless
# INDEX is empty. pip's own indexes come first, since a mirror may be all that can be reached.
set -eu
[ "$(uname)" = Linux ] && [ -n "$2" ] || exit 0
torch=$(grep '^torch==' constraints.txt)+cpu
"$1" install --quiet --no-deps "$torch" 2>/dev/null ||
    "$1" install --quiet --no-deps --index-url "$2" "$torch"
