#!/bin/bash
# The runtime's environment variables, the files it writes, and ncx-profile.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

ncxcc -O2 -I"$NCX_SRCDIR/runtime/include" \
  "$NCX_SRCDIR/testsuite/unit/support/shift.c" -o shift

counts() {
  NCX_PROFILE=counts.json ./shift
  jq -e '.version == 1 and .ranks == 1 and (.lines | length) == 1' counts.json
  jq -e '.lines[0] | .file == "sketch.c" and .line == 10 and .calls == 4
    and .parallel == 3 and .in_place == 0 and .fallbacks == 1 and .seconds > 0
    and .causes == [{reason: "overlap", lines: [100, 101], count: 1}]' \
    counts.json
}

in_place() {
  OMP_NUM_THREADS=1 NCX_PROFILE=alone.json ./shift
  jq -e '.lines[0] | .parallel == 0 and .in_place == 3' alone.json
}

odd_names() {
  NCX_PROFILE=odd.json ./shift $'a"\\\n\303\251.c'
  jq -e '.lines[0].file == "a\"\\\n\u00e9.c"' odd.json
  NCX_PROFILE=odd.json ./shift $'\351.c'
  jq -e '.lines[0].file == "?.c"' odd.json
}

trace() {
  NCX_TRACE=trace.json ./shift
  jq -e '[.traceEvents[] | select(.ph == "X")]
    | all(.dur >= 0 and (.name | endswith("sketch.c:10")))
      and any(.cat == "kernel") and (map(select(.cat == "nest")) | length) == 3
      and (map(select(.cat == "declined")) | length) == 1' trace.json
}

strict() {
  refuses '^sketch.c:10: .*lines 100 and 101' env NCX_STRICT=1 ./shift
  NCX_STRICT=0 ./shift
}

bad_values() {
  refuses "NCX_STRICT is 'yes'.*0, 1" env NCX_STRICT=yes ./shift
  refuses "NCX_MIN_WORK is '-1'.*whole numbers" env NCX_MIN_WORK=-1 ./shift
  refuses 'NCX_PROFILE.*No such file' env NCX_PROFILE=nowhere/p.json ./shift
  refuses 'NCX_TRACE.*Is a directory' env NCX_TRACE=. ./shift
  NCX_PROFILE=/dev/full ./shift 2>&1 | grep 'cannot write.*No space'
}

viewer() {
  NCX_PROFILE=view.json ./shift
  ncx-profile view.json >view
  grep -E ' 4 +3 +0 +1 +[0-9]+%  sketch.c:10$' view
  grep 'sketch.c:10: 1 of 4 calls, because of lines 100 and 101' view
  lacks Communication view
  jq '.lines[0] += {messages: 12, bytes: 4096}' view.json >ranks.json
  ncx-profile ranks.json | grep -E ' 12 +4096 +0  sketch.c:10$'

  refuses 'Usage' ncx-profile
  refuses 'missing.json.*No such file' ncx-profile missing.json
  refuses 'view:1: not a profile' ncx-profile view
  jq '.version = 2' view.json >newer.json
  refuses 'version 2' ncx-profile newer.json
}

check 'the profile counts calls and fallbacks' counts
check 'one thread runs in place' in_place
check 'any file name gives valid JSON' odd_names
check 'the trace has each call' trace
check 'NCX_STRICT names both accesses' strict
check 'bad settings are named' bad_values
check 'ncx-profile' viewer
