"""A scenario in words: its forces, its terms and its inputs."""
