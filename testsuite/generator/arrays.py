"""Arrays in the layouts that people write.  Each is declared last, as large as
the subscripts that it was given, so no access is out of bounds."""

import math
from typing import Sequence

from case import Case, Index, Statement, literal

LAYOUTS = {
    1: ["static", "local", "flat", "flat", "flat", "struct", "holder"],
    2: [
        "static",
        "local",
        "flat",
        "flat",
        "vla",
        "vla",
        "rows",
        "struct",
        "holder",
        "member",
    ],
    3: ["static", "flat", "vla"],
}
SLACK = 4  # Rows to spare, for a pointer that starts inside another array.
# Elements between an offset pointer and its array: into the allocator's header,
# into a neighbour, and out of every block.
DISTANCES = [1, 2, 130, 1900, -1900, 40000, -40000, 1 << 33]


class Array:
    def __init__(
        self,
        case: Case,
        ctype: str,
        rank: int,
        twin: "Array | None" = None,
        layouts: Sequence[str] = (),
    ) -> None:
        """A TWIN lends its layout and shape, and perhaps its storage.  With
        LAYOUTS to choose from, the array is tame: it has no NaNs, which would
        spread and hide a fault, seldom overlaps, and lies as its twin does."""
        self.case, self.ctype, self.rank, self.twin = case, ctype, rank, twin
        self.is_tame: bool = twin.is_tame if twin else bool(layouts)
        self.layout: str = twin.layout if twin else case.pick(layouts or LAYOUTS[rank])
        self.kinds: list[str] = []  # Of its distribution.
        self.extents: list[int] = twin.extents if twin else [1] * rank
        self.name = case.name("a", self.layout == "static")
        self.width: str = twin.width if twin else case.name("w")
        self.distance: int = twin.distance if twin else 0

    def displace(self) -> "Array":
        """Perhaps keep its pointer at a distance during the region, as f2c does.
        This comes before its twins are made."""
        if self.layout == "flat" and self.case.chance(0.3):
            self.distance = self.case.pick(DISTANCES)
        return self

    def is_pointer(self) -> bool:
        return self.layout in ("flat", "vla")

    def parameter(self) -> str:
        """Of a function that is given a pointer to it, and before that its width."""
        rows = f"[{self.width}]" * (self.rank - 1) * (self.layout == "vla")
        return f"{self.ctype} (*{self.name}){rows}"

    def somewhere(self) -> str:
        return self.at([literal(self.case.between(0, n - 1)) for n in self.extents])

    def at(self, subscripts: Sequence[Index]) -> str:
        for axis, subscript in enumerate(subscripts):
            self.extents[axis] = max(self.extents[axis], subscript.high + 1)
        brackets = "".join(f"[{s}]" for s in subscripts)
        flat = subscripts[0].text
        width = f"{self.name}->w" if self.layout == "holder" else self.width
        for subscript in subscripts[1:]:
            flat = f"({flat} * {width} + {subscript})"
        if self.layout == "flat":
            shift = f" + {self.distance}L" * bool(self.distance)
            return f"{self.name}[{flat}{shift}]"
        if self.layout == "holder":
            return f"{self.name}->u[{flat}]"
        if self.layout == "member":
            return f"{self.name}[{subscripts[0]}].v[{subscripts[1]}]"
        if self.layout == "struct":
            return f"{self.name}{brackets}.{self.case.pick('xxy')}"
        return self.name + brackets

    def declare(self, is_seen: bool = True) -> None:
        self.make(is_seen)
        if self.distance:
            name, distance = self.name, self.distance
            self.case.late_setup.insert(0, f"{name} = hide ({name} - {distance}L);")
            self.case.finish.insert(0, f"{name} += {distance}L;")

    def make(self, is_seen: bool) -> None:
        case = self.case
        rows, width = self.extents[0] + SLACK, max(self.extents[1:], default=1)
        risk = 0.04 if self.is_tame else 0.25
        if self.rank > 1 and not self.twin:
            # Rows of a flat array may run into each other.
            stride = width - (
                self.layout == "flat" and width > 1 and case.chance(risk / 3)
            )
            ctype = case.pick(["int", "int", "long", "unsigned", "size_t"])
            value = case.pick([f"number ({stride})", str(stride)])
            case.setup.append(f"{ctype} {self.width} = {value};")
        if self.twin and self.is_pointer() and case.chance(risk):
            offset = case.between(0, SLACK)
            case.setup.append(
                f"__typeof__ ({self.twin.name}) {self.name} = hide ({self.twin.name} + {offset});"
            )
            return
        shape = [rows] + [width] * (self.rank - 1)
        start = self.define(shape)
        count = math.prod(shape) * (2 if self.layout == "struct" else 1)
        fill = f"FILL ({self.ctype}, {start}, {count}, {case.between(0, 999) | 2 * self.is_tame});"
        is_field = case.chance(0.4)
        if self.twin and self.is_tame and case.chance(0.9):
            self.kinds = self.twin.kinds
            is_field = bool(self.kinds)
        field = self.field(shape) if is_field else []
        case.setup += case.pick([[fill, *field], [*field, fill]])
        digest = Statement(f"DIGEST ({self.ctype}, {start}, {count});")
        case.finish[:0] = [digest] * is_seen

    def define(self, shape: list[int]) -> str:
        """Make the storage, and return its address."""
        case, name, ctype, add = (
            self.case,
            self.name,
            self.ctype,
            self.case.setup.append,
        )
        fixed, count = "".join(f"[{n}]" for n in shape[1:]), math.prod(shape)
        if self.layout == "static":
            case.file_scope.append(f"static {ctype} {name}[{shape[0]}]{fixed};")
        elif self.layout == "local":
            add(f"{ctype} {name}[{case.pick(['', 'number '])}({shape[0]})]{fixed};")
        elif self.layout == "vla":
            add(
                f"{ctype} (*{name}){f'[{self.width}]' * (self.rank - 1)} = {case.allocate(name, shape[0])};"
            )
        elif self.layout == "struct":
            add(
                f"struct {{ {ctype} x, y; }} (*{name}){fixed} = {case.allocate(name, shape[0])};"
            )
        elif self.layout == "member":
            add(
                f"struct {{ {ctype} v{fixed}; }} *{name} = {case.allocate(name, shape[0])};"
            )
        elif self.layout == "flat":
            add(f"{ctype} *{name} = {case.allocate(name, count)};")
        else:
            add(f"{ctype} *{name}_all = {case.allocate(name + '_all', count)};")
            self.define_handle(shape)
            return f"{name}_all"
        return name

    def define_handle(self, shape: list[int]) -> None:
        case, name, ctype, add = (
            self.case,
            self.name,
            self.ctype,
            self.case.setup.append,
        )
        if self.layout == "holder":
            add(f"struct {{ int w; {ctype} *u; }} *{name} = {case.allocate(name)};")
            add(f"{name}->w = {shape[-1]}; {name}->u = {name}_all;")
        else:
            row = case.pick(["r", "r", "r", f"({shape[0]} - 1 - r)", "(r / 2)"])
            add(f"{ctype} **{name} = {case.allocate(name, shape[0])};")
            add(
                f"for (int r = 0; r < {shape[0]}; r++) {name}[r] = {name}_all + {row} * {shape[1]};"
            )

    def field(self, shape: list[int]) -> list[str]:
        name = self.name + ("_all" if self.layout in ("holder", "rows") else "")
        if self.layout == "member":
            shape = shape[:1]
        choices = ["block", "block", "cyclic", "cyclic(3)", "*"]
        usual = ["block", self.case.pick(["*", "*", "block"]), "*"][: len(shape)]
        kinds = self.kinds = self.kinds or (
            usual
            if self.is_tame and self.case.chance(0.7)
            else [self.case.pick(choices) for _ in shape]
        )
        clause = f" distribute({', '.join(kinds)})" if set(kinds) != {"*"} else ""
        extents = "".join(f"[:{n}]" for n in shape)
        return [Statement(f"#pragma ncx field({name}{extents}){clause}")]
