import numpy as np
import pytest

from lectures_lib.notebook.unfinished import explain


def test_the_error_that_only_a_browser_gives_comes_with_its_remedy():
    with pytest.raises(TypeError) as raised:
        np.zeros(2, np.int64).astype(np.int32, casting="safe")  # as np.bincount does there
    assert "Add .astype(int)" in explain(raised.value)[-1]
    assert explain(TypeError("another")) == ["TypeError: another"]
