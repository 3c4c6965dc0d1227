# NAME.gcc is the plain sequential program; NAME.openmp, NAME.mpi and
# NAME.serial are NCX's targets.  Works from any folder with "make -f".

NCXCC = ncxcc
GCC = gcc
CFLAGS = -O2 -Wall -Wextra
LDLIBS = -lm

here := $(dir $(lastword $(MAKEFILE_LIST)))
names := $(sort $(notdir $(patsubst %/,%,$(dir $(wildcard $(here)*/*.c)))))
sources = $(wildcard $(here)$*/*.[ch])
arguments = $(CFLAGS) $(filter %.c,$^) $(LDLIBS) -o $@

all: $(names:=.openmp)

scop.openmp scop.mpi scop.serial: override NCXCC += --ncx-scop

.SECONDEXPANSION:
$(names:=.gcc): %.gcc: $$(sources)
	$(GCC) -ffp-contract=off -Wno-unknown-pragmas $(arguments)
$(names:=.openmp): %.openmp: $$(sources)
	$(NCXCC) $(arguments)
$(names:=.mpi): %.mpi: $$(sources)
	$(NCXCC) --ncx-target=mpi $(arguments)
$(names:=.serial): %.serial: $$(sources)
	$(NCXCC) --ncx-target=serial $(arguments)

clean:
	rm -f *.gcc *.openmp *.mpi *.serial

.PHONY: all clean
