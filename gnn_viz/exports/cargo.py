"""Bundles packed for a page with no server. standalone.js unpacks them."""

import json

import numpy as np

from gnn_viz.views.encoding import encode
from gnn_viz.views.scene import Bundle

# About what is left of each after gzip.
TEXT_SHARE, ARRAY_SHARE = 0.07, 0.6


class Cargo:
    """Equal bundles, and equal arrays, are carried once."""

    def __init__(self) -> None:
        self._bundles: dict[str, int] = {}
        self._arrays: dict[bytes, int] = {}
        self._array_bytes = 0
        self.weight = 0.0  # an estimate of the bytes, compressed

    def add(self, bundle: Bundle) -> int:
        text = encode(bundle, self._stow)
        if text not in self._bundles:
            self.weight += TEXT_SHARE * len(text)
        return self._bundles.setdefault(text, len(self._bundles))

    def _stow(self, array: np.ndarray) -> object:
        if array.dtype == np.float32:
            # Rounding off the last byte leaves five digits, and nothing on screen shows more.
            array = ((array.view("<u4") + 0x80) & 0xFFFFFF00).view("<f4")
        content = array.tobytes() + bytes(-array.nbytes % 8)
        if content not in self._arrays:
            self._arrays[content] = self._array_bytes
            self._array_bytes += len(content)
            self.weight += ARRAY_SHARE * len(content)
        return {"$array": array.dtype.str[1:], "shape": array.shape, "at": self._arrays[content]}

    def packed(self, contents: Bundle) -> tuple[bytes, bytes]:
        """The JSON, and the arrays with every fourth byte together, which compresses far better."""
        text = json.dumps(contents | {"bundles": list(self._bundles)}, separators=(",", ":"))
        arrays = np.frombuffer(b"".join(self._arrays), np.uint8)
        return text.encode(), arrays.reshape(-1, 4).T.tobytes()
