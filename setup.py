"""Declares the Cython extensions: one for each .pyx file in csrc/.

SEMGAUGE_CHECKED=1 makes the checked build, which `.ci/checked` runs the tests under.
"""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

KERNELS = Path("csrc")
CHECKED = os.environ.get("SEMGAUGE_CHECKED") == "1"
BUILD = "build/checked" if CHECKED else "build"

FLAGS = [
    "-O3",
    "-g0",  # Python's own flags ask for debug information, which is most of the time and the size
    "-ffp-contract=off",  # ARM would fuse a multiply and an add, and so round otherwise
    "-fno-math-errno",
    "-fno-tree-slp-vectorize",  # GCC would copy a fresh two-word key as one vector, and stall
]
OWN_FLAGS = {"resampling": ["-ftree-slp-vectorize"]}  # it has no keys, and adds short rows
STRIP = ["-Wl,-x"]  # drops local symbols
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# Python's own flags make signed overflow wrap, which hides it from UBSan. MSVC promises no wrap.
CHECKED_FLAGS = [*SANITIZERS, "-O1", "-g1", "-fno-wrapv", "-fstrict-overflow"]


class BuildKernels(build_ext):
    def run(self):
        if CHECKED and self.inplace:
            raise SystemExit(
                "a checked build in place would pass for a normal one: use .ci/checked"
            )
        super().run()

    def build_extension(self, extension):
        if self.compiler.compiler_type != "msvc":  # whose defaults serve
            own = OWN_FLAGS.get(extension.name.rpartition(".")[2], [])
            extension.extra_compile_args = FLAGS + (CHECKED_FLAGS if CHECKED else own)
            extension.extra_link_args = SANITIZERS if CHECKED else STRIP
        super().build_extension(extension)


extensions = [
    Extension(
        f"semgauge._kernels.{source.stem}",
        [source.as_posix()],
        include_dirs=[KERNELS.as_posix()],
        depends=[header.as_posix() for header in KERNELS.rglob("*.h")],
    )
    for source in sorted(KERNELS.glob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir=f"{BUILD}/cython",
        nthreads=os.cpu_count(),
        include_path=[KERNELS.as_posix()],
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            "binding": False,
            "boundscheck": CHECKED,
            "cdivision": True,
            "initializedcheck": CHECKED,
            "wraparound": False,
        },
    ),
    cmdclass={"build_ext": BuildKernels},
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
)
