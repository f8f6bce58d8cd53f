"""The kinds of value that records hold, to and from text: names, numbers, times and dates."""
