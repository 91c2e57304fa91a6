import numpy as np

from lexweave.memory import mapped, release_memory


def test_a_mapped_array_keeps_its_values_when_its_pages_are_released_and_its_file_is_gone(tmp_path):
    values = np.arange(100_000)
    np.save(tmp_path / "values.npy", values)
    array = mapped(tmp_path / "values.npy")
    assert array.sum() == values.sum()
    (tmp_path / "values.npy").unlink()
    release_memory()
    assert np.array_equal(array, values)
