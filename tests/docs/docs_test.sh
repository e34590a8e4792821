#!/bin/bash
# Keeps the manual true. In README.md and docs/, a block marked
#   c       with a main() is built, and run split over two devices;
#   output  is what the last such program printed;
#   c       without one is an excerpt, or else compiles among the names of fragment.h;
#   opencl  is an excerpt, or else builds.
# An excerpt is from one of those programs, an example, a header or a program in this folder. It may
# differ in layout and comments, and "/* ... */" stands for any code.
# shellcheck disable=SC2086 # Compilers and their flags are lists.
set -u
shopt -s nullglob
: "${CC:?}" "${OPENCL_LIBS:?}"
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
# shellcheck source=tests/support/expect.sh
. "$here/../support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CLDAG_DEVICES=${CLDAG_TEST_DEVICE:-cpu}:0/2 CLDAG_SPLIT=always
strict='-std=c23 -Wall -Wextra -Werror'

# Prints each file as one line of bare tokens, with a tab for a gap. Kernels lose their quotes.
squeeze() {
    # shellcheck disable=SC2016 # That is awk's.
    awk 'FNR == 1 && NR > 1 { print "" } { sub(/\/\/.*/, ""); gsub(/[ \t"]|\\n/, ""); printf "%s", $0 }
        END { print "" }' "$@" | sed -E 's:/\*\.\.\.\*/:\t:g; s:/\*([^*]|\*+[^*/])*\*+/::g'
}

is_excerpt() {
    local pattern
    pattern=$(squeeze "$1" | sed 's/[][\.*^$]/\\&/g; s/\t/.*/g')
    grep -q -e "$pattern" "$work/tested"
}

run_program() {
    $CC $strict -I"$root/include" -c -o "$1.o" "$1" &&
        ./libtool --quiet --tag=CC --mode=link $CC -no-install -o "$1.run" "$1.o" libcldag.la \
            $OPENCL_LIBS -lm &&
        (cd "$work" && "$1.run" >"$1.printed") &&
        { [ ! -e "$1.out" ] || diff "$1.out" "$1.printed"; }
}

# Its directives and static functions go outside a function, and the rest inside.
compile_fragment() {
    awk '/^static .*\(/ && !/;$/ { outside = 1 }
        { if (outside || /^#/) print; else inside = inside $0 "\n" }
        /^}/ { outside = 0 }
        END { print "int fragment(void) {\n" inside "return 0; }" }' "$1" |
        $CC $strict -Wno-unused -Wno-unused-parameter -DCL_TARGET_OPENCL_VERSION=120 \
            -I"$root/include" -include "$here/fragment.h" -fsyntax-only -x c -
}

check_block() {
    if [[ $1 == *.stray ]]; then
        ! echo "This is output with no program, or code that is not marked c or opencl."
    elif grep -q '^ *int main(' "$1"; then
        run_program "$1"
    elif ! is_excerpt "$1"; then
        case $1 in
        *.cl) tests/docs/build_kernels "$1" ;;
        *) compile_fragment "$1" ;;
        esac
    fi
}

unknown_names() {
    grep -ohE '\bcldag_[a-z][a-z_]*' "$@" | sort -u |
        grep -vxFf <(grep -ohE 'cldag_[a-z_]+' "$root"/include/*.h)
}

for page in "$root/README.md" "$root"/docs/*.md; do
    awk -v prefix="$work/${page##*/}" -f "$here/blocks.awk" "$page"
    expect 1 '^$' unknown_names "$page"
done
mapfile -t programs < <(grep -l '^ *int main(' "$work"/*.c)
squeeze "${programs[@]}" "$root"/examples/{,*/}*.[ch] "$root"/kernels/*.cl "$root"/include/*.h \
    "$here"/*.c >"$work/tested"
for block in "$work"/*.{c,cl,stray}; do
    expect 0 '' check_block "$block"
done
expect 0 '' test "${#programs[@]}" -ge 4

# A page in which each block is wrong, and so is a name.
mkdir "$work/wrong"
awk -v prefix="$work/wrong/page" -f "$here/blocks.awk" "$here/wrong.md"
wrong=("$work"/wrong/*.{c,cl,stray})
expect 0 '' test "${#wrong[@]}" -eq 7
for block in "${wrong[@]}"; do
    expect 1 '' check_block "$block"
done
expect 0 '^cldag_add_magic$' unknown_names "$here/wrong.md"

print_totals
