"""The native kernels' machine code has no overwrite of the kind that divergence.py looks for."""

import os
import subprocess
import sysconfig
from pathlib import Path

import pytest
from divergence import Kernel, overwrites_by_kernel

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROGRAMS = ROOT / "tests/gpu/programs"
DISASSEMBLERS = Path(sysconfig.get_path("purelib")) / "nvidia/cu13/bin"

# Shortened from a segmented reduction that ended in a misaligned address. Lanes that leave the loop first change UR4.
LOOP = """
/*0000*/ S2R R0, SR_TID.X ;
/*0010*/ BSSY B2, 0x90 ;
/*0020*/ LEA R24, P1, R0, UR4, 0x4 ;
/*0030*/ LDG.E.128 R8, desc[UR10][R24.64] ;
/*0040*/ IADD3 R0, R0, 0x300, RZ ;
/*0050*/ ISETP.LT.U32.AND P1, PT, R0, UR8, PT ;
/*0060*/ @P1 BRA 0x20 ;
/*0070*/ UIADD3 UR4, -UR21, UR6, URZ ;
/*0080*/ BSYNC B2 ;
/*0090*/ EXIT ;
"""


def native_kernels(source, directory):
    binary = directory / "kernels.cubin"
    flags = ["-arch=sm_90", "-std=c++17", "--extended-lambda", "-DPRIMTUNE_NATIVE", "-I", ROOT / "generated"]
    subprocess.run([os.environ.get("NVCC", "nvcc"), *flags, "-cubin", source, "-o", binary], check=True)
    listing = subprocess.check_output(
        [DISASSEMBLERS / "cuobjdump", "-sass", binary], env={"PATH": DISASSEMBLERS}, text=True
    )
    return {name: found for name, found in overwrites_by_kernel(listing).items() if "8primtune6native" in name}


def test_an_overwrite_is_found_only_where_lanes_part_and_need_the_register():
    assert Kernel(LOOP).overwrites() == ["0x70: UIADD3 UR4, -UR21, UR6, URZ"]
    assert not Kernel(LOOP.replace("SR_TID.X", "SR_CTAID.X")).overwrites()
    assert not Kernel(LOOP.replace("UIADD3 UR4", "UIADD3 UR5")).overwrites()


@pytest.mark.parametrize(
    "source",
    [
        HERE / "tight_reductions.cu",
        *(PROGRAMS / f"best_of_cub/{name}.cu" for name in ("reductions", "scans_by_key", "selections", "sorts")),
        *(PROGRAMS / f"library_calls/{name}.cu" for name in ("data_frames", "tensors")),
    ],
    ids=lambda source: source.stem,
)
def test_no_native_kernel_has_one(source, tmp_path):
    kernels = native_kernels(source, tmp_path)
    assert kernels
    assert {name: found for name, found in kernels.items() if found} == {}
