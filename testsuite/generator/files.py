"""Eliminations on a field in a mapped file, which is read back after it has been
unmapped.  With a small NCX_MEMORY, pages are evicted while steps wait."""

import math

import eliminations
from arrays import Array
from case import Case, Statement


class MappedArray(Array):
    def make(self, is_seen: bool) -> None:
        case, name = self.case, self.name
        shape = [self.extents[0], self.extents[1]]
        count = math.prod(shape)
        mapping = f"map_file ({count} * sizeof ({self.ctype}))"
        rows = case.pick(["block", "cyclic", "cyclic", "cyclic(3)", "cyclic(16)"])
        self.kinds = [rows, "*"]
        fill = f"FILL ({self.ctype}, {name}, {count}, {case.between(0, 999) | 2});"
        case.setup += [
            f"int {self.width} = number ({shape[1]});",
            f"{self.parameter()} = {mapping};",
            *case.pick([[fill, *self.field(shape)], [*self.field(shape), fill]]),
        ]
        case.finish += [
            f"unmap_file ({name});",
            f"{name} = {mapping};",
            Statement(f"DIGEST ({self.ctype}, {name}, {count});"),
            f"unmap_file ({name});",
        ]


def generate(case: Case) -> None:
    matrix = eliminations.Matrix(case)
    matrix.array = MappedArray(case, matrix.ctype, 2, layouts=["vla", "flat"])
    eliminations.eliminate(matrix)
