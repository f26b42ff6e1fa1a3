import pathlib
import sys

import pytest

sys.path.append(str(pathlib.Path(__file__).parent.parent / "sites"))


@pytest.fixture
def course(tmp_path):
    from repositories import GitCourse
    return GitCourse(tmp_path)
