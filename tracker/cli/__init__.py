"""The commands. Each imports the store or the screens only when it runs, so that help is quick."""
