# Only other kernels use this extension; its interface is exact.pxd.
