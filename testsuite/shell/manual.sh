#!/bin/bash
# The manual's links hold, its examples compile, and the tutorial prints what it says.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

# blocks KIND PAGE: what stands between that page's fences of that kind.
blocks() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/d;p}" "$2"
}

tutorial() {
  local page=$NCX_SRCDIR/docs/tutorial.md line
  [[ $MPIEXEC ]] || return 0
  blocks c "$page" >heat.c
  blocks console "$page" >expected
  while IFS= read -r -u 3 line; do
    [[ $line == '$ '* ]] || continue
    echo "$line"
    line=${line//mpiexec/$MPIEXEC}
    LC_ALL=C bash -c "${line#'$ '}" 2>&1
  done 3<expected >actual
  diff expected actual
}

# A fragment becomes a function, with the parameters that the comment
# "<!-- given: PARAMETERS -->" before it names.
fragments() {
  awk '/^<!-- given: /{ sub(/^<!-- given: /, ""); sub(/ -->$/, ""); given = $0 }
    /^```$/ && inside { print "}"; inside = 0; given = "" }
    inside
    /^```c$/ && given { print "void example" ++n " (" given ") {"; inside = 1 }' \
    "$NCX_SRCDIR/README" "$NCX_SRCDIR"/docs/*.md >fragments.c
  grep -q '#pragma ncx' fragments.c
  ncxcc -O2 -Werror --ncx-strict -include math.h -include stdio.h \
    -include stdlib.h -include ncx.h -c fragments.c
}

# Every link leads to a file, and to a heading in it if it names one.
links() {
  cd "$NCX_SRCDIR"
  local page link file
  for page in README docs/*.md docs/*/*.md examples/*/README.md; do
    while read -r link; do
      file=$page
      [[ $link == '#'* ]] || file=$(dirname "$page")/${link%%#*}
      [[ -e $file ]]
      [[ $link != *'#'* ]] ||
        sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:]_ -]//g; s/ /-/g; p}' "$file" |
        grep -ixF -- "${link#*#}"
    done < <(grep -oP '\]\(\K(?!https?:)[^) ]+(?=\))' "$page")
  done
}

check 'the links' links
check 'the tutorial' tutorial
check 'the fragments' fragments
