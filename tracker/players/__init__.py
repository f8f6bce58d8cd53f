"""What players get. `disclosure` makes their view, and all else is rendered from that alone."""
