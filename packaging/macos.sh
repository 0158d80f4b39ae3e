#!/usr/bin/env bash
# Builds target/packages/Motjuste.app, on macOS. Set WORDNET to WordNet 3.0's dict folder.
source "$(dirname "$0")/common.sh"

contents=$(stage Motjuste.app)/Contents
mkdir -p "$contents/MacOS" "$contents/Resources"
cp "$target/release/motjuste" "$contents/MacOS"
sed "s/@VERSION@/$version/" packaging/macos/Info.plist >"$contents/Info.plist"
sips -s format icns assets/icon.png --out "$contents/Resources/motjuste.icns"
add_wordnet "$contents/Resources"
add_documents "$contents/Resources"
codesign --force --sign - "$out/Motjuste.app"
