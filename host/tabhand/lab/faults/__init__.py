"""Runs on real apps whose writes are made to fail, judged by what each app stored."""
