# Only other kernels use this extension; its interface is clique.pxd.
