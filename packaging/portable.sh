#!/usr/bin/env bash
# Builds an archive for a machine that is never online: the program, the model and WordNet.
source "$(dirname "$0")/common.sh"

name=motjuste-$version-$(rustc --print host-tuple)
root=$(stage "$name")
model=$root/models/google-bert--bert-base-uncased
mkdir -p "$model"
cp -L "$("$target/release/motjuste" model fetch)"/{config.json,tokenizer.json,model.safetensors} LICENSE-APACHE "$model"
cp "$target/release/motjuste" "$root"
add_wordnet "$root"
add_documents "$root"
tar -C "$out" -czf "$out/$name.tar.gz" "$name"
echo "$out/$name.tar.gz"
