# Adds up the .sum files of the runtest processes.  A Tcl error, a process
# that did not finish and a run with no tests are all failures.

/^PASS: / { passed++ }
/^UNSUPPORTED: / { skipped++ }
/^(FAIL|UNRESOLVED|ERROR): / { failed++; print }
/=== ncx Summary ===/ { finished++ }

END {
  if (finished < ARGC - 1) {
    print "ERROR: runtest did not finish"
    failed++
  }
  if (skipped)
    print skipped " skipped"
  print passed + 0 " passed, " failed + 0 " failed"
  exit failed || !(passed + skipped)
}
