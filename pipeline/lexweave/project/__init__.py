"""The project file, its sources and downloads, and the verdicts."""
