import os
import subprocess

import numpy as np
import pytest
from sklearn.datasets import make_s_curve, make_swiss_roll
from sklearn.manifold import Isomap


@pytest.mark.parametrize(("make", "rows", "k"), [(make_swiss_roll, 2000, 8), (make_s_curve, 500, 10)])
def test_the_command_gives_scikit_learns_coordinates_and_signs(tmp_path, make, rows, k):
    points = make(rows, random_state=0)[0]
    np.save(tmp_path / "in.npy", points)
    command = [os.environ["GEODESICA_COMMAND"], "embed", "in.npy", "-k", str(k), "-o", "out.npy"]
    subprocess.run(command, cwd=tmp_path, check=True)
    expected = Isomap(n_neighbors=k).fit_transform(points)
    assert np.abs((np.load(tmp_path / "out.npy") - expected) / expected.std(axis=0)).max() < 1e-6
