"""TypedDict, at no cost when the program runs."""

TYPE_CHECKING = False  # Importing typing would cost the journal's script a tenth of its time.

if TYPE_CHECKING:
    from typing_extensions import NotRequired, TypedDict
else:
    # The real TypedDict compiles every annotation when its class is made, and each hook would wait for that.
    NotRequired, TypedDict = None, dict

__all__ = ["NotRequired", "TypedDict"]
