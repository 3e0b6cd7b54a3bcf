import gc


def run() -> None:
    # Importing and parsing make many small objects and few cycles, so frequent collections find nothing.
    gc.set_threshold(50_000, 10, 10)
    from precedent.cli import main

    try:
        main(prog_name="precedent")
    finally:
        gc.freeze()  # Nor would the last one, as Python exits.


if __name__ == "__main__":
    run()
