#!/bin/bash
# PHML models: right values, equal bytes on every target, and clear errors.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

command -v ncx-phml >/dev/null || exit 77
support=$NCX_SRCDIR/testsuite/shell/support/phml
export PYTHONPATH=$NCX_SRCDIR/examples/phml PYTHONDONTWRITEBYTECODE=1
python3 "$support/models.py"

# with_gcc NAME: build NAME.gcc from NAME.phml.
with_gcc() {
  ncx-phml "$1.phml" >"$1.c"
  "$NCX_GCC" -std=c99 -Wall -Wextra -Werror -ffp-contract=off "$1.c" -o "$1.gcc" -lm
}

# holds CONDITION: the CSV on standard input has rows, and all meet CONDITION.
holds() {
  awk -F, "function near(a, b) { return (a - b) ^ 2 < 1e-14 }
    NR > 1 && !($1) { print; exit 1 } END { if (NR < 2) exit 1 }"
}

# shellcheck disable=SC2016 # The dollars are awk's.
closed_forms() {
  with_gcc closed
  ./closed.gcc --length 3 --every 50 --record 'm/[xyz]' >closed.csv
  [[ $(head -n 1 closed.csv) == time,m/x,m/y,m/z && $(wc -l <closed.csv) == 8 ]]
  holds 'near($2, sin($1)) && near($3, exp(-2 * $1)) &&
    near($4, $1 > 1 ? $1 - 1 : 0)' <closed.csv
  ./closed.gcc --step 0.001 --set m/k=8 --set m/y=3 |
    holds 'near($2, sin(2 * $1) / 2) && near($4, 3 * exp(-8 * $1))'
  with_gcc operators
  ./operators.gcc --length 0 --record 'm/one*' | tail -n 1 | tr , '\n' |
    holds 'near($1, 1)'
}
check 'closed forms and operators' closed_forms

# agrees NAME ARGUMENT...: threads and ranks print what gcc's build prints.
agrees() {
  local name=$1
  shift
  with_gcc "$name"
  "./$name.gcc" "$@" >"$name.csv"
  ncxcc -O2 -w "$name.phml" -o "$name.threads"
  NCX_PROFILE=$name.json "./$name.threads" "$@" | cmp - "$name.csv"
  if have_mpi; then
    ncxcc -O2 -w --ncx-target=mpi "$name.phml" -o "$name.ranks"
    OMP_NUM_THREADS=1 NCX_PROFILE=$name.ranks.json \
      on_ranks 2 "./$name.ranks" "$@" | cmp - "$name.csv"
  fi
}

interpreted() {
  agrees "$1" --record '*'
  python3 "$support/interpret.py" "$1.phml" "$1.csv"
}
check 'a network by Euler' interpreted network-euler
check 'a network by Runge-Kutta' interpreted network-rk4

tissue() {
  python3 "$PYTHONPATH/heart.py" 2e4 >tissue.phml
  agrees tissue --length 1 --every 20 --record 'cell#7?/membrane/V'
  jq -e 'any(.lines[]; .file == "tissue.c" and .laid_out > 90)' tissue.json
  ! have_mpi || jq -e 'any(.lines[]; .spread > 90)' tissue.ranks.json
  # Ten times the cells add only a few lines of tables.
  python3 "$PYTHONPATH/heart.py" 2e5 >large.phml
  (($(ncx-phml large.phml | wc -c) < $(wc -c <tissue.c) * 12 / 10))
}
check 'a tissue is laid out and spread' tissue

spellings() {
  local variant
  sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' closed.phml >windows.isml
  sed '1s/UTF-8/UTF-16/' closed.phml | iconv -t UTF-16 >wide.isml
  sed -E 's/(<\/?)m:/\1MATH:/g; s/xmlns:m/xmlns:MATH/; s/xmlns=/xmlns:is=/;
    s/(<\/?)([a-z])/\1is:\2/g' closed.phml >prefixed.isml
  for variant in windows wide prefixed; do
    ncx-phml $variant.isml | sed "s/$variant.isml/closed.phml/" | cmp - closed.c
  done
  with_gcc names
  [[ $(./names.gcc --length 0) == $'time,"\'=a,""b"" */ ??/ %s \\ é/errno"\n0,1' ]]
}
check 'encodings, prefixes and odd names' spellings

isd() {
  ./closed.gcc --length 0.01 --record m/v -o out.isd
  python3 - <<'END'
import math, struct
data = open("out.isd", "rb").read()
assert data[:6] == b"ISDF\1\1" and struct.unpack("4I", data[28:44]) == (2, 0, 15, 32)
assert data[44:59] == b"\4\0\0\0time\3\0\0\0m/v" and b"millisecond" in data[59:91]
rows = struct.unpack("4d", data[91:])
assert rows[:3] == (0, 1, 0.01) and math.isclose(rows[3], math.cos(0.01))
END
}
check 'the ISD format' isd

# spoilt EDIT MESSAGE: closed.phml is refused after the sed command EDIT.
spoilt() {
  sed -E "$1" closed.phml >spoilt.phml
  refuses "^spoilt.phml:[0-9]+: error: $2" ncx-phml spoilt.phml
}

bad_models() {
  local in_m="in module 'm': "
  refuses "^cycle.phml:[0-9]+: error: $in_m.*cycle: 'm/a' needs 'm/b' needs 'a'" \
    ncxcc cycle.phml
  refuses "module 'link': equations form a cycle" ncx-phml ring.phml
  refuses "module 'link': no edge .* 'before' of the instance" ncx-phml unfed.phml
  refuses "module 'link': dangling edge" ncx-phml dangling.phml
  spoilt '/<name>k</s/<implementation>.*<\/implementation>//' "$in_m'k' has no equation"
  spoilt 's/<m:ci>stiffness/<m:ci>typo/' "${in_m}there is no quantity 'typo'"
  spoilt 's/type="scalar"/type="matrix"/' "${in_m}vectors and matrices"
  spoilt 's/type="ode"/type="sde"/' "${in_m}stochastic"
  spoilt 's/<port-set>/<import format="sbml"\/>&/' "${in_m}the SBML bridge"
  spoilt 's/<max-delay>1<\/max-delay>//' "$in_m.*no <max-delay>"
  spoilt 's/<m:cn>2</<m:cn>2,5</' "$in_m'2,5' in <cn> is not a number"
  spoilt '/<\/module-set>/d' 'bad XML'
  echo 2 >number
  spoilt '1s/$/<!DOCTYPE x [<!ENTITY two SYSTEM "number">]>/; s/>2</>\&two;</' \
    'XML entities are not supported'
  refuses 'cannot open the model' ncx-phml missing.phml
  refuses 'cannot write' bash -c 'ncx-phml closed.phml >/dev/full'
}
check 'bad models' bad_models

bad_runs() {
  with_gcc nan
  refuses "'m/bad' is NaN at time 0.1\$" ./nan.gcc -o nan.csv
  [[ $(wc -l <nan.csv) == 11 ]]
  refuses "'m/bad' is NaN at time 0.1\$" ./nan.gcc --every 30 --record m/x
  refuses 'cannot write /dev/full' ./closed.gcc -o /dev/full
  refuses 'matches no quantity' ./closed.gcc --record nothing -o nan.csv
  [[ $(wc -l <nan.csv) == 11 ]]
  refuses 'matches no parameter' ./closed.gcc --set m/force=1
  refuses 'needs a number' ./closed.gcc --length 1x
  sed 's/<max-delay>1</<max-delay>0.5</' closed.phml >short.phml
  with_gcc short
  refuses "short.phml:[0-9]+: in module 'm': 'now' is delayed by 1" ./short.gcc
}
check 'bad runs' bad_runs
