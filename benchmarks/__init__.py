"""Measurements of StarTrack on real reviews; each module is one command."""
