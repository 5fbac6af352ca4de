"""Canvases and Excalidraw drawings, as pages and as embeds."""
