def main() -> None:
    from tracker.cli.app import run

    run()


if __name__ == "__main__":
    main()
