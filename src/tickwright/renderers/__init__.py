"""The two renderers, which turn a `frame.packet.Packet` into pixels. Qt and wgpu load on first use."""

from tickwright.renderers.choice import create_renderer
from tickwright.renderers.renderer import Renderer

__all__ = ["Renderer", "create_renderer"]
