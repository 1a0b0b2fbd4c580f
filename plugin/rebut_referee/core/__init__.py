"""The pure core: a protocol and the events so far give orders or a result. No I/O, no clock."""
