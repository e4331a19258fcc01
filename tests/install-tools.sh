#!/bin/sh
# Installs the programs that the tests need, where it can. A test whose program is still missing
# is skipped and says so, except under CI, where it fails.
cd "$(dirname "$0")/.." || exit
venv=$1
PATH=$PATH:/usr/sbin:$PWD/.tools/conda/bin$(printf ':%s' /usr/lib/postgresql/*/bin)

lacks() { ! command -v "$1" >/dev/null; }

# Takes pairs of a program and its package, and lists the packages that are needed.
needed() {
    while [ $# -gt 0 ]; do
        lacks "$1" && printf '%s ' "$2"
        shift 2
    done
}

packages=$(needed redis-server redis-server initdb postgresql npm npm \
    chromium-headless-shell chromium-headless-shell \
    pgbouncer pgbouncer promtool prometheus cc gcc)
if [ -n "$packages" ] && [ "$(id -u)" = 0 ] && ! lacks apt-get; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages >/dev/null
fi

packages=$(needed redis-server redis-server initdb postgresql npm nodejs \
    docker-compose docker-compose weed seaweedfs \
    llama-server 'llama.cpp=*=cpu*' ollama 'ollama=*=cpu*')
for conda in micromamba mamba conda; do
    if [ -n "$packages" ] && ! lacks $conda; then
        [ -d .tools/conda ] && action=install || action=create
        $conda $action --quiet --yes --prefix "$PWD/.tools/conda" --override-channels \
            --channel conda-forge $packages >/dev/null
        break
    fi
done

# arguebuf needs an older protobuf than onnx does, so it lives apart.
[ -d .tools/arguebuf ] || "$venv/bin/pip" install --quiet --no-warn-conflicts \
    --target .tools/arguebuf arguebuf==2.7.2 arg-services==1.7.11 grpcio-reflection==1.71.2

[ -d tests/formats/argdown/node_modules ] || lacks npm ||
    npm ci --silent --ignore-scripts --prefix tests/formats/argdown

exit 0
