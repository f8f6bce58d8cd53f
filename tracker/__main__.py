import atexit
import gc

# Start-up makes many objects and next to no garbage. At the usual threshold of 700, looking for
# garbage takes a tenth of the time to the first screen.
COLLECT_AFTER_OBJECTS = 300_000


def main() -> None:
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    # Python would go through every object once more as it exits.
    atexit.register(gc.freeze)
    from tracker.cli.app import run

    run()


if __name__ == "__main__":
    main()
