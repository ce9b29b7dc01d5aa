"""This package gives agents a packet at the start of a session, and single memories on request."""

from curator.serving.packet import Packet, build_packet

__all__ = ["Packet", "build_packet"]
