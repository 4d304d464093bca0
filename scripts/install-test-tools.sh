#!/bin/sh
# Installs what `make sweep` needs beyond Python packages: Chromium, a C compiler, and JAX and the rest into .tools/.
set -eu

missing=
command -v chromium >/dev/null || command -v google-chrome >/dev/null || missing="chromium fonts-dejavu-core"
command -v cc >/dev/null || missing="$missing gcc libc6-dev"
if [ -n "$missing" ]; then
    if ! command -v apt-get >/dev/null; then
        echo "make sweep needs Chromium or Chrome, and a C compiler, on PATH. Missing: $missing" >&2
        exit 1
    fi
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null
fi

if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "make sweep needs micromamba, mamba or conda, to install Python 3.9 and actionlint from conda-forge." >&2
    exit 1
fi
node=
command -v npm >/dev/null || node=nodejs
rm -rf .tools
"$conda" create --quiet --yes --prefix "$PWD/.tools" --override-channels --channel conda-forge \
    python=3.9 actionlint shellcheck $node

# JAX brings SciPy, which would change what other twins do, so it gets an environment of its own.
.venv/bin/python -m venv .tools/jax
.tools/jax/bin/pip install --quiet jax==0.10.2 numpy==2.4.6

# torchao and unyt, whose lists are in examples/. Their dependencies are there already, and pip would fetch CUDA for one.
.venv/bin/pip install --quiet --no-deps --target .tools/twins torchao==0.18.0 unyt==3.2.0

# The SARIF 2.1.0 schema, from Microsoft's own package.
cd .tools
archive=$(PATH="$PATH:$PWD/bin" npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)
tar -xzOf "$archive" package/lib/schemas/sarif-2.1.0-rtm.5.json >sarif-schema.json
