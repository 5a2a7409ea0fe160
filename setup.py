"""Declares the Cython extensions: one for each .pyx file under csrc/."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

KERNELS = Path("csrc")
# Without the last flag GCC copies a fresh two-word key as one vector, which stalls the load.
FLAGS = ["-O3", "-fno-math-errno", "-fno-tree-slp-vectorize"]

extensions = [
    Extension(
        ".".join(source.relative_to(KERNELS).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[KERNELS.as_posix()],
        depends=[header.as_posix() for header in KERNELS.glob("*.h")],
        extra_compile_args=[] if os.name == "nt" else FLAGS,
    )
    for source in sorted(KERNELS.rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/cython",
        include_path=[KERNELS.as_posix()],
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            "binding": False,
            "boundscheck": False,
            "cdivision": True,
            "initializedcheck": False,
            "wraparound": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
