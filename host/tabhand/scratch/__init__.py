"""A throwaway browser, driven from outside as a person would, for `demo`, `bench` and the tests."""
