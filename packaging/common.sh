# What the packaging scripts share. They need cargo and jq.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

metadata=$(cargo metadata --locked --format-version 1 --features lab)
version=$(jq -r '.packages[] | select(.name == "motjuste") | .version' <<<"$metadata")
target=$(jq -r .target_directory <<<"$metadata")
out=$target/packages
wordnet=${WORDNET:-/usr/share/wordnet}

# The lab writes the man pages and completions. Building both at once compiles the dependencies once.
cargo build --release --locked --features lab
mkdir -p "$out"

# Empties a folder for a package's files, and prints its path.
stage() {
  rm -rf "${out:?}/$1"
  mkdir -p "$out/$1"
  echo "$out/$1"
}

add_documents() {
  mkdir -p "$1/assets"
  cp -R README.md CHANGELOG.md NOTICES.md LICENSE-MIT LICENSE-APACHE docs "$1"
  cp -R assets/licences "$1/assets"
  cargo tree --locked --edges normal --prefix none --format '{p}' | cut -d ' ' -f 1,2 | sort -u >"$out/crates"
  jq -r '.packages[] | select(.source) | ["\(.name) v\(.version)", .manifest_path, .license, (.authors | join(", "))] | @tsv' <<<"$metadata" |
    while IFS=$'\t' read -r crate manifest licence authors; do
      grep -qxF "$crate" "$out/crates" || continue
      printf '\n======== %s, under %s\n%s\n\n' "$crate" "$licence" "$authors"
      find "$(dirname "$manifest")" -maxdepth 2 -type f \
        \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -path '*/fonts/*.txt' \) -exec cat {} +
    done >"$1/THIRD-PARTY.txt"
}

add_wordnet() {
  mkdir -p "$1/wordnet"
  cp "$wordnet"/{data,index}.{noun,verb,adj,adv} assets/licences/WordNet.txt "$1/wordnet"
}
