# This rack's switch carries jumbo frames.
mtu: 9000
