"""The OpenSpec journal. The stand-alone script is these modules joined, so their top-level names must differ."""
