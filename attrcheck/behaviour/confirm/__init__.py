"""From the differences that were seen to those that are believed, each with its shortest scenario."""
