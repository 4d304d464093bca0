#!/bin/sh
# Installs what the tests need beyond Python packages: Chromium, and the rest into .tools/.
set -eu

if ! command -v chromium >/dev/null && ! command -v google-chrome >/dev/null; then
    if ! command -v apt-get >/dev/null; then
        echo "The tests need Chromium: put 'chromium' or 'google-chrome' on PATH." >&2
        exit 1
    fi
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium fonts-dejavu-core >/dev/null
fi

if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "The tests need micromamba, mamba or conda, to install Python 3.9 and actionlint from conda-forge." >&2
    exit 1
fi
node=
command -v npm >/dev/null || node=nodejs
rm -rf .tools
"$conda" create --quiet --yes --prefix "$PWD/.tools" --override-channels --channel conda-forge \
    python=3.9 actionlint shellcheck $node

# The SARIF 2.1.0 schema, from Microsoft's own package.
cd .tools
archive=$(PATH="$PATH:$PWD/bin" npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)
tar -xzOf "$archive" package/lib/schemas/sarif-2.1.0-rtm.5.json >sarif-schema.json
