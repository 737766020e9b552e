"""Finds where machine code lets some lanes of a warp overwrite a uniform register that its other lanes will read.

A warp has one copy of each uniform register, so that is a fault of the assembler's. It shows on a GPU only for inputs
on which the lanes part there. This reads cuobjdump's listings for sm_90, and follows data but not control.
"""

import re
from dataclasses import dataclass

STEP = 16  # bytes in an instruction
LINE = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(?:@!?(U?P\d)\s+)?([\w.]+) ?(.*?) ?;")
REGISTER = re.compile(r"\b(U?[RP])(\d+)\b(\.64)?")
WITHOUT_RESULT = re.compile(r"BRA|BAR|WARPSYNC|NANOSLEEP|ST[GSL]?$|REDG?$|CCTL|LDGSTS|CALL|RET|UBLKPF")
WITH_TWO_RESULTS = re.compile(r"SHFL|ATOM|VOTE|.*SETP|U?PLOP")
DIFFERS_BY_LANE = re.compile(r"SR_TID|SR_LANE|^ATOM|^LDL")
# The last is a thread's number divided by 32.
SAME_IN_A_WARP = re.compile(r"VOTE|REDUX|R2UR|SHF.R.U32.HI \w+, RZ, 0x5,")


def registers(operands, width=1):
    return {
        f"{kind}{int(number) + further}"
        for kind, number, is_pair in REGISTER.findall(" ".join(operands))
        for further in range(1 if "P" in kind else 2 if is_pair else width)
    }


def uniform(names):
    return {name for name in names if name.startswith("U")}


def result_count(opcode, operands):
    if WITHOUT_RESULT.match(opcode):
        return 0
    if WITH_TWO_RESULTS.match(opcode) or ("LOP3" in opcode and "P" in operands[0]):
        return 2
    carries = re.match(r"(U?P[T\d] )*", " ".join(operands[1:]))[0].split()
    return 1 + len(carries)


@dataclass
class Instruction:
    text: str
    opcode: str
    guard: str
    written: set
    read: set
    target: int | None
    following: list

    @staticmethod
    def parse(address, guard, name, arguments):
        opcode, operands = name.split(".")[0], arguments.split(", ")
        width = 4 if ".128" in name else 2 if re.search(r"\.64|\.WIDE|CS2R", name) else 1
        results = result_count(opcode, operands)
        target = int(operands[-1], 16) if opcode in ("BRA", "BSSY") else None
        never_goes_on = opcode in ("BRA", "EXIT", "RET") and not guard and len(operands) == 1
        following = ([target] if opcode == "BRA" else []) + ([] if never_goes_on else [address + STEP])
        written, read = registers(operands[:results], width), registers([guard, *operands[results:]])
        return Instruction(f"{name} {arguments}", opcode, guard, written, read, target, following)


class Kernel:
    def __init__(self, listing):
        self.code = {int(at, 16): Instruction.parse(int(at, 16), *rest) for at, *rest in LINE.findall(listing)}

    def registers_that_differ(self):
        """For each instruction, those whose values may differ between lanes."""
        differing, pending = {0: set()}, [0]
        while pending:
            at = pending.pop()
            step, after = self.code[at], differing[at]
            if (step.read & after or DIFFERS_BY_LANE.search(step.text)) and not SAME_IN_A_WARP.match(step.text):
                after = after | (step.written - uniform(step.written))
            elif not step.guard:
                after = after - step.written
            for later in step.following:
                if later in self.code and (later not in differing or not after <= differing[later]):
                    differing[later] = after | differing.get(later, set())
                    pending.append(later)
        return differing

    def path(self, start, ends):
        """The addresses from `start` until the lanes meet, and the uniform registers that it takes from before."""
        visited, needed, pending = set(), set(), [(start, set())]
        while pending:
            at, own = pending.pop()
            if at in visited or at in ends or at not in self.code or self.code[at].opcode in ("BAR", "WARPSYNC"):
                continue
            visited.add(at)
            step = self.code[at]
            needed |= uniform(step.read) - own
            pending += [(later, own | uniform(step.written)) for later in step.following]
        return visited, needed

    def overwrites(self):
        regions = [(at, step.target) for at, step in self.code.items() if step.opcode == "BSSY"]
        found = set()
        for at, differing in self.registers_that_differ().items():
            branch = self.code[at]
            meetings = {end - STEP for start, end in regions if start < at < end}
            if branch.opcode == "BRA" and branch.guard in differing and meetings:
                paths = [self.path(start, meetings | {at}) for start in branch.following]
                for (one, _), (other, needed) in (paths, paths[::-1]):
                    found |= {place for place in one - other if self.code[place].written & needed}
        return [f"{at:#x}: {self.code[at].text}" for at in sorted(found)]


def overwrites_by_kernel(listing):
    kernels = listing.split("Function : ")[1:]
    return {kernel.split()[0]: Kernel(kernel).overwrites() for kernel in kernels}
