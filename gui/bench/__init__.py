"""One open lab: its document, runner, playhead, view and panel."""
