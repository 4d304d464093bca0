#!/usr/bin/env bash
# Runs the worker's and the rules' tests against CPython 3.9 to 3.14, and the checker's own on 3.10 and 3.14.
# The interpreters come from conda-forge, and are kept in .interpreters/. With arguments, only those versions are run.
set -euo pipefail
cd "$(dirname "$0")/.."

home=${ATTRCHECK_INTERPRETERS:-$PWD/.interpreters}
of_the_worker=(tests/worker/describe tests/rules)
of_the_checker=(tests/allowlist tests/cli tests/released tests/surfaces tests/test_api.py)
# What the tests' twins import, then what the tests themselves do.
for_twins=(attrs numpy pydantic typing-extensions)
for_tests=(hypothesis jsonschema pytest pytest-xdist)

if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "This needs micromamba, mamba or conda, to install Python from conda-forge." >&2
    exit 1
fi

install() {
    local prefix=$home/$1
    if [ "$prefix/.installed" -nt pyproject.toml ] && [ "$prefix/.installed" -nt "scripts/$(basename "$0")" ]; then
        return
    fi
    rm -rf "$prefix"
    "$conda" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "python=$1" pip
    if [ "$1" = 3.9 ]; then
        "$prefix/bin/python" -m pip install --quiet "${for_twins[@]}"
    else
        "$prefix/bin/python" -m pip install --quiet --editable . "${for_twins[@]}" "${for_tests[@]}"
    fi
    touch "$prefix/.installed"
}

run() {
    local version=$1
    shift
    "$home/$version/bin/python" -m pytest --quiet --numprocesses auto "$@"
}

# Each test starts attrcheck several times, which takes twice as long without bytecode.
unset PYTHONDONTWRITEBYTECODE
failed=()
[ $# -gt 0 ] || set -- 3.9 3.10 3.11 3.12 3.13 3.14
for version in "$@"; do
    echo "== Python $version"
    install "$version"
    case $version in
    3.9)
        # The checker needs 3.10, so only the worker runs on this one.
        install 3.10
        ATTRCHECK_DEFAULT_PYTHON=$home/3.9/bin/python run 3.10 "${of_the_worker[@]}" || failed+=("$version")
        ;;
    3.10 | 3.14) run "$version" "${of_the_worker[@]}" "${of_the_checker[@]}" || failed+=("$version") ;;
    *) run "$version" "${of_the_worker[@]}" || failed+=("$version") ;;
    esac
done
if [ ${#failed[@]} -gt 0 ]; then
    echo "Failed on Python ${failed[*]}" >&2
    exit 1
fi
