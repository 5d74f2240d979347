"""Tickwright: a 2D game engine built around a game loop that can be trusted."""
