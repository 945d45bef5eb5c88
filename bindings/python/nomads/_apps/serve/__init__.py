"""The local page. It needs the optional extra `serve`."""
