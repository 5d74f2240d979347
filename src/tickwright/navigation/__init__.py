"""Grids, paths, flow fields and crowds of agents."""

from tickwright.navigation.agent import Agent
from tickwright.navigation.bullets import Impact
from tickwright.navigation.crowd import Crowd
from tickwright.navigation.flow_field import FlowField
from tickwright.navigation.grid import NavGrid

__all__ = ["Agent", "Crowd", "FlowField", "Impact", "NavGrid"]
