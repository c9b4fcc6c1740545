#!/usr/bin/env bash
# Installs to a prefix, moves it, and uses what is there as its users would.
# Usage: install.sh BUILD LIBDIR HAS-VIEWER
set -euxo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/first" >/dev/null
prefix=$work/moved
mv "$work/first" "$prefix"
lib=$prefix/$2
examples=$prefix/share/doc/superres/examples
cd "$work"

for file in man/man1/superres.1 bash-completion/completions/superres zsh/site-functions/_superres \
    fish/vendor_completions.d/superres.fish; do
    grep -q 'jpeg.*quality' "$prefix/share/$file"
done
if (($3)); then
    desktop-file-validate "$prefix/share/applications/superres.desktop"
    test -s "$prefix/share/icons/hicolor/scalable/apps/superres.svg"
fi

# The library has its soname, and exports exactly what the headers declare.
readelf -d "$lib/libsuperres.so" >dynamic
grep -qF 'soname: [libsuperres.so.1]' dynamic
if grep -iE 'NEEDED.*(cuda|cufft|SDL)' dynamic; then exit 1; fi
diff <(nm -D --defined-only "$lib/libsuperres.so" | awk '$2 != "A" { sub(/@.*/, ""); print $3 }' | sort) \
    <(cat "$prefix"/include/superres/*.h | grep -Pzo '\nSUPERRES_API[^(]*\b\Ksuperres_\w+(?=\()' |
        tr '\0' '\n' | sort)

for header in "$prefix"/include/superres/*.h; do
    strict=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only -I"$prefix/include")
    cc -std=c99 -xc "${strict[@]}" "$header"
    c++ -std=c++11 -xc++ "${strict[@]}" "$header"
done

export PKG_CONFIG_PATH=$lib/pkgconfig
read -ra shared < <(pkg-config --cflags --libs superres)
read -ra static < <(pkg-config --static --cflags --libs superres)
cc "$examples/merge.c" "${shared[@]}" -o by-pkg-config
cc "$examples/merge.c" "${static[@]/-lsuperres/-l:libsuperres.a}" -o by-pkg-config-static
echo '#include <superres/superres.h>
int main() { return superres_pixel_size(SUPERRES_RGB16) != 6; }' | c++ -xc++ - "${shared[@]}" -o cxx
LD_LIBRARY_PATH=$lib ./cxx
cmake -S "$examples" -B by-cmake -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build by-cmake

# Each build of the example gives the command's picture.
"$prefix/bin/superres" sample burst --size 128x96 --frames 3
"$prefix/bin/superres" burst --scale 1.5 -o command.tiff
LD_LIBRARY_PATH=$lib ./by-pkg-config example.tiff burst
cmp command.tiff example.tiff
for program in by-pkg-config-static by-cmake/merge by-cmake/merge_static; do
    rm example.tiff
    "./$program" example.tiff burst
    cmp command.tiff example.tiff
done

read -r width _ height _ before _ after < <(LD_LIBRARY_PATH=$lib /usr/bin/python3 "$examples/merge.py")
test "$width $height" = "384 256:"
awk "BEGIN { exit !($after > 0 && $after < $before) }"
