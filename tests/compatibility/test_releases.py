"""Files, lessons and URLs of each release open with the numbers and state that they had."""

import json
from pathlib import Path

import pytest

from tests.compatibility.snapshots import snapshot_fixture

CASES = [
    pytest.param(path.parent, name, expected, id=f"{path.parent.name}/{name[:70]}")
    for path in sorted(Path(__file__).parent.glob("*/expected.json"))
    for name, expected in json.loads(path.read_text("utf-8")).items()
]


def assert_matches(actual, expected, path=""):
    """A later release may add keys. Floats may differ by the rounding of another processor."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_matches(actual[key], value, f"{path}/{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, value in enumerate(expected):
            assert_matches(actual[index], value, f"{path}/{index}")
    elif isinstance(expected, float):
        assert actual == pytest.approx(expected, rel=1e-4, abs=1e-4), path
    else:
        assert actual == expected, path


@pytest.mark.parametrize(("directory", "name", "expected"), CASES)
def test_fixture_opens_unchanged(directory, name, expected):
    assert_matches(snapshot_fixture(directory, name), expected)
