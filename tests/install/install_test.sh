#!/bin/bash
# Uses an installed cldag from an empty folder, as docs/installing.md says to.
# shellcheck disable=SC2046,SC2086 # Compilers and their flags are lists.
set -u
: "${bindir:?}" "${libdir:?}" "${docdir:?}" "${pkgconfigdir:?}" "${pkglibexecdir:?}"
: "${examples:?}" "${shared:?}" "${static:?}"
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/expect.sh
. "$here/../support/expect.sh"
# shellcheck source=tests/support/png.sh
. "$here/../support/png.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
export CLDAG_DEVICES=${CLDAG_TEST_DEVICE:-cpu} CLDAG_CACHE=$work/cache
export POCL_CACHE_DIR=$work/pocl CUDA_CACHE_PATH=$work/cuda
export PKG_CONFIG_PATH=$pkgconfigdir
strict='-Wall -Wextra -Wconversion -pedantic -Werror'
cp "$here/program.c" program.c
cp program.c program.cpp

version=$($PKG_CONFIG --modversion cldag)
right="^header $version, library $version, sum 42\$"
expect 0 "^cldag-info $version\$" "$bindir/cldag-info" --version
expect 0 "^## $version\$" grep -m 1 '^## ' "$docdir/CHANGELOG.md"
expect 0 '' cmp "$here/../../docs/installing.md" "$docdir/docs/installing.md"
while IFS=: read -r page link; do
    expect 0 '' test -e "$(dirname "$page")/$link"
done < <(grep -rPo --include='*.md' '\]\(\K[^)#:]+(?=[)#])' "$docdir")

# try_program MODULE FILE runs the program, and checks which library it was linked with.
try_program() {
    expect 0 "$right" "$2"
    if [ "$1" = cldag ] && [ "$shared" = yes ]; then
        expect 0 'NEEDED +libcldag\.so\.[0-9]+[^.0-9]' objdump -p "$2"
    else
        expect 1 '' grep 'NEEDED.*cldag' <(objdump -p "$2")
    fi
    rm -f "$2"
}

# try_module MODULE [OPTION] builds through pkg-config, in both languages. The header must suit a
# program's own choice of standard, so the oldest that it promises is tried too.
try_module() {
    local flags year
    flags="$($PKG_CONFIG ${2:-} --cflags --libs "$1") -Wl,-rpath,$libdir"
    for year in 11 23; do
        expect 0 '' $CC -std=c$year $strict -o program program.c $flags
        try_program "$1" ./program
        expect 0 '' $CXX -std=c++$year $strict -o program program.cpp $flags
        try_program "$1" ./program
    done
}

# try_cmake MODULE builds with the manual's own CMakeLists.txt.
try_cmake() {
    # shellcheck disable=SC2016 # The backquotes are Markdown's.
    sed -n '/^```cmake$/,/^```$/p' "$docdir/docs/installing.md" |
        sed -e '/^```/d' -e "s/IMPORTED_TARGET cldag)/IMPORTED_TARGET $1)/" >CMakeLists.txt
    expect 0 '' env -u MAKEFLAGS sh -c "cmake -B $1 && cmake --build $1"
    try_program "$1" "$1/program"
}

if [ "$shared" = yes ]; then
    try_module cldag
    try_module cldag --static
    try_cmake cldag
else
    try_module cldag --static
fi
if [ "$static" = yes ]; then
    try_module cldag-static
    try_cmake cldag-static
fi

echo '#include <cldag_opencl.h>' >mixed.c
expect 0 '' $CC $strict -DCL_TARGET_OPENCL_VERSION=120 -c mixed.c $($PKG_CONFIG --cflags cldag)
for source in "$docdir"/examples/*.c; do
    module=cldag
    [[ $source != */mpi_* ]] || module=cldag-mpi
    expect 0 '' $CC -o example "$source" $($PKG_CONFIG --static --cflags --libs $module)
done

png 1 1 8 0 0080 >dot.png
for example in $examples; do
    case ${example##*/} in
    redblack) arguments='--size 9 --iterations 2 --verify' ;;
    conjugate_gradients) arguments=10 ;;
    cholesky) arguments='1 1' ;;
    edges) arguments='dot.png out.png' ;;
    *) arguments= ;;
    esac
    expect 0 '' "$pkglibexecdir/${example##*/}" $arguments
done

print_totals
