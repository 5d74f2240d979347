"""The same work as the peers do it. These modules run in the environment that `peers.txt` lists."""
