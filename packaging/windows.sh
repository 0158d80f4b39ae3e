#!/usr/bin/env bash
# Builds an installer in target/packages, in Git Bash with Inno Setup's iscc on the path.
# Set WORDNET to WordNet 3.0's dict folder.
source "$(dirname "$0")/common.sh"

root=$(stage windows)
cp "$target/release/motjuste.exe" packaging/windows/motjuste.ico "$root"
add_wordnet "$root"
add_documents "$root"
MSYS_NO_PATHCONV=1 iscc "/DVersion=$version" "/DStage=$(cygpath -w "$root")" "/O$(cygpath -w "$out")" packaging/windows/motjuste.iss
