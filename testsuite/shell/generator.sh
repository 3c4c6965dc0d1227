#!/bin/bash
# Random programs, from fixed seeds, must print what gcc's builds print, and
# most of them must really run in parallel.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

compare() {
  python3 -B "$NCX_SRCDIR/testsuite/generator/main.py" --no-reduce \
    --least-parallel 50 "$@"
}

check threads compare --seed 0 --programs 50 --reach={tiled,stages,laid_out}
check guesses compare --seed 100 --levels 0 --kind={speculate,hazards} \
  --reach={guesses_kept,guesses_dropped,tasks_in_place}
check ordered compare --seed 400 --programs 12 --levels 1 --kind=ordered
check scratch compare --seed 600 --programs 12 --levels 1 --kind=scratch
check 'waves, sums and callees' compare --seed 700 --programs 12 --levels 1 \
  --kind={wavefronts,sums,callees}
if have_mpi; then
  check ranks compare --seed 50 --target mpi --levels 0 --reach={messages,cut}
  check 'ordered on ranks' compare --seed 412 --programs 8 --target mpi \
    --levels 1 --kind=ordered
  check halos compare --seed 200 --target mpi --levels 0 --reach=pipelined \
    --kind={steps,steps,affine}
  check 'many ranks' compare --seed 300 --programs 6 --target mpi --many-ranks \
    --levels 1 --kind={large-tissue,large-tissue,steps} --reach={messages,cut}
fi
