import numpy as np


def rows(result):
    return np.stack([result.precisions, result.recalls, result.f_scores], axis=1)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-12)


def expected_rows(path):
    return np.loadtxt(path, skiprows=1, ndmin=2)
