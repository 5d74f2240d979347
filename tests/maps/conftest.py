from support.tiled import SAMPLES

collect_ignore = [] if SAMPLES.is_dir() else ["test_samples.py"]
