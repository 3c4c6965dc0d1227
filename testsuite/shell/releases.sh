#!/bin/bash
# What users stored with an earlier release still opens, and means the same.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

stored=$NCX_SRCDIR/testsuite/shell/support/release-0.1
install -m 644 "$stored/program.c" "$stored/runs.map" .
ncxcc -O2 --ncx-quiet --ncx-report=report.json program.c -o program -lm
NCX_PROFILE=profile.json ./program >output

# keeps_keys OLD NEW: NEW has OLD's version, and every key with its type.
keeps_keys() {
  jq -es 'def keys_and_types:
      [paths as $p | [($p | map(strings)), (getpath($p) | type)]] | unique;
    .[0].version == .[1].version
      and ((.[0] | keys_and_types) - (.[1] | keys_and_types) | debug) == []' "$@"
}

old_profile() {
  ncx-profile "$stored/ranks.json" >view
  lacks . <(grep -Fvxf view "$stored/ranks.txt")
}

check 'a mapped file is carried on from' grep -Fx '32258 258 3600 256 1.497' output
check 'the report keeps its keys' keeps_keys "$stored/report.json" report.json
check 'the profile keeps its keys' keeps_keys "$stored/ranks.json" profile.json
check 'ncx-profile shows all of an old profile' old_profile
