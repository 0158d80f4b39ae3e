#!/usr/bin/env bash
# Builds target/packages/motjuste_VERSION_ARCH.deb.
source "$(dirname "$0")/common.sh"
umask 022

root=$(stage deb)
manual=$(stage manual)
"$target/release/motjuste-lab" manual "$manual"
gzip -9n "$manual"/*.1
install -D "$target/release/motjuste" "$root/usr/bin/motjuste"
share() { install -D -m 644 "$1" "$root/usr/share/$2"; }
share packaging/linux/motjuste.desktop applications/motjuste.desktop
share assets/icon.svg icons/hicolor/scalable/apps/motjuste.svg
share assets/icon.png icons/hicolor/256x256/apps/motjuste.png
share "$manual/motjuste.bash" bash-completion/completions/motjuste
share "$manual/motjuste.fish" fish/vendor_completions.d/motjuste.fish
share "$manual/_motjuste" zsh/vendor-completions/_motjuste
for page in "$manual"/*.1.gz; do share "$page" "man/man1/$(basename "$page")"; done
add_documents "$root/usr/share/doc/motjuste"
cat LICENSE-MIT NOTICES.md >"$root/usr/share/doc/motjuste/copyright"

mkdir "$root/DEBIAN"
libc=$(objdump -T "$root/usr/bin/motjuste" | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1)
sed -e "s/@VERSION@/$version/" -e "s/@ARCH@/$(dpkg --print-architecture)/" -e "s/@LIBC@/$libc/" \
  -e "s/@SIZE@/$(du -sk "$root" | cut -f 1)/" packaging/linux/control >"$root/DEBIAN/control"
dpkg-deb --root-owner-group -Zgzip --build "$root" "$out"
