import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage as ndi
from skimage.feature import peak_local_max
from skimage.segmentation import watershed

from acrosome_app.imaging.detection.seeds import basins


@given(st.integers(0, 1000), st.sampled_from([0.6, 0.9, 0.99]))
def test_the_basins_are_those_of_a_watershed_of_the_whole_image(seed, empty_share):
    relief = ndi.gaussian_filter(np.random.default_rng(seed).normal(size=(60, 80)), 2)
    floor = np.quantile(relief, empty_share)
    # Every other peak is left out, so that some regions have none and must stay empty.
    rows, columns = peak_local_max(relief, threshold_abs=floor, exclude_border=False)[::2].T
    markers, found = np.zeros((2, *relief.shape), int)
    markers[rows, columns] = 1 + np.arange(len(rows))

    y, x, owner = basins(relief, relief > floor, rows, columns)
    found[y, x] = owner + 1
    assert np.array_equal(found, watershed(-relief, markers, mask=relief > floor))
