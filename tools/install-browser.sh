#!/bin/sh
# Make sure that the browser tests have a Chromium: the system's, or else Playwright's own.
set -eu
if command -v chromium >/dev/null; then
  exit 0
fi
if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium
else
  "$1/playwright" install chromium
fi
