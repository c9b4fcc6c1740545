#!/usr/bin/env bash
# ExifTool, tiffinfo and pngcheck judge every format. Usage: metadata.sh WRITE_EVERY_FORMAT
set -euo pipefail

for tool in exiftool tiffinfo pngcheck; do
    command -v "$tool" >/dev/null || { echo "skipped: $tool is not installed" && exit 77; }
done
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
"$1"

# expect WHAT EXPECTED FOUND
expect() {
    [[ $2 == "$3" ]] || { printf '%s:\nexpected %s\nfound    %s\n' "$@" && exit 1; }
}

# The distinct lines that the files give for these tags.
values() {
    exiftool -T -c '%+.4f' "$@" | sort -u | tr '\t' '|'
}

pngcheck -q ./*.png
expect tiffinfo "" "$(tiffinfo -D ./*.tif ./*.dng 2>&1 >/dev/null | grep -v -e '^RowsPerStrip' -e 'SOF type 0xc3' -e '^$' || true)"

# ExifTool holds TIFF to the compressions of 1992, which deflate is not among.
expect validation "full-deflate.tif: Invalid value for IFD0 tag 0x0103 Compression" \
    "$(exiftool -q -q -validate -a -if "\$validate ne 'OK'" -p "\$filename: \$warning" ./*)"

capture=(-Make -Model -LensModel -Artist -Copyright -SubSecDateTimeOriginal -ExposureTime -FNumber
    -ISO -FocalLength -Composite:GPSLatitude -Composite:GPSLongitude -Composite:GPSAltitude#)
expect capture 'Acme|Acme One|Prime "35"|Zoë [2J; Ann|© 100%s|2024:02:29 23:59:58.25+11:00|1/250|2.8|400|35.0 mm|-33.8567|+151.2153|-3.5' \
    "$(values "${capture[@]}" full*)"
expect stripped '-|-|-|-|-|-|-|-|-|-|-|-|-' "$(values "${capture[@]}" stripped*)"
notes=(-XMP:Rating -XMP:Description -ImageDescription -Subject -LensMake -SubjectDistance
    -ExposureCompensation -FocalLengthIn35mmFormat)
expect notes "4|</rdf:li> & ]]> é|</rdf:li> & ]]> é|heron, <a b='c'>&amp;, Zürich|Optik|2.5 m|-2/3|52 mm" \
    "$(values "${notes[@]}" full*)"
expect "more notes" "Dawn|Red|Birds|heron|Zoë [2J, Ann|© 100%s|35mm f/1.4" \
    "$(values -Title -Label -HierarchicalSubject -Creator -Rights -LensInfo full*)"
expect "traces of the camera" "" "$(grep -l -a -e Acme -e heron -e 2024: stripped* || true)"
expect software superres "$(values -Software ./* | cut -d' ' -f1 | uniq)"
expect profile sRGB "$(values -ProfileDescription ./*.tif ./*.png ./*.jpg)"
expect preview JPEG "$(exiftool -b -PreviewImage full.dng | values -FileType -)"
