"""Keeps twin classes in sync: compares names, signatures and live behaviour against allow-lists."""

__version__ = "0.1.0"
__all__ = ["CheckError", "Finding", "Report", "assert_in_sync", "diff"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from attrcheck.api import CheckError, Finding, Report, assert_in_sync, diff
else:
    # pytest imports this package in every run, through the plugin, so nothing is loaded until it is used.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'attrcheck' has no attribute {name!r}")
        from attrcheck import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
