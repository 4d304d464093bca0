#!/usr/bin/env bash
# Runs the worker's and the rules' tests against CPython 3.9 to 3.14, and the checker's own on 3.10 and 3.14.
# The interpreters come from conda-forge, and are kept in .interpreters/. With arguments, only those versions are run.
set -euo pipefail
cd "$(dirname "$0")/.."

home=${ATTRCHECK_INTERPRETERS:-$PWD/.interpreters}
of_the_worker=(tests/worker tests/rules)
of_the_checker=(--ignore=tests/allowlist/lock/test_probed.py tests/{allowlist,cli,discovery,released,surfaces,system,test_api.py})
requirements=scripts/requirements-without-frameworks.txt

if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "This needs micromamba, mamba or conda, to install Python from conda-forge." >&2
    exit 1
fi

install() {
    local prefix=$home/$1
    local recipe
    recipe=$(cat pyproject.toml "$requirements" | cksum)$PWD
    if [ -f "$prefix/.installed" ] && [ "$(cat "$prefix/.installed")" = "$recipe" ]; then
        return
    fi
    rm -rf "$prefix"
    "$conda" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "python=$1" pip
    if [ "$1" = 3.9 ]; then
        # Only what the tests' twins import.
        "$prefix/bin/python" -m pip install --quiet attrs numpy pydantic typing-extensions
    else
        "$prefix/bin/python" -m pip install --quiet --editable . --requirement "$requirements"
    fi
    echo "$recipe" >"$prefix/.installed"
}

run() {
    local version=$1
    shift
    "$home/$version/bin/python" -m pytest --quiet --numprocesses auto -m "not tools" "$@"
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
