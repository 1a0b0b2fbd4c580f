"""TypedDict, at no cost when the program runs."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing_extensions import NotRequired, TypedDict
else:
    # The real TypedDict compiles every annotation when its class is made, and each hook would wait for that.
    NotRequired, TypedDict = None, dict

__all__ = ["NotRequired", "TypedDict"]
