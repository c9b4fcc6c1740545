#!/usr/bin/env bash
# ptx_build.sh CMAKE SOURCE_DIR: the build embeds neither stale nor debug nor incomplete PTX.
set -euo pipefail
cmake=$1 source=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*"
    exit 1
}

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(small C)
include("$source/cmake/Ptx.cmake")
add_executable(show show.c)
superres_embed_ptx(show sr_ptx "$work/entry.cu" 50 60)
END
cat >show.c <<'END'
#include <stdio.h>
extern const char sr_ptx[];
int main(void) { return puts(sr_ptx) < 0; }
END
cat >entry.cu <<'END'
#include "value.h"
extern "C" __attribute__((global)) void entry(int *out) { *out = VALUE; }
END

embed() {
    echo "$1" >value.h
    "$cmake" --build build >log 2>&1 && build/show >shown
}

"$cmake" -S . -B build -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-g3 >/dev/null
embed '#define VALUE 1234' || fail "the build: $(cat log)"
grep -q 1234 shown || fail "the kernel is not embedded"
grep -q '^\.version 6\.0$' shown || fail "not PTX 6.0"
grep -q '^\.target sm_50$' shown || fail "a debug build changed the target"

embed '#define VALUE 5678' || fail "the second build: $(cat log)"
grep -q 5678 shown || fail "a changed header left stale PTX"

embed $'__attribute__((device)) int absent();\n#define VALUE absent()' &&
    fail "PTX that calls a missing function was embedded"
grep -q 'no driver supplies' log || fail "the missing function is not explained: $(cat log)"

# As in the pbrt-v4 report, whose PTX was built with -G.
sed 's/^\.target sm_50/&, debug/' shown >debug.ptx
"$cmake" -DPTX=debug.ptx -DOUTPUT=debug.c -P "$source/cmake/PtxEmbed.cmake" 2>log &&
    fail "debug PTX was embedded"
grep -q 'debug PTX' log || fail "debug PTX is not explained: $(cat log)"
