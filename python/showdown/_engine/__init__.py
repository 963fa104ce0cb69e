"""Cards and hands, over the extension `showdown._core`."""
