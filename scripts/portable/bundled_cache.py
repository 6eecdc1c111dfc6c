"""Where numba finds the folder's compiled loops: beside their source, where freeze.py has put them."""

from numba.core.caching import InTreeCacheLocator


class BundledCache(InTreeCacheLocator):  # type: ignore[misc]
    def ensure_cache_path(self) -> None:
        """numba would try to write there, and pass over a read-only folder or, on Windows, try without end."""

    def get_source_stamp(self) -> str:
        """The source and the cache are only ever replaced together."""
        return ""
