#!/usr/bin/env bash
# root.sh FOLDER: puts a small Debian 13 with Wine 10 into FOLDER. Qt aborts in the Wine 8 of Debian 12.
set -euo pipefail
root=$1
[ ! -e "$root/ready" ] || exit 0
echo "Setting up Wine in $root"
rm -rf "$root"
mkdir -p "$root"
debootstrap --variant=minbase trixie "$root" >/dev/null
cp /etc/resolv.conf /etc/hosts "$root/etc/"
chroot "$root" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o Dpkg::Options::=--force-unsafe-io wine wine64 fonts-dejavu-core libxcursor1 libxi6 libxrandr2 \
    libxrender1 libxfixes3 libxcomposite1 libxinerama1 libvulkan1 mesa-vulkan-drivers >/dev/null
chroot "$root" apt-get clean
touch "$root/ready"
